from dataclasses import replace

import pytest

from characters.rules.rulebook import default_rulebook
from d6.dice import code
from d6.house_rules import HouseRules
from d6.stats import Kind, Stat
from d6.training import Advance, Rule, Step, gain, quote
from tests.cast import MASTERS_POWERS, pip, power, sheet

BOOK = default_rulebook()
MASTER = sheet("Master Oren", control="7D", sense="7D", alter="7D", powers=MASTERS_POWERS)
ANA = sheet(control="3D+1")


def under(**rules):
    return replace(BOOK, rules=HouseRules(**rules))


def terms(step, student=ANA, teacher=MASTER, book=BOOK):
    quoted = quote(step, student, teacher, book)
    assert quoted.reasons == ()
    return quoted.character_points, quoted.days


def rules_against(step, student=ANA, teacher=MASTER, book=BOOK):
    return [reason.rule for reason in quote(step, student, teacher, book).reasons]


def test_learning_control_is_10_cp_and_7_days_for_1d_and_a_power():
    step, ana = pip("control", "Concentration"), sheet()
    assert terms(step, ana) == (10, 7)
    learned = ana.with_values(gain(step, ana, BOOK))
    assert (code(learned.force("control")), learned.powers) == ("1D", ["Concentration"])


def test_a_pip_is_3_cp_and_3_days_taught_or_6_and_12_alone():
    assert terms(pip("control")) == (3, 3)
    assert terms(pip("control"), teacher=None) == (6, 12)


def test_the_pip_that_completes_a_die_is_priced_on_the_old_die():
    assert terms(pip("control"), sheet(control="3D+2")) == (3, 3)


def test_a_power_with_no_raise_is_5_cp_and_a_day():
    assert terms(power("Concentration")) == (5, 1)


@pytest.mark.parametrize(("rush", "expected"), [(1, (7, 11)), (11, (17, 1))])
def test_each_cp_of_rush_removes_a_day_and_adds_none(rush, expected):
    assert terms(pip("control", rush=rush), teacher=None) == expected


@pytest.mark.parametrize("rush", [3, -1])
def test_a_rush_out_of_range_is_refused_and_not_charged(rush):
    quoted = quote(pip("control", rush=rush), ANA, MASTER, BOOK)
    assert ([reason.rule for reason in quoted.reasons], quoted.character_points, quoted.days) == ([Rule.RUSH], 3, 3)


def test_a_teacher_level_with_the_student_is_refused_with_the_way_out():
    [reason] = quote(pip("control"), ANA, sheet("Master Oren", control="3D+1"), BOOK).reasons
    assert reason.text == (
        "Master Oren has control 3D+1; a teacher needs more than Ana's 3D+1. "
        "Train alone (6 CP, 12 days) or find another teacher."
    )


def test_a_teacher_may_bring_a_student_level_with_themselves():
    assert terms(pip("control"), teacher=sheet(control="3D+2")) == (3, 3)


def test_a_teacher_needs_3d_however_low_the_student_is():
    assert rules_against(pip("control"), sheet(control="1D"), sheet(control="2D+2")) == [Rule.TEACHER_RATING]
    assert terms(pip("control"), sheet(control="1D"), sheet(control="3D")) == (1, 1)


def test_for_a_power_alone_3d_in_any_of_its_skills_will_do_even_below_the_student():
    student = sheet(control="5D", sense="5D")
    step = power("Lightsaber Combat")
    assert terms(step, student, sheet(control="1D", sense="3D", powers=[step.power])) == (5, 1)
    assert rules_against(step, student, sheet(sense="2D+2", alter="9D", powers=[step.power])) == [Rule.TEACHER_RATING]


