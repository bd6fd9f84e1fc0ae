"""Tables, columns, figures before their labels, and ships' weapons."""

import pytest

from exchange.formats import limits
from exchange.formats.parsed import Unreadable, WrittenGear
from exchange.formats.statblocks import read
from tests.exchange.formats.statblocks.blocks import BOOK, codes, one, skills

ROSTER = [["NPC", "Type", "DEX", "STR", "Blaster", "Move"], ["Ann Lee", "Guard", "3D", "4D", "5D", "10"]]
ROSTER += [["Bo", "Thug", "2D", "-", "-", "8"]]


@pytest.mark.parametrize(
    ("start", "row", "gap", "end"),
    [
        ("", "| {} |\n", " | ", ""),
        ("", "{}\n", "\t", ""),
        ("", "{}\n", ",", ""),
        ("", '"{}"\n', '";"', ""),
        ("", "{}\n", "    ", ""),
        ("<table>", "<tr><td><p>{}</p></td></tr>\n", "</p></td>\n<td><p>", "</table>"),
        ("[table]", "[tr][td]{}[/td][/tr]", "[/td][td]", "[/table]"),
        ('{| class="wikitable"\n', "|-\n| {}\n", " || ", "|}"),
    ],
)
def test_a_table_may_have_a_character_in_each_row(start, row, gap, end):
    ann, bo = read(start + "".join(row.format(gap.join(cells)) for cells in ROSTER) + end)
    assert (ann.name, ann.template, ann.move, skills(ann)) == ("Ann Lee", "Guard", 10, ["Blaster 5D"])
    assert codes(ann.attributes) == {"dexterity": "3D", "strength": "4D"}
    assert (bo.name, bo.template, bo.move, codes(bo.attributes)) == ("Bo", "Thug", 8, {"dexterity": "2D"})


@pytest.mark.parametrize("gap", ",;\t")
def test_a_spreadsheets_cell_may_have_several_lines(gap):
    ann, bo = read('Name|DEX|STR|Skills\nAnn|3D|4D|"blaster 5D\ndodge 6D"\nBo|2D|1D|con 4D'.replace("|", gap))
    assert (skills(ann), bo.name, skills(bo)) == (["blaster 5D", "dodge 6D"], "Bo", ["con 4D"])


@pytest.mark.parametrize(
    "text",
    [
        "| Name | DEX | Skills | STR |\n|-|-|-|-|\n| Ann | 3D | blaster 5D<br>dodge 6D | 4D |\n| Bo | 2D | | 1D |",
        "<table><tr><th>Name<th>DEX<th>STR<th>Skills<tr><td>Ann<td>3D<td>4D<td>blaster 5D<br>dodge 6D"
        "<tr><td>Bo<td>2D<td>1D<td></table>",
    ],
)
def test_a_pages_cell_may_have_several_lines(text):
    ann, bo = read(text)
    assert (skills(ann), ann.attributes["strength"], bo.name) == (["blaster 5D", "dodge 6D"], 12, "Bo")


@pytest.mark.parametrize("odd", [",,,", "Beasts,,,", "Cy,?,?,dodge 7D"])
def test_a_table_goes_on_after_a_row_that_is_no_character(odd):
    ann, bo = read(f"Name,DEX,STR,Skills\nAnn,3D,4D,blaster 5D\n{odd}\nBo,2D,1D,con 4D")
    assert (skills(ann), bo.name, skills(bo)) == (["blaster 5D"], "Bo", ["con 4D"])
    assert ann.unread == ([f"Note: ({odd})"] if odd.strip(",") else [])


def test_a_spreadsheets_decimals_and_its_row_of_totals():
    ann, bo = read("Name,DEX,Move\nAnn,3D,12.0\nBo,2D,8.0\nTotal,,20.0")
    assert (ann.move, bo.name, bo.move, bo.assumed) == (12, "Bo", 8, [])
    assert "Total" in bo.unread[0]


def test_each_column_keeps_its_own_attribute():
    ann = one(
        "DEXTERITY 3D    PERCEPTION 2D\n"
        "Blaster +1D     Con +1D\n"
        "                Sneak +2D\n"
        "KNOWLEDGE 1D    STRENGTH 4D\n"
        "Languages +1D   Lifting +1D\n"
        "Weapons   Damage   Range\n"
        "Pistol    4D       3-10/30/120\n"
    )
    assert skills(ann) == ["Blaster 4D", "Languages 2D", "Con 3D", "Sneak 4D", "Lifting 5D"]
    assert ann.gear == [WrittenGear("Pistol", damage="4D", ranges="3-10/30/120", kind="weapon")]


