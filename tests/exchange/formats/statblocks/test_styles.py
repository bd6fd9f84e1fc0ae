import re
import textwrap
from dataclasses import asdict

import pytest

from exchange.formats.parsed import WrittenGear, WrittenShipWeapon
from exchange.formats.statblocks import read
from tests.exchange.formats.statblocks.blocks import BOOK, CREATURE, HOME, PARAGRAPH, SHIP, codes, one, skills


def test_a_books_block_is_read_whole_with_nothing_to_report():
    oru = one(BOOK)
    assert (oru.name, oru.template, oru.force_sensitive) == ("Oru Tamm", "Wandering Jedi", True)
    assert list(codes(oru.attributes).values()) == ["3D+1", "2D+2", "2D", "3D", "2D+1", "2D"]
    assert skills(oru) == [
        *("Blaster 4D", "blaster > hold-out blaster 5D+1", "brawling parry 4D+2", "melee combat 5D"),
        *("Alien species 4D", "planetary systems 3D", "Search 4D+1", "First aid 5D", "(A) medicine 1D"),
    ]
    assert [skill.attribute[:3] for skill in oru.skills] == [*["dex"] * 4, "kno", "kno", "per", "tec", "tec"]
    assert codes(oru.force) == {"control": "4D", "sense": "3D+1", "alter": "2D"}
    assert oru.powers == ["Accelerate healing", "control pain", "Life detection", "sense Force", "Affect mind"]
    assert oru.power_skills["sense Force"] == ("sense",)
    assert oru.power_skills["Affect mind"] == ("control", "sense", "alter")
    assert (oru.force_points, oru.dark_side_points, oru.character_points, oru.move, oru.credits) == (3, 1, 14, 10, 1250)
    assert oru.gear == [
        WrittenGear("Lightsaber", damage="5D"),
        WrittenGear("blast vest", physical=3, energy=1),
        WrittenGear("medpacs", 2),
    ]
    assert oru.story == {"background": "He walks the Rim, and mends what he finds."}
    assert oru.assumed == oru.unread == []
    assert oru.source == BOOK.strip()


def labelled(text, before, after):
    return re.sub(r"(?m)^([A-Z][\w ,]+:(?= |$)|[A-Z]{8,})(?<!blaster:)", rf"{before}\1{after}", text)


def wrapped(text, width, gap="\n"):
    return "\n".join(gap.join(textwrap.wrap(line, width, break_on_hyphens=False)) for line in text.splitlines())


SAVED = {
    "with CRLF": lambda text: text.replace("\n", "\r\n"),
    "with CR": lambda text: text.replace("\n", "\r"),
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "indented, with trailing blanks": lambda text: "\ufeff\n" + textwrap.indent(text, "\t").replace("\n", "  \n"),
    "with hard spaces": lambda text: text.replace(" ", "\xa0"),
    "with loose codes": lambda text: re.sub(r"(\d)D\+(\d)", r"\1d6 + \2", text),
    "with colons": lambda text: re.sub(r"([A-Z]{8,}) ", r"\1: ", text),
    "in Markdown": lambda text: "## " + labelled(text, "**", "**"),
    "as a Markdown list": lambda text: re.sub(r"(?m)^(?=[A-Z])", "- ", text),
    "quoted in a mail": lambda text: textwrap.indent(text, "> "),
    "in a terminal's colors": lambda text: labelled(text, "\x1b[1;33m", "\x1b[0m"),
    "in a code fence": lambda text: f"```text\n{text}```",
    "in wiki text": lambda text: labelled(text, "'''", "'''"),
    "in BBCode": lambda text: f"[quote=Oru][size=4]{labelled(text, '[b]', '[/b]')}[/size][/quote]",
    "in HTML": lambda text: "<style>b{}</style><p>" + labelled(text, "<b>", "</b>").replace("\n", "<br />\n"),
    "in HTML paragraphs": lambda text: "".join(f'<P class="x">{line}</P>' for line in text.splitlines()),
    "with soft hyphens": lambda text: text.replace("laster", "las\xad\n\nter").replace("fi", "ﬁ"),
    **{f"wrapped at {width}": lambda text, width=width: wrapped(text, width) for width in (28, 33, 41, 47, 58, 72)},
    "wrapped as a PDF's text": lambda text: wrapped(text, 44, " \n\n"),
}


@pytest.mark.parametrize("block", [BOOK, PARAGRAPH], ids=["book", "paragraph"])
@pytest.mark.parametrize("saved", SAVED)
def test_a_block_reads_the_same_however_it_was_saved(block, saved):
    assert one(SAVED[saved](block)) == one(block)


