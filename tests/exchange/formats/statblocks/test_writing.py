from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from characters.sheet.story import OPEN_TO_ALL
from d6.dice import HIGHEST_RATING
from d6.powers import FORCE_SKILLS
from d6.stats import ATTRIBUTES
from exchange.formats.parsed import WrittenCharacter, WrittenGear, WrittenSkill
from exchange.formats.statblocks import read, write
from powers import tables
from powers.catalogue import built_in
from tests.fuzz import FUZZ

AWKWARD = [
    *("DEXTERITY 9D", "\nDEXTERITY 9D\nKNOWLEDGE 9D\n", "Move: 99", "Control 5D", "Type: X", "Hull: 4D", "Craft:"),
    *("All stats are 2D", "Equipment:", "This is a creature.", "none", "and", "500 credits", "(A)", "(s)", "(uses x)"),
    *("Ορέστης", "Ярослава", "Twi’lek", "Smith, Jr.", "<b>", "[i]", "**", "# ", "&amp;", "<!--", "\xad", "\U000f0000"),
    *("blaster", "Telekinesis", "4D", "+1D", "×2", "2 ", "not worn", "ammo 6", "\n\n", "‹‹", "››"),
    *"()[]‹›,;:.|•-— \n",
]
words = st.lists(st.sampled_from(AWKWARD) | st.text("abé Z1", min_size=1), min_size=1, max_size=4).map("".join)
texts = words | st.text(st.characters(exclude_characters="\r"), min_size=1, max_size=12)
pips = st.integers(0, HIGHEST_RATING)
counts = st.none() | st.integers(0, 10**12)
skills = st.builds(
    WrittenSkill,
    name=st.sampled_from(sorted(tables.skills())) | texts,
    pips=pips | st.none(),
    attribute=st.sampled_from([*ATTRIBUTES, ""]),
    specialization=st.just("") | texts,
    advanced=st.booleans(),
)
any_gear = {"name": texts, "notes": st.just("") | texts, "price": counts}
weapons = st.builds(
    WrittenGear,
    kind=st.just("weapon"),
    skill=st.sampled_from(["", "blaster: blaster rifle"]) | texts,
    damage=st.sampled_from(["", "4D", "STR", "STR+1D+1 max 5D", "3D stun or ion", "6D/4D/3D/2D speeder-scale"]),
    ranges=st.sampled_from(["", "3-10/30/120", "10/300/1200"]),
    difficulty=st.sampled_from(["", "Very Easy", "Moderate"]),
    ammo=counts,
    **any_gear,
)
armor = st.builds(
    WrittenGear,
    kind=st.just("armor"),
    physical=pips,
    energy=pips,
    penalties=st.sampled_from(["", "−1D dexterity", "−2 dexterity, −1D+1 perception"]),
    worn=st.booleans(),
    **any_gear,
)
items = st.builds(WrittenGear, kind=st.sampled_from(["item", ""]), quantity=st.integers(0, 10**9), **any_gear)


@st.composite
def characters(draw):
    own_skill = texts.filter(lambda name: name not in FORCE_SKILLS)
    uses = st.lists(st.sampled_from(FORCE_SKILLS) | own_skill, unique=True, max_size=3).map(tuple)
    powers = draw(st.dictionaries(st.sampled_from(list(built_in())) | texts, uses, max_size=5))
    return WrittenCharacter(
        **{field: draw(st.just("") | texts) for field in ("name", "species", "template")},
        **{field: draw(counts) for field in ("move", "character_points", "force_points", "dark_side_points")},
        credits=draw(st.none() | st.integers(-(10**6), 10**15)),
        is_creature=draw(st.booleans()),
        fallen=draw(st.booleans()),
        force_sensitive=draw(st.none() | st.booleans()),
        attributes=draw(st.dictionaries(st.sampled_from(ATTRIBUTES), pips)),
        skills=draw(st.lists(skills, max_size=6, unique_by=lambda skill: (skill.name, skill.specialization))),
        force=draw(st.dictionaries(st.sampled_from(FORCE_SKILLS) | own_skill, pips, max_size=4)),
        powers=list(powers),
        power_skills={power: used for power, used in powers.items() if used},
        gear=draw(st.lists(weapons | armor | items, max_size=4)),
        story=draw(st.dictionaries(st.sampled_from([passage.key for passage in OPEN_TO_ALL]), texts, max_size=3)),
    )


def in_order(character):
    """A block groups skills, powers and gear in its own way."""
    lists = {field: sorted(getattr(character, field), key=repr) for field in ("skills", "powers", "gear")}
    return replace(character, assumed=[], **lists)


