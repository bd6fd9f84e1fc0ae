"""Each rule of advancement, changed as a GM changes it, changes what happens."""

import pytest

from campaigns.refusal import Refusal
from characters.house_rules.rules import CampaignRules
from characters.models import Currency, Entry
from d6.stats import Kind
from d6.training import Advance, Step
from tests.cast import cp, fresh, lightsaber, pip, power, rating, skill

DEXTERITY = Step(Advance.ATTRIBUTE, "dexterity")


@pytest.fixture
def rule(table):
    return lambda **values: CampaignRules(table.campaign).change(values, by=table.gm)


@pytest.fixture
def price(table, ana):
    """What asking comes to, or None where it is refused."""
    table.award({ana: 100})

    def price(step, teacher=None):
        try:
            training = table.ask(ana, step, teacher)
        except Refusal:
            return None
        training.cancel(by=table.player)
        return training.price

    return price


@pytest.mark.parametrize(
    ("name", "value", "step", "taught", "before", "after"),
    [
        ("days_in_week", 5, pip("alter"), True, "10 CP, 7 days", "10 CP, 5 days"),
        ("days_in_week", 5, DEXTERITY, False, "30 CP, 420 days", "30 CP, 300 days"),
        ("days_in_month", 30, lightsaber(months=2), False, "0 CP, 70 days", "0 CP, 60 days"),
        ("training_time", False, pip("control"), False, "6 CP, 12 days", "6 CP, no time"),
        ("force_pip_multiplier", 2, pip("control"), True, "3 CP, 3 days", "6 CP, 6 days"),
        ("power_price", 8, power("Concentration"), True, "5 CP, 1 day", "8 CP, 1 day"),
        ("power_price", None, power("Concentration"), True, "5 CP, 1 day", None),
        ("untaught_power_multiplier", 3, power("Concentration"), False, None, "15 CP, 2 days"),
        ("untaught_force_skill_price", 25, pip("alter"), False, None, "25 CP, 14 days"),
    ],
)
def test_a_rule_sets_a_price_or_bars_a_step(master, rule, price, name, value, step, taught, before, after):
    teacher = master if taught else None
    assert price(step, teacher) == before
    rule(**{name: value})
    assert price(step, teacher) == after


def test_reups_powers_are_taught_only_while_they_are_in_play(table, rule):
    student = table.character(control="2D", sense="2D", alter="2D", powers=["Enhance Attribute"], cp=20)
    master = table.teacher(student, powers=["Enhance Attribute", "Burst of Speed"])
    table.ask(student, power("Burst of Speed"), master).cancel(by=table.player)
    rule(reup_powers=False)
    with pytest.raises(Refusal, match="no power called"):
        table.ask(student, power("Burst of Speed"), master)


@pytest.mark.parametrize(("per_skill", "picks"), [(False, {}), (True, {"Lightsaber Combat": 1})])
def test_a_power_of_two_skills_takes_one_pick_or_two(table, ana, master, rule, per_skill, picks):
    rule(pick_per_skill=per_skill)
    table.approved(ana, pip("control", "Lightsaber Combat"), master)
    table.downtime(3)
    assert (ana.sheet().knows("Lightsaber Combat"), ana.sheet().all(Kind.PICKS)) == (not per_skill, picks)


@pytest.mark.parametrize(("on", "points"), [(True, 1), (False, 0)])
def test_teaching_the_tainted_darkens_a_teacher_or_does_not(table, ana, master, rule, on, points):
    rule(teacher_dark_side=on)
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger")
    table.approved(ana, power("Concentration"), master)
    table.downtime(1)
    assert master.balances()[Currency.DSP] == points


@pytest.mark.parametrize(("automatic", "state", "left"), [(False, "pending", 20), (True, "approved", 14)])
def test_a_legal_request_waits_for_the_gm_or_is_paid_at_once(table, ana, rule, automatic, state, left):
    rule(automatic_approval=automatic)
    assert (table.ask(ana, pip("control")).state, cp(ana)) == (state, left)


@pytest.mark.parametrize(
    ("limit", "blaster", "control"), [("ordinary", "3D+1", "4D"), ("all", "3D+1", "3D+2"), ("none", "3D+2", "4D")]
)
def test_the_one_pip_limit_holds_what_it_names(table, ana, master, rule, limit, blaster, control):
    rule(pip_limit=limit)
    for _ in range(2):
        table.approved(ana, skill("blaster"))
        table.approved(ana, pip("control"), master)
    table.downtime(100)
    assert (rating(ana, "blaster"), rating(ana, "control")) == (blaster, control)


@pytest.mark.parametrize(("roll", "state", "dexterity"), [(True, "approved", "3D"), (False, "done", "3D+1")])
def test_an_attribute_waits_for_its_roll_or_rises_freely(table, ana, rule, roll, state, dexterity):
    rule(attribute_roll=roll)
    table.award({ana: 10})
    training = table.approved(ana, DEXTERITY)
    table.downtime(420)
    assert (fresh(training).state, rating(ana, "dexterity")) == (state, dexterity)