@pytest.mark.parametrize(
    ("step", "student", "teacher", "rule"),
    [
        (pip("control", "Telekinesis"), sheet(control="1D", alter="1D"), MASTER, Rule.OTHER_SKILL),
        (pip("control", "Remain Conscious"), ANA, MASTER, Rule.PREREQUISITE),
        (pip("control", "Rage"), sheet(powers=["Hibernation Trance"]), MASTER, Rule.TEACHER_LACKS_POWER),
        (pip("control", "Concentration"), sheet(powers=["Concentration"]), MASTER, Rule.ALREADY_KNOWN),
        (pip("control", "Lightsaber Combat"), ANA, MASTER, Rule.LACKS_SKILL),
        (pip("control", "Concentration"), ANA, None, Rule.NEEDS_TEACHER),
        (pip("sense"), ANA, None, Rule.NEEDS_TEACHER),
        (power("Concentration"), ANA, None, Rule.NEEDS_TEACHER),
        (power("Telekinesis"), ANA, MASTER, Rule.LACKS_SKILL),
        (pip("control"), sheet(sensitive=False), MASTER, Rule.NOT_SENSITIVE),
        (pip("control", "Force Whistle"), ANA, MASTER, Rule.NO_SUCH_STEP),
        (pip("juggling"), ANA, MASTER, Rule.NO_SUCH_STEP),
        (pip("control"), sheet(control="100D"), None, Rule.NO_SUCH_STEP),
    ],
)
def test_a_step_is_refused_for_exactly_its_fault(step, student, teacher, rule):
    assert rules_against(step, student, teacher) == [rule]


def test_the_skill_being_learned_counts_towards_its_power():
    assert terms(pip("sense", "Lightsaber Combat")) == (10, 7)


def test_alter_first_is_a_hint_and_never_a_refusal():
    quoted = quote(pip("alter"), sheet(), MASTER, BOOK)
    assert quoted.allowed
    assert "alter last" in quoted.hints[0]


def test_who_may_use_a_power_does_not_limit_who_may_learn_it():
    student, sith = (
        sheet(control="1D", powers=["Hibernation Trance"]),
        sheet(control="5D", powers=["Rage", "Emptiness"]),
    )
    assert terms(power("Rage"), student, sith) == (5, 1)
    assert terms(power("Emptiness"), sheet(control="1D", powers=["Hibernation Trance"], fallen=True), sith) == (5, 1)


def test_life_webs_first_species_is_free_and_each_further_one_is_3_cp():
    student, step = sheet(sense="2D", powers=["Life Web"]), Step(Advance.LIFE_WEB, "Rodian")
    assert terms(step, student) == (0, 0)
    student = student.with_values(gain(step, student, BOOK))
    assert terms(Step(Advance.LIFE_WEB, "Human"), student) == (3, 0)
    assert rules_against(Step(Advance.LIFE_WEB, "rodian"), student) == [Rule.ALREADY_KNOWN]
    assert rules_against(step, ANA) == [Rule.PREREQUISITE]


def test_with_one_pick_per_skill_a_power_of_two_skills_takes_two():
    book, step = under(pick_per_skill=True), pip("control", "Lightsaber Combat")
    student = sheet(control="1D", sense="1D")
    half = student.with_values(gain(step, student, book))
    assert (half.powers, half[Stat(Kind.PICKS, step.power)]) == ([], 1)
    whole = half.with_values(gain(power(step.power), half, book))
    assert (whole.powers, whole.all(Kind.PICKS)) == ([step.power], {})


@pytest.mark.parametrize(
    ("rules", "step", "teacher", "expected"),
    [
        ({"days_in_week": 5}, pip("sense"), MASTER, (10, 5)),
        ({"training_time": False}, pip("control"), None, (6, 0)),
        ({"power_price": 8}, power("Concentration"), MASTER, (8, 1)),
        ({"untaught_power_multiplier": 3}, power("Concentration"), None, (15, 2)),
        ({"untaught_force_skill_price": 25}, pip("sense"), None, (25, 14)),
        ({"force_pip_multiplier": 2}, pip("control"), MASTER, (6, 6)),
        ({"force_pip_multiplier": 2}, pip("sense"), MASTER, (10, 7)),
    ],
)
def test_house_rules_set_the_terms(rules, step, teacher, expected):
    assert terms(step, ANA, teacher, under(**rules)) == expected


def test_a_campaign_may_forbid_buying_a_power():
    assert rules_against(power("Concentration"), book=under(power_price=None)) == [Rule.HOUSE_RULE]
