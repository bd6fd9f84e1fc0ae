"""Lists and tables of gear, as people type them."""

import pytest

from exchange.formats.parsed import WrittenGear
from tests.exchange.formats.statblocks.blocks import one

STATS = "Kel\nDexterity 3D\nStrength 2D\n"


@pytest.mark.parametrize("gap", [", ", "; ", "\n", "\n  - "])
def test_numbers_with_no_name_belong_to_the_piece_before_them(gap):
    parts = "Carbine|Damage: 5D|range 3-25/50/250|ammo 40\nPlate armor|+2D physical|+1D energy|-1D Dexterity\nRope"
    kel = one(f"{STATS}Equipment:\n{parts.replace('|', gap)}")
    assert kel.gear == [
        WrittenGear("Carbine", damage="5D", ranges="3-25/50/250", ammo=40),
        WrittenGear("Plate armor", physical=6, energy=3, penalties="−1D dexterity"),
        WrittenGear("Rope"),
    ]
    assert kel.unread == []


def test_armor_with_no_name_is_one_suit():
    (suit,) = one(f"{STATS}Armor: +2D physical, +1D energy, -1D Dexterity.").gear
    assert (suit.name, suit.physical, suit.energy, suit.penalties) == ("Armor", 6, 3, "−1D dexterity")


def test_numbers_below_a_line_that_was_not_read_go_to_no_piece():
    kel = one(f"{STATS}Equipment: rope\nHouse rule: falls hurt\nDamage: 5D")
    assert kel.gear[0] == WrittenGear("rope")