@pytest.mark.parametrize(
    "text",
    [
        "4D Dexterity\n5D blaster\n2D Strength",
        "Guard: 4D Dexterity, 5D blaster, 2D Strength.",
        "DEXTERITY 4D\n5D blaster\nSTRENGTH 2D",
        "4D\nDexterity\n5D\nblaster\n2D\nStrength",
    ],
)
def test_dice_may_stand_before_their_names(text):
    guard = one(text)
    assert (codes(guard.attributes), skills(guard)) == ({"dexterity": "4D", "strength": "2D"}, ["blaster 5D"])


def test_a_forms_blank_skills_leave_no_doubt_of_its_layout():
    assert one("DEXTERITY\n3D\nBlaster\n4D\nBrawling parry\nDodge\n5D\nGrenade\n4D\nRunning").other_reading is None


def test_dice_in_a_story_stay_where_they_are():
    story = "She rolls 4D dodge, 5D blaster and has a\n2D search."
    assert one(f"DEXTERITY 3D\nCapsule: {story}").story == {"background": story}


@pytest.mark.parametrize(
    ("written", "piece"),
    [
        ("claws (STR+1D)", WrittenGear("claws", skill="brawling", damage="STR+1D")),
        ("bite 5D", WrittenGear("bite", skill="brawling", damage="5D")),
        ("Acid spit: 4D damage", WrittenGear("Acid spit", damage="4D")),
        ("Teeth: Do STR+2D damage", WrittenGear("Teeth", skill="brawling", damage="STR+2D")),
        ("Thick hide +1D physical", WrittenGear("Thick hide", physical=3)),
        ("Natural armor (+1D)", WrittenGear("Natural armor", physical=3, energy=3)),
    ],
)
def test_weapons_and_armor_among_the_skills_are_gear(written, piece):
    beast = one(f"STRENGTH 3D\nbrawling: claws 4D, {written}, armor repair 5D")
    assert (skills(beast), beast.gear) == (["brawling > claws 4D", "armor repair 5D"], [piece])


@pytest.mark.parametrize(
    ("written", "penalties"),
    [
        ("-1D to Dex skills", "−1D dexterity"),
        ("Dexterity -1D", "−1D dexterity"),
        ("DEX penalty: 1D", "−1D dexterity"),
        ("reduces Dexterity and all related skills by 1D+1", "−1D+1 dexterity"),
        ("-2 penalty to DEX and PER", "−2 dexterity, −2 perception"),
        ("minus 1D Dexterity", "−1D dexterity"),
        ("+1 energy/-1D DEX", "−1D dexterity"),
        ("increases Dexterity by +1D", ""),
        ("-1D to Dexterity in water", ""),
    ],
)
def test_armors_penalty_is_read_in_any_words_that_say_no_more(written, penalties):
    (armor,) = one(f"DEXTERITY 3D\nEquipment: Plate (+1D physical, {written})").gear
    assert (armor.penalties, armor.notes) == (penalties, "" if penalties else written)


def test_brackets_after_an_attribute_may_hold_its_skills_or_a_comment():
    clerk = one("DEX 2D [Dodge 3D, blaster (hold-out) 4D], KNO 3D (1D when drunk)")
    assert (skills(clerk), clerk.unread) == (["Dodge 3D", "blaster > hold-out 4D"], ["KNO 3D (1D when drunk)"])


