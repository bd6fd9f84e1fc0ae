from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.rules.rulebook import default_rulebook
from d6.build import Build, Choice, ChoiceError
from d6.creation import Creation
from d6.dice import DIE, HIGHEST_RATING, code
from d6.house_rules import HouseRules
from d6.stats import ATTRIBUTES, Kind, Stat
from powers import tables

BOOK = default_rulebook()


def make(origin, *choices, limited=True, **rules):
    book, template = replace(BOOK, rules=HouseRules(**rules)), tables.templates().get(origin)
    build = Build.of_template(template) if template else Build.of_species(BOOK.species[origin])
    for kind, name, by in choices:
        build = build.after(Choice(Kind(kind), name, by), book, limited=limited)
    return Creation(build, book, template, limited)


def test_every_template_has_spent_its_attribute_dice_and_breaks_no_limit():
    assert len(tables.templates()) == 26
    for name, template in tables.templates().items():
        assert (make(name).attribute_dice.left, make(name).broken_limits()) == (0, []), name
        assert set(template.suggested_skills) <= BOOK.skills.keys()


def test_every_species_can_spend_its_dice_within_its_ranges():
    assert len(BOOK.species) == 47
    for species in BOOK.species.values():
        creation = Creation(Build.of_species(species), BOOK)
        room = sum(high - low for low, high in species.attributes.values())
        assert 0 <= creation.attribute_dice.left <= room, species.name
        assert creation.broken_limits() == []


def test_a_human_starts_with_18d_5_cp_1_fp_and_move_10():
    human = make("Human")
    assert (code(human.attribute_dice.allowed), code(human.skill_dice.allowed)) == ("18D", "7D")
    assert human.points == {"cp": 5, "fp": 1, "dsp": 0, "move": 10, "credits": 0}


def test_the_templates_keep_their_quirks():
    assert [name for name in tables.templates() if make(name).points["dsp"]] == ["Failed Jedi", "Retired Captain"]
    droid = make("Protocol Droid")
    assert (code(droid.attribute_dice.allowed), code(droid.skill_dice.allowed)) == ("8D", "17D")
    assert (make("Kid").sheet.move, make("Wookiee").sheet.move) == (8, 10)


def test_a_force_skill_costs_an_attribute_die_and_brings_a_power_and_a_force_point():
    jedi = make("Human", ("force", "sense", 1))
    assert (jedi.attribute_dice.left, jedi.sheet.force("sense")) == (5 * DIE, DIE)
    assert (jedi.power_picks.left, jedi.points["fp"], jedi.sheet.force_sensitive) == (1, 2, True)


def test_skill_dice_go_only_on_force_skills_that_are_held_and_come_back_with_them():
    with pytest.raises(ChoiceError, match="Buy sense for 1D first"):
        make("Minor Jedi", ("skill", "sense", 1))
    assert code(make("Minor Jedi", ("skill", "control", 2)).sheet.force("control")) == "1D+2"
    assert make("Minor Jedi", ("skill", "control", 2), ("force", "control", -1)).skill_dice.spent == 0


def test_a_skill_and_its_specialization_follow_their_attribute():
    choices = [("specialization", "Blaster: Hold-out", 1), ("skill", "blaster", 2), ("attribute", "dexterity", -1)]
    sheet = make("Smuggler", *choices).sheet
    assert (sheet.all(Kind.SKILL), sheet.all(Kind.SPECIALIZATION)) == ({"blaster": 11}, {"blaster: hold-out": 14})


def test_an_advanced_skill_starts_at_1d_and_wants_its_prerequisite():
    medic = [("skill", "medicine", 1)]
    assert make("Tongue-Tied Engineer", *medic).sheet[Stat(Kind.ADVANCED, "medicine")] == DIE
    assert make("Tongue-Tied Engineer", *medic).broken_limits() == ["(A) medicine needs first aid 5D."]
    assert make("Tongue-Tied Engineer", *medic, ("skill", "first aid", 3)).broken_limits() == []


def test_a_power_brings_its_prerequisites_and_goes_with_them():
    taken = ("power", "Life Sense", 1)
    assert make("Young Jedi", taken).sheet.powers == ["Life Detection", "Life Sense"]
    for loss in [("power", "Life Detection", -1), ("force", "sense", -1), ("mark", "", -1)]:
        assert make("Young Jedi", taken, loss).sheet.powers == []


def test_only_powers_of_the_skills_held_are_offered():
    assert {offer.power.skills for offer in make("Minor Jedi").powers_on_offer()} == {("control",)}
    with pytest.raises(ChoiceError, match="takes alter"):
        make("Minor Jedi", ("power", "Telekinesis", 1))


