from dataclasses import replace
from random import Random

import pytest

from d6.dice import parse_rating
from d6.house_rules import HouseRules
from d6.planner import Goal, Needs
from d6.planner.pace import adventures_forced, adventures_to_earn
from d6.powers import FORCE_SKILLS, Catalogue, Power
from d6.rulebook import Rulebook
from powers.catalogue import built_in
from tests.cast import pip, power, sheet
from tests.d6.planning import HOUSE_RULES, Case, jedi, knotted_case, random_case
from tests.fuzz import FUZZ


def master(code="9D", powers=None, name="Oren", **codes):
    return sheet(name, powers=built_in() if powers is None else powers, **dict.fromkeys(FORCE_SKILLS, code) | codes)


def case(*powers, student=None, teachers=None, rules=None, **skills):
    goal = Goal(powers, {skill: parse_rating(code) for skill, code in skills.items()})
    teachers = [master()] if teachers is None else teachers
    return Case(goal, student or sheet(), teachers, Rulebook(built_in(), HouseRules(**rules or {})))


def planned(*args, **kwargs):
    asked = case(*args, **kwargs)
    found = asked.plan()
    assert found.proven
    asked.replay(found)
    return found


def steps(found):
    return [(lesson.step.subject, lesson.step.power, lesson.teacher) for lesson in found.lessons]


def obstacles(*args, **kwargs):
    found = case(*args, **kwargs).plan()
    assert (found.reachable, found.proven, found.lessons) == (False, True, ())
    return [obstacle.text for obstacle in found.obstacles]


def most_powers(rules):
    """As many as an exhaustive search gets through quickly."""
    return 3 if rules.get("pick_per_skill") else 4


def assert_equals_exhaustive_search(asked):
    found = asked.plan()
    assert found.proven
    assert ((found.character_points, found.days) if found.reachable else None) == asked.exhaustive(), asked
    if found.reachable:
        asked.replay(found)


@pytest.mark.parametrize("rule", HOUSE_RULES)
def test_a_plan_equals_exhaustive_search(rule):
    dice = Random(rule)
    for _ in range(6 * FUZZ):
        assert_equals_exhaustive_search(random_case(dice, HOUSE_RULES[rule], most_powers(HOUSE_RULES[rule])))


@pytest.mark.parametrize("rule", HOUSE_RULES)
def test_it_does_where_ceilings_and_prerequisites_pull_against_each_other(rule):
    dice = Random(rule)
    for _ in range(2 * FUZZ):
        assert_equals_exhaustive_search(knotted_case(dice, HOUSE_RULES[rule], most_powers(HOUSE_RULES[rule])))


@pytest.mark.parametrize(
    ("rule", "seed"), [("default", 7), ("dear powers", 9), ("dear powers", 18), ("powers only with pips", 149)]
)
def test_it_does_in_the_rare_cases_where_two_skills_wait_on_each_other(rule, seed):
    assert_equals_exhaustive_search(knotted_case(Random(f"{rule}{seed}"), HOUSE_RULES[rule]))


def test_it_does_under_any_mix_of_house_rules():
    dice = Random(1)
    for _ in range(30):
        rules = {key: value for rule in dice.sample(list(HOUSE_RULES.values()), 4) for key, value in rule.items()}
        assert_equals_exhaustive_search(random_case(dice, rules, most_powers(rules)))


@pytest.mark.parametrize(
    ("name", "price"),
    [("Farseeing", "21 CP, 15 days"), ("Force Harmony", "32 CP, 23 days"), ("Create Force Storms", "41 CP, 32 days")],
)
def test_a_beginners_way_with_a_master_who_knows_everything(name, price):
    assert planned(name).price == price


def test_a_skill_is_begun_late_so_that_its_first_die_brings_the_goal():
    assert steps(planned("Farseeing")) == [
        ("sense", "Life Detection", 0),
        ("sense", "Life Sense", 0),
        ("control", "Farseeing", 0),
    ]


@pytest.mark.parametrize("rules", [{}, {"pick_per_skill": True}])
def test_each_power_and_all_at_once_are_proven_on_a_sliver_of_the_budget(rules):
    for powers in [*([name] for name in built_in()), built_in(reup=False)]:
        assert planned(*powers, rules=rules).work < 20_000


@pytest.mark.parametrize(
    ("control", "step"), [("4D+2", pip("control", "Concentration")), ("5D", power("Concentration"))]
)
def test_a_pip_past_the_goal_brings_a_power_until_buying_it_is_as_cheap_and_quicker(control, step):
    assert [lesson.step for lesson in planned("Concentration", student=sheet(control=control)).lessons] == [step]


def test_the_teacher_who_is_outgrown_first_goes_first_and_the_last_pips_are_alone():
    teachers = [master("3D+1", ["Concentration"]), master("3D", ["Resist Stun"])]
    found = planned("Concentration", "Resist Stun", control="3D+2", student=sheet(control="2D+2"), teachers=teachers)
    assert steps(found) == [("control", "Resist Stun", 1), ("control", "Concentration", 0), ("control", "", None)]
    assert found.price == "11 CP, 17 days"