@pytest.mark.parametrize("block", [BOOK, PARAGRAPH, HOME, CREATURE, SHIP])
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_a_block_reads_the_same_in_any_case(block, case):
    assert repr(asdict(one(case(block)))).lower() == repr(asdict(one(block))).lower()


def test_a_paragraph_fills_in_the_attributes_and_files_each_skill_under_its_own():
    guard = one(PARAGRAPH)
    assert (guard.name, guard.move) == ("Dock Guard", 10)
    assert list(codes(guard.attributes).values()) == ["3D", "2D", "2D", "2D+2", "2D", "2D"]
    assert [skill.attribute for skill in guard.skills] == ["dexterity", "strength", "perception"]
    assert guard.gear == [WrittenGear("Blaster carbine", damage="5D"), WrittenGear("comlink")]


def test_a_home_made_sheet_has_its_relative_codes_added_up():
    pell = one(HOME)
    assert (pell.name, pell.species, pell.template) == ("Pell Oda", "Mon Calamari", "Slicer")
    assert (pell.force_sensitive, pell.move, pell.character_points, pell.force_points) == (False, 9, 6, 1)
    assert skills(pell) == ["Dodge 3D+2", "Security 6D", "Security > Door Locks 7D", "Droid Repair 4D+2"]
    assert pell.gear[0] == WrittenGear("Stun Baton", damage="STR+1D max 5D", kind="weapon")
    assert "Indented lines were read as specializations: Door Locks." in pell.assumed


def test_three_attributes_make_a_creature_whose_hide_is_not_gear():
    strider = one(CREATURE)
    assert (strider.is_creature, strider.move, strider.gear) == (True, 12, [])
    assert codes(strider.attributes) == {"dexterity": "3D", "perception": "2D+1", "strength": "5D"}
    assert strider.story == {
        "abilities": "Armor: Its hide gives +1D against blows.\nBeak: STR+1D damage\n"
        "Move: 12, 8 (swimming)\nOrneriness: 4D",
        "description": "Size: 3 meters tall",
    }


def test_a_template_has_skills_with_no_codes_and_values_on_the_next_line():
    page = (
        "Character Name:|Type: |Hermit|Gender/Species: |/Human|Age: |Dexterity 3D|Blaster|Melee Parry|Perception 4D|"
        "Con|Special Abilities|Sense 1D|You may select one power|Move |10|Force Sensitive? |Yes|Dark Side Points|"
        "Character Points,|Equipment:| 250 credits|Source:|A fan's page"
    )
    hermit = one(page.replace("|", "<br>"))
    assert (hermit.name, hermit.template, hermit.species, hermit.force_sensitive) == ("", "Hermit", "Human", True)
    assert skills(hermit) == ["Blaster", "Melee Parry", "Con"]
    assert (hermit.force, hermit.move, hermit.dark_side_points, hermit.credits) == ({"sense": 3}, 10, None, 250)
    assert (hermit.story, hermit.unread) == ({"abilities": "You may select one power"}, ["Source:\nA fan's page"])


@pytest.mark.parametrize(
    "table",
    [
        "| DEX | PER |\n|---|---|\n| 3D | 4D |\n\nBlaster 4D, search 5D",
        "Dexterity | 3D | Perception | 4D\nBlaster | 4D | Search | 5D",
        "<table><tr>\n<td>Dexterity</td>\n<td>3D</td><td>Perception<td>4D<tr><td>Blaster<td>4D<td>Search<td>5D</table>",
        "Dexterity\t3D\nBlaster\t4D\nPerception ........ 4D\nSearch ........ 5D",
        "Dexterity\n3D\nBlaster\n4D\nPerception\n4D\nSearch\n5D",
    ],
)
def test_a_table_is_read_whichever_way_it_runs(table):
    character = one(table)
    assert character.attributes == {"dexterity": 9, "perception": 12}
    assert [(skill.attribute, skill.pips) for skill in character.skills] == [("dexterity", 12), ("perception", 15)]


def test_a_ship_is_read_with_its_weapons_and_the_rest_as_notes():
    ship = one(SHIP)
    assert (ship.name, ship.craft, ship.scale) == ("The Late Reply", "Modified ore hauler", "starfighter")
    assert (ship.skill, ship.maneuverability, ship.hull, ship.shields) == ("Space transports: ore hauler", 3, 13, 5)
    assert ship.weapons == [
        WrittenShipWeapon(
            "Twin Laser Cannon", 15, "Starship gunnery", "", 6, "Fire Arc: Turret; Space Range: 1-3/12/25"
        ),
        WrittenShipWeapon("Chin Gun", 11, scale="speeder"),
    ]
    assert ship.notes == "Type: Light freighter\nCrew: 2\nCapsule: She leaks."


