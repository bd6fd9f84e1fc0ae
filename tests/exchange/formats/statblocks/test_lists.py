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


@pytest.mark.parametrize("mark", [".", ")"])
def test_a_lists_numbers_are_no_part_of_its_names(mark):
    kel = one("Kel\n1. Dexterity 3D\n2. Strength 2D\nGear:\n1. Blaster (4D)\n2. Medpac".replace(".", mark))
    assert (kel.name, [piece.name for piece in kel.gear], kel.unread) == ("Kel", ["Blaster", "Medpac"], [])


def test_dots_may_lead_to_a_number():
    kel = one(f"{STATS}Move ........ 12\nForce Points ... 2")
    assert (kel.move, kel.force_points) == (12, 2)


def test_a_table_of_armor_is_read_by_its_headings():
    table = "| Armor | Energy | Physical | Dex penalty |\n|--|--|--|--|\n| Vest | +1 | +1D | -1D |\n| Cap | +2 | | |"
    assert one(STATS + table).gear == [
        WrittenGear("Vest", physical=3, energy=1, penalties="−1D dexterity", kind="armor"),
        WrittenGear("Cap", energy=2, kind="armor"),
    ]


@pytest.mark.parametrize("gap", [" | ", "\t"])
def test_a_ships_weapons_may_be_a_table(gap):
    table = "Weapon|Fire Arc|Damage|Fire Control\nDeck gun|Turret|4D|1D\nRepeater|Front|3D+1|2D".replace("|", gap)
    skiff = one(f"Craft: Skiff\nHull: 2D\n\n{table}")
    assert [(gun.name, gun.damage, gun.fire_control, gun.notes) for gun in skiff.weapons] == [
        ("Deck gun", 12, 3, "Fire Arc: Turret"),
        ("Repeater", 10, 6, "Fire Arc: Front"),
    ]


@pytest.mark.parametrize("gear", ["rope, -200 credits", "\n-rope\n-200 credits"])
def test_a_dash_before_credits_is_remarked_on_since_it_may_be_a_debt(gear):
    kel = one(f"{STATS}Equipment: {gear}")
    assert kel.credits == 200
    assert any("If it is a debt" in remark for remark in kel.assumed)


def test_numbers_after_credits_make_no_gear_of_them():
    kel = one(f"{STATS}Equipment: rope, 500 credits\n+1D physical")
    assert (kel.credits, kel.gear, kel.unread) == (500, [WrittenGear("rope")], ["+1D physical"])