def test_two_chains_that_cross_cannot_both_beat_their_ceilings():
    uses = {"A": "control", "B": "sense", "After A": "sense", "After B": "control"}
    powers = Catalogue(Power(name=name, skills=(s,), requires=tuple(name.split()[1:])) for name, s in uses.items())
    teachers = [master("3D", ["After A", "After B"]), master("9D", ["A", "B"])]
    asked = Case(Goal(tuple(uses)), sheet(control="2D+2", sense="2D+2"), teachers, Rulebook(powers))
    assert asked.plan().character_points == 2 + 2 + 3 + 5
    assert_equals_exhaustive_search(asked)
    (obstacle,) = replace(asked, book=Rulebook(powers, HouseRules(power_price=None))).plan().obstacles
    assert "in any order the teachers of After A or After B are outgrown too soon" in obstacle.text


def test_sensitivity_comes_first_but_only_where_something_is_to_be_learned():
    found = planned("Farseeing", student=sheet(sensitive=False))
    assert (found.lessons[0].title, found.price) == ("Force sensitivity", "41 CP, 15 days")
    assert planned(student=sheet(sensitive=False, control="2D"), control="2D").lessons == ()


def test_a_known_power_is_not_made_to_earn_its_prerequisites():
    student = sheet(sense="1D", powers=["Life Sense"])
    assert steps(planned("Receptive Telepathy", student=student)) == [("sense", "Receptive Telepathy", 0)]


def test_picks_already_made_count():
    student = jedi("Ana", dict.fromkeys(FORCE_SKILLS, 3), picks={"Affect Mind": 1})
    found = planned("Affect Mind", student=student, rules={"pick_per_skill": True})
    assert [lesson.pick.tally for lesson in found.lessons] == ["2 of 3", "3 of 3"]


def test_rushing_leaves_a_day_of_each_step():
    assert planned("Farseeing").most_rush == 12
    assert planned("Farseeing", rules={"training_time": False}).most_rush == 0


def test_every_lack_is_named():
    assert obstacles("Farseeing", "Nap", teachers=[master(powers=["Life Detection", "Farseeing"], control="2D+2")]) == [
        "Nobody Ana studies with has control 3D or more, and a new skill needs a teacher.",
        "Nobody Ana studies with knows Life Sense.",
        "There is no power called “Nap” in this campaign.",
    ]
    assert obstacles(foresight="2D") == ["There is no Force skill called “foresight” in this campaign."]
    assert obstacles("Life Detection", student=sheet(sense="1D"), teachers=[master("2D")]) == [
        "Oren knows Life Detection, but would need sense 3D to teach it."
    ]


def test_where_powers_come_only_with_pips_a_teacher_can_run_out_of_them():
    scene = {"teachers": [master("4D")], "rules": {"power_price": None}}
    assert "would need sense 4D+1" in obstacles("Life Detection", student=sheet(sense="4D"), **scene)[0]
    assert obstacles("Life Sense", "Concentration", student=sheet(sense="3D+2"), **scene) == [
        "Here a power comes only with a taught pip, and the teachers who know Life Detection or Life Sense "
        "run out 1 pip too soon."
    ]


@pytest.mark.parametrize("rule", ["default", "pick per skill"])
def test_past_its_budget_the_search_gives_a_legal_plan_that_is_not_called_cheapest(rule):
    asked = knotted_case(Random(3), HOUSE_RULES[rule], powers=8)
    best = asked.plan()
    for budget in range(0, best.work, 10):
        found = asked.plan(budget=budget)
        asked.replay(found)
        assert found.price == best.price or not found.proven
    assert not asked.plan(budget=0).proven


def test_a_search_that_ends_empty_handed_does_not_claim_that_there_is_no_way():
    found = case("Farseeing", rules={"power_price": None}).plan(budget=0)
    assert (found.reachable, found.proven) == (False, False)


def test_needs_count_picks_pips_first_dice_and_sensitivity():
    asked = case("Farseeing", sense="2D", student=sheet(sensitive=False))
    assert len(Needs.of(asked.goal, asked.student, asked.book)) == 3 + 3 + 2 + 1


def test_the_one_pip_limit_forces_adventures_along_a_chain():
    asked = case("Farseeing", rules={"pip_limit": "all"})
    route, student, book = [lesson.step for lesson in asked.plan().lessons], asked.student, asked.book
    assert adventures_forced(route, student, book) == 1
    assert adventures_forced(route, student, book, raised=["sense"]) == 2
    assert adventures_forced(route, student, book, queued=[pip("sense"), pip("sense")]) == 3
    assert adventures_forced(route, student, Rulebook(built_in())) == 0


def test_a_part_of_an_adventure_counts_as_one():
    assert [adventures_to_earn(points, 7.5) for points in (0, 1, 15, 16)] == [0, 1, 2, 3]
