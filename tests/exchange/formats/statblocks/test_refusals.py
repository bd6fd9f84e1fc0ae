import random
import re

import pytest

from exchange.formats.limits import LONGEST_TEXT, MOST_LINES, MOST_SHEETS
from exchange.formats.parsed import Unreadable
from exchange.formats.statblocks import read
from tests.exchange.formats.statblocks.blocks import BOOK, CREATURE, HOME, PARAGRAPH, SHIP, one

SPECIES = "Attribute Dice: 12D\nDEXTERITY 1D/4D\nPERCEPTION 2D/4D\nSTRENGTH 1D/3D+2\nMove: 10/12"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n<br>", "no text"),
        ("Dear Ona, the rent is late.", "looks like prose"),
        ("Anyone with Dexterity above 3D may try.", "has dice codes, but no attribute"),
        ("Nudge\nAlter Difficulty: Easy.\nAlter 3D is enough for a cup.", "a Force power's entry"),
        (SPECIES, "a species' entry"),
        ("Model: Pocket blaster\nAmmo: 6\nDamage: 3D", "a weapon or some other equipment"),
        ("Craft: Ore hauler\nManeuverability: 1D", "no hull code"),
        ("Type: Terrestrial\nHydrosphere: Dry", "a planet's entry"),
        ("Goblin\nArmor Class 15\nSTR 8 DEX 14", "another game"),
    ],
)
def test_a_text_that_is_no_stat_block_is_told_what_it_is(text, reason):
    with pytest.raises(Unreadable, match=reason):
        read(text)


def test_a_species_beside_a_character_is_handed_back():
    assert SPECIES in "\n".join(one(f"{SPECIES}\n\n{BOOK}").unread)


@pytest.mark.parametrize(
    ("unit", "most", "things"),
    [("a", LONGEST_TEXT, "characters"), ("\n", MOST_LINES, "lines"), ("All stats 2D\n", MOST_SHEETS, "stat blocks")],
)
def test_a_paste_past_a_limit_is_refused_with_the_limit(unit, most, things):
    with pytest.raises(Unreadable, match=f"{things}, and the limit is {most:,}"):
        read(unit * (most + 1))


PIECES = re.findall(r"\w+|\W", "".join([BOOK, PARAGRAPH, HOME, CREATURE, SHIP]))
JUNK = [
    *"()[]<>‹›*_#|:;,.+-/\n\t\0\x01\x02\xad\ud800\U000f0001İıſK²٣",
    "9" * 5_000,
    "&#0;",
    "<li>",
    "999D",
    "CP/FP",
    "\n# ",
]


def damaged(rng):
    start = rng.randrange(len(PIECES))
    pieces = ["DEXTERITY 3D\n"] * rng.randrange(2) + PIECES[start : start + rng.randrange(1, 250)]
    for _ in range(rng.randrange(12)):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.randrange(3)] = rng.choices(rng.choice([PIECES, JUNK]), k=rng.randrange(3))
    return "".join(pieces)


def test_a_damaged_block_is_read_or_refused_and_never_crashes():
    rng, readable = random.Random(6), 0
    for _ in range(400):
        try:
            readable += bool(read(damaged(rng)))
        except Unreadable:
            continue
    assert readable > 200
