import pytest

from exchange.converting import convert
from tests.exchange.documents import as_file, converted, full_roll20, roll20, row


def test_a_sheet_is_read_whole():
    dorn = converted(full_roll20())
    assert list(dorn["attributes"].values()) == ["3D+2", "2D", "4D", "2D+1", "2D", "3D"]
    assert dorn["skills"] == {"blaster": "5D+1", "blaster: holdout": "6D", "con": "4D", "medicine": "1D"}
    assert (dorn["force"], dorn["powers"]) == ({"control": "1D+1"}, ["Concentration", "Lightsaber Combat", "Farseeing"])
    assert (dorn["name"], dorn["character_points"], dorn["force_points"], dorn["move"]) == ("Dorn", 6, 1, 10)
    gear = [(piece["name"], piece.get("damage")) for piece in dorn["gear"]]
    assert gear == [("Heavy Blaster Pistol", "5D"), ("Comlink", None), ("Rope", None)]
    assert (dorn["story"], dorn["warnings"]) == ({"background": "Owes a Hutt."}, [])


def test_an_older_export_has_no_wrapper():
    assert converted({"schema_version": 2, **full_roll20()["character"]}) == converted(full_roll20())


@pytest.mark.parametrize(
    "touched",
    [{"charactername": "Dorn"}, {"forceSensitive": 1}, {"control": 2}, row("sensepowers", "a", sensepowername="Rage")],
)
def test_a_sheet_whose_attributes_were_never_touched_is_still_this_games(touched):
    assert set(converted(roll20(**touched))["attributes"].values()) == {"3D"}


@pytest.mark.parametrize("key", ["x_1", "abcdefgh_jklmnopqr", "abcdefghijklmnopqr"])
def test_a_rows_id_may_have_underscores(key):
    rows = row("dexskills", key, dexskillname="Dodge", dexskilldice=5) | row("cptable", key, cp_amount=4)
    read = converted(roll20(**rows))
    assert (read["skills"], read["character_points"]) == ({"dodge": "5D"}, 4)


def test_an_untouched_attribute_is_3d_and_says_so():
    read = converted(roll20(dexterity=4, knowledgepip=1, mechanical=2, perception=2, strength=2, technical=""))
    assert list(read["attributes"].values()) == ["4D", "3D+1", "2D", "2D", "2D", "3D"]
    assert read["warnings"] == ["Never changed in Roll20, and so at its 3D: Knowledge, Technical."]


@pytest.mark.parametrize(
    ("values", "points"), [({"characterPoints": 2}, 2), ({"characterPoints": 2, "cptotalswitch": "1"}, 7), ({}, 7)]
)
def test_character_points_are_the_ones_that_the_sheet_showed(values, points):
    log = row("cptable", "a", cp_desc="Heist", cp_amount=10) | row("cptable", "b", cp_desc="Dodge", cp_amount="-3")
    read = converted(roll20(dexterity=3, **values, **log))
    assert read["character_points"] == points
    assert "Left out: the Character Point log: Heist +10; Dodge -3." in read["warnings"]


def test_unknown_fields_are_shown_and_the_gms_notes_are_not():
    export = roll20(dexterity=3, WoundLevel="2", gmrollswitch="1", **row("armor", "a", armorname="Vest"))
    export["character"]["gmnotes"] = "A spy."
    read = converted(export)
    assert "Not read: “WoundLevel: 2; armorname: Vest”" in read["warnings"]
    assert "GM's notes" in str(read["warnings"])
    assert "spy" not in str(read)


def test_an_escaped_bio_is_plain_text():
    read = converted(roll20("%3Cp%3ECaf%E9%20owner%u2026%3C/p%3E", dexterity=3))
    assert read["story"]["background"] == "Café owner…"


def test_free_text_gives_its_powers_and_shows_its_prose():
    text = "Sense\n- Life Web (Human, Wookiee); danger sense\nRage - risky\nI do so hope to learn one more"
    read = converted(roll20(dexterity=3, forcePowers=text))
    assert (read["powers"], read["life_web"]) == (["Life Web", "Danger Sense", "Rage"], ["Human", "Wookiee"])
    assert "Not read: “I do so hope to learn one more”" in read["warnings"]


def test_a_starships_sheet_becomes_a_card():
    gun = row("shipweapon", "a", weapon_name="Ion gun", weapon_damage=4, weapon_fire_control=2)
    export = roll20(sheettype="2", ship_scale="Capital", hull=3, hullpip=1, ship_crew=40, **gun)
    (ship,) = convert(as_file(export))["ships"]
    assert (ship["scale"], ship["hull"], ship["notes"]) == ("capital", "3D+1", "ship_crew: 40")
    assert [(gun["damage"], gun["fire_control"]) for gun in ship["weapons"]] == [("4D", "2D")]