@pytest.mark.parametrize(
    "text",
    [
        "Craft: Mule Crew Skill: Dexterity 3D, shields 4D Hull: 4D Shields: 1D "
        "Weapons: Laser Fire Control: 2D Damage: 5D Ion gun Fire Arc: Back Damage: 3D",
        "Mule\nHull 4D, shields 1D\nWeapons: Laser (fire control 2D, damage 5D), Ion gun (damage 3D)",
        "Mule\nHull: 4D\nShields: 1D\nFocus: 4/3D\nLaser\nFire Control: 2D\nDamage: 5D\nIon gun\nCrew: 2\nDamage: 3D",
        "[[File:Mule.jpg]]\n'''Craft''': [[Mule]]<br />'''Hull''': 4D<br />'''Shields''': 1D<br />'''Armament'''\n"
        "*'''Laser'''\n: Fire Control: 2D<br />Damage: 5D\n*Jammer\n: Fire Arc: all<br />"
        "Damage: -2D from fire control\n*Ion gun\n: Damage: 3D\n\n'''Capsule''': It shrugs off\ndamage 6D or so.",
        "Craft: Mule\nCrew Skill:\nAstrogation: 3D\nShields: 5D\nHull Code: 4D\nShields: 1D\nWeapons\nLaser\n"
        "Fire Control: 2D\nDamage: 5D\nIon gun\nDamage: 3D\nTractor beam\nFire Arc: Front\nStrength: 5D",
        "Craft: Mule\nBody: 4D\nShields: 1D\nWeapons: Laser\nFire Control: 2D\nDamage: 5D\nIon gun\nDamage: 3D",
        "{{Ship|name=Mule|hull=4D|shields=1D|weapons=\nLaser\nFire Control: 2D\nDamage: 5D\nIon gun\nDamage: 3D}}",
    ],
)
def test_a_ships_weapons_are_known_by_their_labels(text):
    ship = one(text)
    assert (ship.name, ship.hull, ship.shields) == ("Mule", 12, 3)
    assert [(gun.name, gun.fire_control, gun.damage) for gun in ship.weapons] == [("Laser", 6, 15), ("Ion gun", 0, 9)]


def test_a_skills_code_may_be_in_brackets():
    clerk = one("Dexterity (2D): dodge (3D+1), blaster [3D]")
    assert (skills(clerk), clerk.unread) == (["dodge 3D+1", "blaster 3D"], [])


def test_a_tables_headings_are_no_name():
    clerk = one("Clerk\n\n| Attribute | Dice | Skills |\n|-|-|-|\n| Dexterity | 3D | dodge 5D |")
    assert (clerk.name, skills(clerk), clerk.unread) == ("Clerk", ["dodge 5D"], [])


def test_a_code_for_all_stats_that_none_needs_is_remarked_on():
    guard = one("All stats are 1D except: DEX 2D, KNO 2D, MEC 2D, PER 2D, STR 2D, TEC 2D")
    assert guard.assumed == ["Every attribute has a code of its own, so the 1D for all was not used."]


def test_a_secret_section_of_a_page_is_kept_apart():
    cat = one('Cat<br>DEXTERITY 3D<br>Capsule: A stray.<section class="secret">A spy.</section>')
    assert (cat.story, cat.secrets) == ({"background": "A stray."}, ["A spy."])


def test_a_long_wiki_page_is_read_to_its_end():
    assert len(read(f"{BOOK}[[Category:Jedi]]\n\n" * 40)) == 40


@pytest.mark.parametrize(
    ("mark", "most"), [("[[a]]", limits.MOST_WIKI_MARKS), ("{{a|", limits.MOST_TANGLED), ("*a", limits.MOST_MARKDOWN)]
)
def test_more_markup_than_a_parser_gets_through_is_refused(mark, most):
    with pytest.raises(Unreadable, match=f"the limit is {most:,}"):
        read(mark * (most + 1))


@pytest.mark.parametrize("words", ["A hull 5D model is rare.", "Type: Scout, refitted with shields: 3D"])
def test_a_ships_label_that_begins_a_line_outranks_one_within_a_line(words):
    gun = "Laser\nFire Arc: Front\nStun Damage: 2D\nDamage: 4D"
    ship = one(f"Craft: Lark\n{words}\nHull: 3D\nShields: 1D\nWeapons:\n{gun}")
    assert (ship.hull, ship.shields, [gun.damage for gun in ship.weapons]) == (9, 3, [12])


def test_a_ship_with_no_shields_does_not_take_its_crews():
    assert one("Craft: Mule\nCrew Skill:\nAstrogation: 3D\nShields: 4D\nSensors: 3D\nHull: 5D").shields == 0


def test_labels_with_colons_on_one_line_leave_no_doubt():
    kel = one("Kel\nDexterity 3D\nForce Points: 1  Dark Side Points: 0  Character Points: 12\nEquipment: rope")
    assert (kel.force_points, kel.character_points, kel.other_reading) == (1, 12, None)
