import pytest

from exchange.importing.converting import convert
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
    read = converted(roll20(cptotalswitch=1, **rows))
    assert (read["skills"], read["character_points"]) == ({"dodge": "5D"}, 4)


def test_an_untouched_attribute_is_3d_and_says_so():
    read = converted(roll20(dexterity=4, knowledgepip=1, mechanical=2, perception=2, strength=2, technical=""))
    assert list(read["attributes"].values()) == ["4D", "3D+1", "2D", "2D", "2D", "3D"]
    assert read["warnings"] == ["Never changed in Roll20, and so at its 3D: Knowledge, Technical."]


@pytest.mark.parametrize(
    ("values", "points"),
    [
        ({"characterPoints": 2}, 2),
        ({"characterPoints": 2, "cptotalswitch": "1"}, 7),
        ({}, 0),
        ({"cptotalswitch": "0"}, 0),
    ],
)
def test_character_points_are_the_ones_that_the_sheet_showed(values, points):
    log = row("cptable", "a", cp_desc="Heist", cp_amount=10) | row("cptable", "b", cp_desc="Dodge", cp_amount="-3")
    read = converted(roll20(dexterity=3, **values, **log))
    assert read["character_points"] == points
    assert "Left out: the Character Point log: Heist +10; Dodge -3." in read["warnings"]


def test_an_empty_log_that_is_switched_on_comes_to_nothing():
    assert converted(roll20(characterPoints=9, cptotalswitch="1"))["character_points"] == 0


def test_unknown_fields_are_shown_and_the_gms_notes_are_not():
    export = roll20(dexterity=3, WoundLevel="2", WoundMod="2", gmrollswitch="1", **row("pets", "a", pet="Tooka"))
    export["character"]["gmnotes"] = "A spy."
    read = converted(export)
    assert "Not read: “WoundLevel: 2; pet: Tooka”" in read["warnings"]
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
    assert (ship["scale"], ship["hull"], ship["notes"]) == ("capital", "3D+1", "Crew: 40")
    assert [(gun["damage"], gun["fire_control"]) for gun in ship["weapons"]] == [("4D", "2D")]


def test_a_vehicles_sheet_becomes_a_card():
    gun = row("vehicleweapon", "a", weapon_name="Gun", weapon_range_atmosphere_s=50, weapon_range_atmosphere=90)
    export = roll20(sheettype="4", vehicle_name="Flea", hull=2, pilot_skill=4, pilotskillpip=1, **gun)
    (flea,) = convert(as_file(export))["ships"]
    assert [flea[key] for key in ("name", "scale", "notes")] == ["Flea", "speeder", "Crew skill: piloting 4D+1"]
    assert [(gun["damage"], gun["notes"]) for gun in flea["weapons"]] == [("3D", "Atmosphere range: 50/90/")]


def test_a_rows_untouched_dice_are_those_that_the_sheet_showed():
    rows = row("dexskills", "a", dexskillname="Dodge") | row("dexskills", "b", dexskillname="Bows", dexskillpip=2)
    rows |= row("weapons", "c", weapon="Sling", damagepip=2) | row("armors", "d", armorname="Vest", armorEnDice=0)
    read = converted(roll20(dexterity=2, **rows))
    assert read["skills"] == {"dodge": "3D", "bows": "3D+2"}
    sling, vest = read["gear"]
    assert (sling["damage"], vest["physical"], vest["energy"]) == ("1D+2", "+1D", "+0")
    assert "Technical, Dodge, Bows." in str(read["warnings"])


def test_weapons_and_armor_keep_their_numbers_and_a_lightsaber_is_listed_once():
    reach = {"pointblankrange": 3, "shortrange": 7, "medrange": 25, "longrange": 50}
    rows = row("weapons", "a", weapon="Gun", damagedice=5, Ammo=25, weaponskill=4, **reach)
    rows |= row("weapons", "b", weapon="Lightsaber", damagedice=5)
    rows |= row("armors", "c", armorname="Plate", armorPhDice=2, armorEnPip=1, armor_dex_pen=1, armor_other="Torso")
    gun, saber, plate = converted(roll20(dexterity=2, lightsaberdamagedice=7, **rows))["gear"]
    assert (gun["ranges"], gun["ammo"], gun["notes"]) == ("3-7/25/50", 25, "Attack in Roll20: 4D")
    assert saber["damage"] == "5D"
    assert list(map(plate.get, ("physical", "energy", "penalties", "notes"))) == [
        "+2D",
        "+1D+1",
        "-1D dexterity",
        "Torso",
    ]


def test_the_names_that_the_sheet_suggests_are_matched():
    rows = row("mechskills", "a", mechskillname="Astrogation Calculating", mechskilldice=4)
    rows |= row("controlpowers", "b", controlpowername="Hibernation")
    for skill in ("control", "sense"):
        rows |= row(f"{skill}powers", "c", **{f"{skill}powername": "Instinctive Astrogation"})
    read = converted(roll20(**rows))
    assert read["skills"] == {"astrogation": "4D"}
    assert read["powers"] == ["Hibernation Trance", "Instinctive Astrogation Control", "Instinctive Astrogation"]


def test_a_note_on_a_power_of_the_rules_is_remarked_with_or_without_dice():
    rows = row("controlpowers", "a", controlpowername="Concentration", controlpowernotes="Only when calm")
    rows |= row("controlpowers", "b", controlpowername="Resist Stun", controlpowernotes="Adds 2D")
    rows |= row("controlpowers", "c", controlpowername="Emptiness")
    remark = "The rules' text is used for these powers, and not the file's: Concentration, Resist Stun (2D)."
    assert remark in converted(roll20(**rows))["warnings"]
