"""The built-in library, the templates' equipment and the species' abilities."""

import re
from collections import Counter

import pytest

from characters.creation.draft import Draft
from characters.rules.rulebook import default_rulebook
from d6.actor import Actor
from d6.checks import INITIATIVE, Check
from d6.dice import code
from d6.sheet import Sheet
from d6.species import BONUS_TARGETS, Bonus, parse_bonuses
from d6.stats import Kind, Stat
from exchange.cast import using
from exchange.cast.entries import TO_CHECK, entry_of, printed
from exchange.cast.stock import GEAR, SHELVES, stat_blocks, stock
from exchange.formats import statblocks
from exchange.formats.parsed import WrittenCharacter, WrittenGear
from exchange.importing.converting import convert
from exchange.importing.matching.character import recognise
from exchange.printing.stat_block import transcribe
from powers import tables
from tests.cast import sheet, skill_stat

BOOK = default_rulebook()
CODE = re.compile(r"\b[0-9]+D(?:\+[12])?")


@pytest.fixture
def listing(client, db):
    return client.get("/api/v1/stock").json()


def named(entries, name):
    return next(entry for entry in entries if entry["name"] == name)


def test_the_shelves_are_full(listing):
    assert len(listing["characters"]) >= 40
    assert len(listing["ships"]) >= 25
    assert sum("price" in piece for piece in listing["gear"]) >= 100


def test_every_block_and_row_is_one_entry_with_no_remark():
    expected = sum(len(stat_blocks(shelf)) for shelf in SHELVES) + sum(len(tables.rows(table)) for table in GEAR)
    assert len(stock()) == expected
    assert {entry.name: entry.remarks for entry in stock().values() if entry.remarks} == {}
    files = (tables.DATA.parent / "stock").glob("*.txt")
    assert {file.stem.replace("-", " ") for file in files} == set(SHELVES)


def test_dice_in_an_entrys_notes_are_remarked_on_but_leave_nothing_to_check():
    [ship] = statblocks.read("Craft: Mule\nScale: Capital\nSkill: Capital ship piloting\nHull: 4D\nScan: 40/2D")
    entry = entry_of(ship, BOOK, [])
    assert (entry.remarks, entry.tags) == (["Dice in the notes are kept only as words: “Scan: 40/2D”"], [])
    assert entry_of(ship, BOOK, [], ["Not read: a stain"]).tags == [TO_CHECK]


def test_some_figures_are_the_books(listing):
    trooper, rancor = (named(listing["characters"], name) for name in ("Stormtrooper", "Rancor"))
    assert trooper["skills"] == {"blaster": "4D", "brawling parry": "4D", "dodge": "4D", "brawling": "3D"}
    assert named(trooper["gear"], "Blaster Rifle")["ranges"] == "3-30/100/300"
    assert named(trooper["gear"], "Stormtrooper Armor")["penalties"] == "-1D dexterity"
    assert rancor["creature"]
    assert named(rancor["gear"], "Hide")["energy"] == "+3D"
    a_wing = named(listing["ships"], "A-wing")
    assert (a_wing["maneuverability"], a_wing["hull"], a_wing["shields"]) == ("4D", "2D+2", "1D")
    assert [(weapon["fire_control"], weapon["damage"]) for weapon in a_wing["weapons"]] == [("3D", "5D"), ("0D", "8D")]
    assert named(listing["gear"], "Medpac")["price"] == 100


@pytest.mark.parametrize("shape", ["characters", "ships"])
def test_each_reads_back_from_its_own_stat_block_with_every_code_in_a_field(listing, shape):
    for entry in listing[shape]:
        block, _ = entry.pop("stat_block"), entry.pop("tags")
        assert convert(block.encode())[shape] == [entry]
        fields = str(entry | {"notes": "", "story": ""})
        assert not Counter(CODE.findall(block)) - Counter(CODE.findall(fields)), entry["name"]


def test_each_piece_of_gear_reads_back_from_a_stat_block():
    for entry in stock().values():
        if isinstance(entry.written, WrittenGear):
            [carrier] = statblocks.read(statblocks.write(WrittenCharacter("Ana", gear=[entry.written])))
            assert printed(carrier.gear[0], BOOK) == printed(entry.written, BOOK)