STYLES = {"book": BOOK, "paragraph": PARAGRAPH, "home": HOME, "creature": CREATURE, "ship": SHIP}


@pytest.mark.parametrize("gap", ["", "\n", "\n-----\n"])
def test_any_block_may_follow_any_other(gap):
    alone = {style: one(block) for style, block in STYLES.items()}
    pairs = [(first, second) for first in STYLES for second in STYLES]
    assert [(a, b) for a, b in pairs if read(STYLES[a] + gap + STYLES[b]) != [alone[a], alone[b]]] == []


def test_a_page_of_a_book_keeps_its_prose_out_of_the_blocks():
    page = f"# Docks\n\nGuards are bored.\n\n{PARAGRAPH}\nThey are slow, and easily bribed.\n\n#### {CREATURE}"
    guard, strider = read(page)
    assert (guard.name, strider.name, guard.gear) == ("Dock Guard", "MARSH STRIDER", one(PARAGRAPH).gear)
    assert guard.unread == ["Docks\n\nGuards are bored.", "They are slow, and easily bribed."]


def test_holocrons_are_told_apart_with_no_attributes_to_go_by():
    first, second = read("Red\nForce Skills: Control 5D\nPowers: Rage\n\nBlue\nForce Skills: Control 3D, alter 4D")
    assert (first.name, first.force, first.powers) == ("Red", {"control": 15}, ["Rage"])
    assert (second.name, second.force) == ("Blue", {"control": 9, "alter": 12})


def test_extras_below_a_capsule_are_not_part_of_it():
    extras = "Her Guards\nAll skills 2D except: blaster 4D. Character Points: Varies. Rifle (5D), comlink."
    boss, guards = read(f"Boss\nDEXTERITY 3D\nCapsule: She is rich.\n{extras}")
    assert (boss.story, boss.gear) == ({"background": "She is rich."}, [])
    assert (guards.name, skills(guards), guards.unread) == ("Her Guards", ["blaster 4D"], ["Character Points: Varies."])
    assert [piece.name for piece in guards.gear] == ["Rifle", "comlink"]


def test_a_weapon_fired_with_missile_weapons_is_one_weapon():
    ship = one("Hull: 2D\nWeapons:\nRack\nSkill: Missile weapons: darts\nDamage: 3D")
    assert ship.weapons == [WrittenShipWeapon("Rack", 9, "Missile weapons: darts")]


def test_a_dash_may_stand_for_a_labels_colon():
    ysa = one("NAME - Ysa\nTYPE - Scout\nHEIGHT - 2m\nDEXTERITY: 3D\nEQUIPMENT\nRope\nFORCE SENSITIVE - N")
    assert (ysa.name, ysa.template, ysa.force_sensitive, ysa.unread) == ("Ysa", "Scout", False, [])
    assert (ysa.gear, ysa.story) == ([WrittenGear("Rope")], {"description": "HEIGHT: 2m"})


def test_a_paper_forms_blanks_are_not_words():
    scout = one("Name: ______\nType: ______ Scout\nDEXTERITY ____ 3D Blaster ______ Dodge ______ ____\nRunning ____")
    assert (scout.name, scout.template, scout.unread) == ("", "Scout", [])
    assert skills(scout) == ["Blaster", "Dodge", "Running"]


@pytest.mark.parametrize(
    "figures",
    [
        "5\nCharacter Points\n2\nForce Points\n10\nMove\nY\nForce Sensitive",
        "Character Points\n5\nForce Points\n2\nMove\n10\nForce Sensitive\nY",
    ],
)
def test_a_web_forms_figures_may_stand_above_or_below_their_captions(figures):
    ysa = one(f"Ysa\n{figures}\nDexterity\n3D\nName\nDice\nDodge\n4D\nStrength\n2D")
    assert (ysa.name, ysa.character_points, ysa.force_points, ysa.move, ysa.force_sensitive) == ("Ysa", 5, 2, 10, True)
    assert (skills(ysa), ysa.unread) == (["Dodge 4D"], [])


def test_a_power_may_stand_under_two_headings():
    jedi = one("Control 1D\nControl: Instinctive astrogation\nSense: Instinctive Astrogation")
    assert (jedi.power_skills, jedi.assumed) == ({"Instinctive astrogation": ("control", "sense")}, [])