@settings(max_examples=20 * FUZZ, phases=[Phase.generate])  # shrinking a whole character takes minutes
@given(characters())
def test_a_block_reads_back_as_the_same_character(character):
    assert [in_order(each) for each in read(write(character))] == [in_order(character)]


ILSA = WrittenCharacter(
    name="Ilsa Marr",
    species="Human",
    template="Young Jedi",
    attributes=dict(zip(ATTRIBUTES, (10, 8, 6, 9, 7, 6), strict=True)),
    skills=[
        WrittenSkill("blaster", 12, "dexterity"),
        WrittenSkill("blaster", 15, "dexterity", "DL-44"),
        WrittenSkill("medicine", 3, "technical", advanced=True),
    ],
    force={"control": 6, "sense": 4},
    powers=["Concentration", "Life Web (Duros, Ewok)", "Lightsaber Combat"],
    power_skills={
        "Concentration": ("control",),
        "Life Web (Duros, Ewok)": ("sense",),
        "Lightsaber Combat": ("control", "sense"),
    },
    force_sensitive=True,
    move=10,
    character_points=12,
    force_points=2,
    dark_side_points=0,
    credits=1500,
    gear=[
        WrittenGear("Hold-out blaster", skill="blaster", damage="3D+1", ranges="3-4/8/12", ammo=6, kind="weapon"),
        WrittenGear("Blast vest", physical=3, energy=1, kind="armor"),
        WrittenGear("Medpac", 2, notes="past its date", kind="item"),
    ],
    story={"background": "Raised on a tug.\n\nShe left at 16, with one bag.", "quote": "“After you.”"},
)


def test_an_ordinary_character_is_written_as_the_books_write_one():
    assert write(ILSA).splitlines() == [
        *("Ilsa Marr", "Type: Young Jedi", "Species: Human", ""),
        *("DEXTERITY 3D+1", "  blaster 4D, blaster: DL-44 5D", "KNOWLEDGE 2D+2", "MECHANICAL 2D", "PERCEPTION 3D"),
        *("STRENGTH 2D+1", "TECHNICAL 2D", "  (A) medicine 1D", ""),
        *("Force Skills: Control 2D, Sense 1D+1", "Force Powers:", "  Control: Concentration"),
        *("  Sense: Life Web (Duros, Ewok)", "  Control and Sense: Lightsaber Combat"),
        *("This character is Force-sensitive.", ""),
        *("Force Points: 2", "Dark Side Points: 0", "Character Points: 12", "Move: 10", "Credits: 1,500", ""),
        *("Weapons:", "• Hold-out blaster (3D+1, range 3-4/8/12, skill: blaster, ammo 6)"),
        *("Armor:", "• Blast vest (+1D physical, +1 energy)", "Items:", "• Medpac ×2 (past its date)", ""),
        *("Background: Raised on a tug.", "", "She left at 16, with one bag.", "", "Quote: “After you.”"),
    ]


def test_a_campaigns_own_force_skill_stands_with_the_others():
    block = write(replace(ILSA, force={"control": 6, "weave": 7}, powers=["Knot"], power_skills={"Knot": ("weave",)}))
    assert "Force Skills: Control 2D, Weave 2D+1\nForce Powers: Knot (uses weave)\n" in block


def test_only_the_words_that_would_be_misread_are_marked():
    block = write(replace(ILSA, story={"background": "She boasts:\nMove: 99", "quote": "I have DEXTERITY 9D."}))
    assert block.count("‹") == 1
    assert "Background: ‹She boasts:\nMove: 99›" in block


@pytest.mark.parametrize("name", ["Ορέστης Βλάχος", "Ярослава", "R2-D7", "Smith, Jr.", "Kaa’Reth"])
def test_a_name_in_any_alphabet_needs_no_marks(name):
    assert write(replace(ILSA, name=name)).startswith(f"{name}\n")


def test_blocks_pasted_one_after_another_read_back_as_the_same_party():
    holocron = WrittenCharacter(name="Old Holocron", force={"sense": 15}, powers=["Farseeing"])
    beast = WrittenCharacter(name="Nip", is_creature=True, attributes={"dexterity": 9, "strength": 6}, move=14)
    party = [ILSA, holocron, beast, replace(ILSA, name="Her Twin"), replace(holocron, name="Another")]
    assert list(map(in_order, read("\n".join(map(write, party))))) == list(map(in_order, party))


def test_a_story_too_long_to_try_many_ways_still_reads_back():
    character = replace(ILSA, story={"background": "She ran.\nMove: 99\n" * 2_500})
    assert in_order(*read(write(character))) == in_order(character)