def test_each_character_reads_back_from_the_stat_block_of_its_sheet(table):
    gm = table.campaign.member(table.gm)
    for entry in stock().values():
        if isinstance(entry.written, WrittenCharacter):
            block = statblocks.write(transcribe(using.make_character(entry.written, gm, ())))
            [again], (_, first) = convert(block.encode())["characters"], printed(entry.written, BOOK)
            for values in (again, first):
                values["gear"].sort(key=lambda piece: piece["name"])
                values["powers"].sort()
            assert again == first


def test_six_teachers_each_have_a_legal_set_of_powers():
    teachers = [entry for entry in stock().values() if entry.tags == ["teachers"]]
    assert len(teachers) == 6
    for entry in teachers:
        teacher = Sheet(entry.name, recognise(entry.written, BOOK).numbers.stats)
        powers = [BOOK.powers[name] for name in teacher.powers]
        assert BOOK.missing_prerequisites(teacher) == {}
        assert not [power.name for power in powers if power.usable_by.bars(fallen=teacher.fallen)]
        assert min(map(teacher.force, BOOK.force_skills)) >= 9
        for skill in BOOK.force_skills:  # one pick a pip, even where a power takes one for each of its skills
            assert sum(skill in power.skills for power in powers) <= teacher.force(skill)


def made_from(template, table):
    draft = Draft.objects.start(table.campaign, by=table.player, template=template)
    return draft.send({"name": "Dara"}, by=table.player)


def test_a_young_jedi_starts_with_a_lightsaber(table):
    jedi = made_from("Young Jedi", table)
    weapons = {weapon.name: str(weapon.damage) for weapon in jedi.weapons.all()}
    assert weapons == {"Lightsaber": "5D", "Blaster Pistol": "4D"}


def test_a_sheet_sent_again_is_not_equipped_twice(table):
    hunter = made_from("Bounty Hunter", table)
    hunter.opening.send_back(by=table.gm, reason="Spend the dice.")
    Draft.objects.get().send({}, by=table.player)
    assert hunter.weapons.filter(name="Knife").count() == 2
    assert hunter.items.get(name="Medpac").quantity == 2
    assert hunter.armors.get().physical == 3


def test_every_template_has_equipment_and_every_ability_its_line():
    assert all(template.equipment for template in tables.templates().values())
    for species in tables.species().values():
        assert all(": " in line for line in species.special_abilities)
        assert len(species.bonuses) == sum(line.partition("[")[2].count("+") for line in species.special_abilities)
        assert {bonus.to for bonus in species.bonuses} <= {*BOOK.skills, *BONUS_TARGETS}


@pytest.mark.parametrize(
    ("species", "check", "pool"),
    [
        ("Defel", Check.of(skill_stat("sneak")), "6D"),
        ("Defel", Check.of(skill_stat("sneak: cities")), "6D"),
        ("Defel", Check.of(skill_stat("hide")), "3D"),
        ("Togruta", Check.of(skill_stat("sneak")), "3D+2"),
        ("Verpine", Check.of(skill_stat("droid repair")), "5D"),
        ("Verpine", Check.of(Stat(Kind.ATTRIBUTE, "technical")), "3D"),
        ("Cerean", INITIATIVE, "4D"),
        ("Cerean", Check.of(Stat(Kind.ATTRIBUTE, "perception")), "3D"),
        ("Barabel", Check.resisting("physical"), "5D"),
        ("Barabel", Check.resisting("energy"), "4D"),
        ("Barabel", Check.resisting(""), "3D"),
        ("Wookiee", Check.of(skill_stat("climbing/jumping")), "3D"),
    ],
)
def test_a_plain_bonus_applies_itself(species, check, pool):
    assert str(check.working(Actor(sheet(species=species), BOOK)).pool) == pool


def test_only_brackets_at_the_end_of_a_line_are_a_bonus():
    lines = ["Keen: +2D to search by ear.", "Odd [see the wiki]", f"Fins: Fast. [+{code(4)} to Swimming, +2 stamina]"]
    assert list(parse_bonuses(lines)) == [Bonus("Fins", "swimming", 4), Bonus("Fins", "stamina", 2)]
