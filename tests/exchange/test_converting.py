"""From a stat block's text to what `convert` prints, where the reader and the matching have to agree."""

import pytest

from exchange.converting import convert

ATTRIBUTES = "DEX 3D, KNO 2D, MEC 2D, PER 2D, STR 2D, TEC 2D\nMove: 10"


def converted(lines, heading="Ysa"):
    (character,) = convert(f"{heading}\n{ATTRIBUTES}\n{lines}".encode())["characters"]
    return character


@pytest.mark.parametrize(
    ("skills", "warnings"),
    [
        ("dodge 4D, Dodge 5D", ["The file has dodge at both 4D and 5D. Kept the higher."]),
        ("dodge 5D, dodge 4D", ["The file has dodge at both 4D and 5D. Kept the higher."]),
        ("dodge 5D, dodge 5D", ["The file has dodge 5D twice. It is on the sheet once."]),
        ("Dodge, dodge 5D", []),
    ],
)
def test_of_a_skill_given_twice_the_higher_stands(skills, warnings):
    ysa = converted(f"Skills: {skills}")
    assert (ysa["skills"], ysa["warnings"]) == ({"dodge": "5D"}, warnings)


def test_the_first_editions_medicine_does_not_become_an_advanced_skill_unremarked():
    [warning] = converted("Skills: medicine 5D")["warnings"]
    assert warning.startswith("Read medicine as the advanced skill")
    assert "first aid" in warning


def test_a_block_with_no_name_goes_by_its_type():
    droid = converted("", heading="Type: Mouse Droid")
    assert droid["name"] == "Mouse Droid"
    assert droid["warnings"] == ["The file gives no name, so its type stands for one."]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Launcher (grenade skill, 5-50/100/200)", {"kind": "weapon", "skill": "grenade", "ranges": "5-50/100/200"}),
        ("Power packs (ammo: 50)", {"kind": "item", "notes": "Ammo: 50"}),
        ("Heavy pack (-1D Dexterity)", {"penalties": "-1D dexterity"}),
        ("Spiked shield (STR+1D, +1D physical)", {"kind": "weapon", "damage": "STR+1D", "notes": "Physical: +1D"}),
    ],
)
def test_no_number_of_a_piece_of_gear_is_lost(written, meant):
    [piece] = converted(f"Equipment: {written}")["gear"]
    assert {key: piece.get(key) for key in meant} == meant


def test_a_weapon_that_the_rules_lack_is_used_with_the_specialization_of_its_name():
    ysa = converted("Skills: blaster artillery: spider cannon 4D\nEquipment: Spider cannon (9D)")
    assert (ysa["gear"][0]["skill"], ysa["warnings"]) == ("blaster artillery: spider cannon", [])
