import pytest

from d6.stats import Kind, Stat
from exchange.formats.parsed import Unreadable
from tests.exchange.documents import converted, recognised, swd6


def test_a_character_counts_from_its_species_minimums():
    rrowl = converted(swd6())
    assert list(rrowl["attributes"].values()) == ["2D+2", "1D+1", "2D", "1D+2", "4D+2", "1D"]
    assert rrowl["skills"] == {"bowcaster": "4D+1", "brawling: wrestling": "5D+2", "medicine": "1D"}
    assert (rrowl["force"], rrowl["powers"], rrowl["move"]) == ({"control": "1D+1"}, ["Control Pain"], 12)
    assert [rrowl[key] for key in ("force_points", "dark_side_points", "credits")] == [2, 1, 850]
    bowcaster, medpac, plate = rrowl["gear"]
    assert (bowcaster["damage"], medpac["quantity"]) == ("4D", 2)
    assert (plate["physical"], plate["energy"], plate["penalties"]) == ("+1D", "+1", "-1D dexterity")


def test_character_points_are_worked_out_at_the_generators_prices():
    # Dexterity 2D+2 took 20, bowcaster 4D+1 took 3 and 4, control 1D+1 took 1, and (A) medicine 1D took 2 a pip.
    read = converted(swd6(points={"cpEarned": 50, "cpSpentOther": 4}))
    assert (read["character_points"], read["questions"]) == (50 - 4 - 34, [])
    assert "Its training cost 34" in str(read["warnings"])


def test_a_specialization_costs_half_rounded_up():
    only = {"attrsCP": {}, "forceCP": {}, "skills": {"str|Wrestling": {"c": 1, "cp": 2}}}  # from 5D
    assert converted(swd6(points={"cpEarned": 10}, **only))["character_points"] == 4


@pytest.mark.parametrize("info", [{"species": "Bith"}, {"degree": "First Degree"}])
def test_points_are_asked_for_where_the_generators_prices_are_not_known(info):
    assert converted(swd6(info=info, points={"cpEarned": 500}))["questions"] == ["character_points"]


@pytest.mark.parametrize("answer", ["", "many", "-1", "10000", "²"])
def test_points_that_are_overspent_are_asked_for_until_answered(answer):
    (question,) = recognised(swd6(), {"character_points": answer}).questions
    assert (question.key, question.blocks) == ("character_points", False)
    assert "30 earned and 4 spent" in question.text


def test_the_answer_becomes_the_balance():
    answered = recognised(swd6(), {"character_points": " 7 "})
    assert (answered.questions, answered.numbers.balances["cp"]) == ((), 7)


def test_the_command_line_gives_no_points_and_names_the_open_question():
    read = converted(swd6())
    assert (read["character_points"], read["questions"]) == (0, ["character_points"])


@pytest.mark.parametrize("species", ["Squib", "Humen"])
def test_an_unknown_species_is_a_question_and_never_a_guess(species):
    unanswered = recognised(swd6(species))
    assert unanswered.questions[0].blocks
    assert "Human" in unanswered.questions[0].choices
    assert not any(stat.kind in (Kind.ATTRIBUTE, Kind.SKILL) for stat in unanswered.numbers.stats)
    answered = recognised(swd6(species), {"species": "Human"})
    assert (answered.species, answered.numbers.stats[Stat(Kind.SKILL, "bowcaster")]) == (species, 16)


def test_convert_wants_the_answer_as_an_option():
    with pytest.raises(Unreadable, match=r"“Squib” is not a species here.*--species and one of: Anzat"):
        converted(swd6("Squib"))
    assert converted(swd6("Squib"), species="jawa")["attributes"]["mechanical"] == "3D"


def test_the_generators_own_spelling_of_a_species_is_matched_and_shown():
    read = converted(swd6("Wookie"))
    assert (read["species"], read["attributes"]["strength"]) == ("Wookiee", "4D+2")
    assert "Matched “Wookie” as Wookiee." in read["warnings"]


@pytest.mark.parametrize("mins", [[3, 4, 5, 6, 7, 8], {"tec": 8, "dex": 3, "kno": 4, "mec": 5, "per": 6, "str": 7}])
def test_a_custom_species_brings_its_own_minimums(mins):
    read = converted(swd6("Custom", customSpecies={"name": "Squib", "move": 8, "mins": mins}))
    assert list(read["attributes"].values()) == ["2D+2", "1D+2", "2D+2", "2D+2", "4D+1", "2D+2"]
    assert (read["species"], read["move"], read["skills"]["bowcaster"]) == ("Squib", 9, "4D+1")


@pytest.mark.parametrize(
    ("info", "dexterity", "move"),
    [
        ({"species": "Twi'lek"}, "2D+2", 11),
        ({"species": "Noghri"}, "4D", 12),
        ({"species": "Trianii", "gender": "Male"}, "4D", 13),
        ({"species": "Trianii", "gender": "Female"}, "4D+1", 13),
        ({"species": "Near-Human", "nearHuman": "Hapans"}, "3D+2", 11),
        ({"species": "Near-Human"}, "1D+2", 11),
    ],
)
def test_the_minimums_are_the_generators_and_not_the_rules(info, dexterity, move):
    read = converted(swd6(info=info))
    assert (read["attributes"]["dexterity"], read["move"]) == (dexterity, move)


def test_a_species_outside_the_generators_main_list_counts_from_the_rules_and_says_so():
    read = converted(swd6("Bith"))
    assert read["attributes"]["technical"] == "2D"
    assert "Attributes are counted from the minimums that Bith has here. Check them." in read["warnings"]


def test_the_generators_ship_is_refused_as_one():
    with pytest.raises(Unreadable, match="a ship from the SWD6 Character Generator"):
        converted({"version": 1, "kind": "ship", "info": {"name": "Flea", "hull": 12}})


def test_a_droid_counts_from_1d():
    databases = {"dbSkill1": "Languages", "dbLevel1": "3D", "dbSkill2": "None"}
    read = converted(swd6(info={"name": "K-9", "degree": "Second Degree", "move": 5, **databases}))
    assert read["story"] == {"abilities": "Database: Languages (3D)"}
    assert (read["species"], read["attributes"]["technical"], read["move"]) == ("Droid", "1D", 5)
