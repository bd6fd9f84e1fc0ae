"""From a stat block's text to what `convert` prints, where the reader and the matching have to agree."""

import pytest

from exchange.importing.converting import convert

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


def test_a_wikis_apparatus_is_reported_and_ends_up_in_no_name():
    lines = (
        "Skills: [[Dodge]] 4D{{sup|1}}, [[Melee Combat|melee combat]] 5D\n"
        "Equipment: Blaster pistol (4D){{Ref|name=Guide|page={{n|4}}}}, comlink<ref>Page 4</ref>, medpac[2], rope [3]\n"
        "Capsule: A {{w|Pilot|pilot}} of note.\n[[File:Ysa.png|thumb|Ysa]][[Category:Pilots]]"
    )
    ysa = converted(lines, heading="{{Stub}}\nYsa[edit]")
    assert (ysa["name"], ysa["story"]) == ("Ysa", {"background": "A pilot of note."})
    assert ysa["skills"] == {"dodge": "4D", "melee combat": "5D"}
    gear = [(piece["name"], piece.get("quantity"), piece.get("notes")) for piece in ysa["gear"]]
    assert gear == [("Blaster pistol", None, None), ("comlink", 1, None), ("medpac", 1, None), ("rope", 3, None)]
    [warning] = ysa["warnings"]
    assert all(part in warning for part in ("{{Stub}}", "Page 4", "[2]", "Ysa.png", "Pilots", "name=Guide"))


def test_an_infobox_is_read_by_its_labels():
    infobox = (
        "{{Infobox character\n| image = ysa.png\n| name = Ysa\n| species = [[Human]]\n| age =\n| dexterity = 3D+1\n"
        "| dex_skills = Blaster 5D, dodge 4D\n| control = 1D\n| force_points = 2\n}}"
    )
    (ysa,) = convert(infobox.encode())["characters"]
    assert (ysa["name"], ysa["species"], ysa["attributes"]) == ("Ysa", "Human", {"dexterity": "3D+1"})
    assert (ysa["skills"], ysa["force"], ysa["force_points"]) == (
        {"blaster": "5D", "dodge": "4D"},
        {"control": "1D"},
        2,
    )
    assert ysa["warnings"][0] == "Not read: “image = ysa.png”"


def test_every_cell_of_a_power_is_printed_or_reported():
    rows = "Power,Control,Alter,Kept up,Time,FP,Secret,Usable by\nHush,15.0,Easy,always,An hour,1,yes,anyone\n"
    hush, odd, blank = convert(f"{rows}Odd,#DIV/0!,0,,,,,\nBlank,0,0,,,,,".encode())["powers"]
    assert hush["difficulties"] == {"control": "15", "alter": "Easy"}
    assert (hush["kept_up"], hush["time_to_use"], hush["force_points"], hush["secret"]) == (True, "An hour", 1, True)
    assert (hush["details"], hush["warnings"]) == ({"Usable by": "anyone"}, [])
    assert (odd["difficulties"], "“#DIV/0!” is not a difficulty" in odd["warnings"][0]) == ({"control": None}, True)
    assert blank["warnings"] == ["In row 4: It gives no difficulty for any Force skill."]