@pytest.mark.parametrize(
    ("origin", "choices", "limit"),
    [
        ("Smuggler", [("attribute", "strength", 1)], "18D+1 of attribute dice are spent; the limit is 18D."),
        ("Human", [("attribute", "strength", 7)], "Strength is 4D+1; the Human range is 2D to 4D."),
        ("Human", [("attribute", "strength", -1)], "Strength is 1D+2; the Human range is 2D to 4D."),
        (
            "Protocol Droid",
            [("attribute", "knowledge", -3), ("attribute", "strength", 3)],
            "Strength is 2D; the Protocol Droid template has 1D.",
        ),
        ("Human", [("skill", "con", 7)], "2D+1 of skill dice are on con; the limit for one skill is 2D."),
        (
            "Human",
            [("skill", name, 6) for name in ("con", "hide", "dodge", "value")],
            "8D of skill dice are spent; the limit is 7D.",
        ),
        (
            "Human",
            [("specialization", "medicine: surgery", 1)],
            "The specialization medicine: surgery needs (A) medicine.",
        ),
        ("Quixotic Jedi", [("power", "Life Sense", 1)], "The powers take 2 picks; the Force skills bring 1."),
        ("Bounty Hunter", [("mark", "", 1)], "The Bounty Hunter template is not Force-sensitive."),
    ],
)
def test_a_broken_limit_is_named_unless_limits_are_off(origin, choices, limit):
    assert make(origin, *choices).broken_limits() == [limit]
    assert make(origin, *choices, limited=False).broken_limits() == []


JEDI = [("skill", "control", 4), ("specialization", "con: fast talk", 1), ("power", "Lightsaber Combat", 1)]


@pytest.mark.parametrize(
    ("setting", "outcome", "usual", "changed"),
    [
        ({"starting_powers": "die"}, lambda c: c.power_picks.allowed, 3, 4),
        ({"starting_powers": "pip"}, lambda c: c.power_picks.allowed, 3, 13),
        ({"pick_per_skill": True}, lambda c: c.power_picks.spent, 1, 2),
        ({"attribute_budget": 8 * DIE}, lambda c: c.attribute_dice.left, 0, 2 * DIE),
        ({"skill_budget": 10 * DIE}, lambda c: c.skill_dice.left, 16, 25),
        ({"most_on_one_skill": DIE}, lambda c: len(c.broken_limits()), 0, 1),
        ({"specializations_per_die": 1}, lambda c: c.skill_dice.spent, 5, 7),
        ({"starting_character_points": 12}, lambda c: c.points["cp"], 5, 12),
        ({"sensitive_force_points": 4}, lambda c: c.points["fp"], 2, 4),
    ],
)
def test_each_setting_changes_the_outcome(setting, outcome, usual, changed):
    assert (outcome(make("Young Jedi", *JEDI)), outcome(make("Young Jedi", *JEDI, **setting))) == (usual, changed)


def test_the_settings_for_species_and_for_those_without_the_force_change_the_outcome():
    human = make("Human", attribute_budget=4 * DIE, starting_force_points=0)
    assert (code(human.attribute_dice.allowed), human.points["fp"]) == ("16D", 0)


def choices_of(kind, names, steps):
    return st.builds(Choice, st.just(kind), st.sampled_from(list(names)), st.sampled_from(steps))


@given(
    st.lists(
        choices_of(Kind.ATTRIBUTE, ATTRIBUTES, [-9, -1, 1, 200])
        | choices_of(Kind.SKILL, ["dodge", "medicine", "control"], [-1, 1, 3, 200])
        | choices_of(Kind.SPECIALIZATION, ["dodge: leaping", "medicine: surgery"], [-1, 1])
        | choices_of(Kind.FORCE, BOOK.force_skills, [-1, 1])
        | choices_of(Kind.MARK, [""], [-1, 1])
        | choices_of(Kind.POWER, BOOK.powers, [-1, 1, 1]),
        max_size=30,
    )
)
def test_any_run_of_choices_comes_to_a_sound_sheet(choices):
    build = make("Young Jedi").build
    for choice in choices:
        with suppress(ChoiceError):
            build = build.after(choice, BOOK)
    sheet = Creation(build, BOOK).sheet
    assert BOOK.missing_prerequisites(sheet) == {}
    assert all(sheet.force(skill) for name in sheet.powers for skill in BOOK.powers[name].skills)
    assert sheet.force_sensitive or not sheet.all(Kind.FORCE)
    assert all(0 < value <= HIGHEST_RATING for value in sheet.stats.values())
