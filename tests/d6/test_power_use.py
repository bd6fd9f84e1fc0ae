from dataclasses import replace

import pytest

from characters.rules.rulebook import default_rulebook
from d6.actor import Actor
from d6.checks import Check
from d6.condition import Condition
from d6.effects import Does, Effect, Starts, parse_size
from d6.pools import Pool
from d6.power_use import Use, usual_answers
from d6.powers import Catalogue, Power, UsableBy
from d6.wounds import Harm
from tests.cast import sheet, skill_stat

BOOK = default_rulebook()
POWERS = BOOK.powers
NIMBLE = Effect(does=Does.ADDS_TO_SKILL, skill="dodge", amount=parse_size("+1D"))


def knowing(power, **ratings):
    jedi = sheet(powers=[power.name], control="6D", sense="6D", alter="6D", strength="5D", **ratings)
    return Actor(jedi, replace(BOOK, powers=Catalogue([replace(power, requires=())])))


def after(use, actor, margin=0):
    return actor.being(use.leaves(actor, margin, day=0))


def dice(actor, skill):
    return Check.of(skill_stat(skill)).working(actor).pool.dice


@pytest.mark.parametrize(("fallen", "numbers"), [(False, [13, 15, 13]), (True, [13, 10, 3])])
def test_control_mind_starts_from_the_side_that_its_user_is_on(fallen, numbers):
    power = POWERS["Control Mind"]
    actor = knowing(power, fallen=fallen)
    answers = usual_answers(Use(power), actor, last_time={"You are": "Not fallen" if fallen else "Fallen"})
    assert [step.difficulty.number for step in Use(power, answers).steps(actor)] == numbers


@pytest.mark.parametrize(("slowly", "pools", "jump"), [(False, [4, 4], 5 - 2 + 3), (True, [6, 5], 5 - 1 + 3)])
def test_a_force_jump_shares_its_round_with_the_jump_which_gains_by_the_control_margin(slowly, pools, jump):
    use = Use(POWERS["Force Jump"], slowly=slowly)
    actor = knowing(use.power)
    assert [step.working.pool.dice for step in use.steps(actor)] == pools
    actor = after(use, actor, use.margin([17, 8], [8, 8]))
    (leap,) = Use(use.power, {"Height": "Up to 8 m"}, "The jump").steps(actor)
    assert leap.working.pool == Pool(jump)
    assert dice(actor.being(actor.condition.next_round()), "climbing/jumping") == 5


def test_the_run_up_a_wall_is_a_second_action_even_if_the_power_fails():
    use = Use(POWERS["Up the Walls"])
    assert dice(after(use, knowing(use.power), margin=None), "running") == 2


def test_alert_sense_gives_back_on_attack_and_defence_the_die_that_it_costs():
    use = Use(POWERS["Alert Sense"])
    actor = after(use, knowing(use.power))
    assert [dice(actor, skill) for skill in ("dodge", "blaster", "running")] == [3, 3, 2]


def test_a_miss_reads_only_from_a_table_of_margins():
    assert Use(POWERS["Sense Spirit"]).results([7], [8]) == {}
    assert Use(POWERS["Direction Sense"]).results([7], [8]) == {"You learn": "Only the rough direction"}


def test_sensing_a_disturbance_leaves_the_round_as_it_was():
    use, busy = Use(POWERS["Sense Disturbance"]), Condition(actions=3)
    assert after(use, knowing(use.power).being(busy)).condition == busy


def test_a_bonus_that_is_always_up_needs_no_roll_counts_once_and_outlasts_a_hit():
    power = Power(name="Grace", skills=("sense",), kept_up=True, always_up=True, effects=(NIMBLE,))
    actor = knowing(power)
    assert dice(actor, "dodge") == dice(after(Use(power), actor), "dodge") == 4
    assert dice(actor.being(actor.after_harm(Harm.STUNNED, day=0).after_a_break(1)), "dodge") == 4
    assert dice(knowing(replace(power, usable_by=UsableBy.FALLEN_ONLY)), "dodge") == 3


def test_an_effects_rounds_count_from_the_one_in_which_it_starts():
    power = Power(name="Feint", skills=("sense",), effects=(replace(NIMBLE, rounds=1, starts=Starts.NEXT_ROUND),))
    actor, by_round = after(Use(power), knowing(power)), []
    for _ in range(3):
        by_round.append(dice(actor, "dodge"))
        actor = actor.being(actor.condition.next_round())
    assert by_round == [3, 4, 3]
