"""Using powers, keeping them up, and letting them go."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random

from campaigns.models import User
from campaigns.refusal import Refusal
from characters.models import Character, Currency
from d6.circumstances import AnswerError
from d6.condition import Active
from d6.effects import Does
from d6.power_use import Use
from d6.powers import Power
from d6.stats import ATTRIBUTES
from d6.words import counted
from play import stakes
from play.acting import Act, acting
from play.harm import lash_back
from play.models import DICE, Move
from play.moves.rolling import declare, end_concentration


def use_power(
    character: Character,
    use: Use,
    *,
    by: User,
    actions: int | None = None,
    totals: Mapping[str, int] | None = None,
    dice: Random = DICE,
) -> Move:
    """With `totals`, by skill, the dice were real ones; a skill that is left out just made its difficulty."""
    with acting(character, by, dice) as act:
        _begin(act, use)
        if actions:
            declare(act, actions)
        if use.tempts(act.actor):
            act.require_choice(use.lure)
        try:
            steps = use.steps(act.actor)
        except AnswerError as error:
            raise Refusal(str(error)) from None
        made = []
        for step in steps:
            if not (number := step.difficulty.number):
                continue
            if totals is None:
                what = f"{step.check.stat} for {use.title}"
                made.append(act.roll(step.check, step.working, number, what).total)
            else:
                made.append(totals.get(step.check.stat.name, number))
        end_concentration(act)
        numbers = [step.difficulty.number for step in steps]
        terms = use.power.name, use.purpose, use.answers, use.slowly, use.attribute, use.hours
        stake = stakes.PowerUse(*terms, numbers, real_dice=totals is not None, target_scale=use.target_scale)
        stakes.settle(act, stake, made)
        finish = act.finish_in_the_log if use.power.has(Does.REDUCES_INJURY) else act.finish
        return finish(f"Used {use.title}")


def raise_power(character: Character, power: Power, *, by: User) -> Move:
    """Mark a power as up, with no questions asked: it was rolled for with real dice."""
    with acting(character, by) as act:
        if not power.raised_in_one_tap:
            raise Refusal(f"{power.name} has a cost or a choice to it. Use it from its own page.")
        use = Use(power)
        _begin(act, use)
        stakes.take_costs_of_success(act, use)
        act.condition = use.leaves(act.actor, 0, act.day)
        return act.finish(f"Raised {power.name}")


def drop_power(character: Character, power: Power, *, by: User) -> Move:
    with acting(character, by) as act:
        lash_back(act, power.name, act.actor.backlash(_active(act, power)))
        act.condition = act.condition.without(power.name)
        return act.finish(f"Dropped {power.name}")


def come_out(character: Character, power: Power, *, by: User) -> Move:
    with acting(character, by) as act:
        act.condition = act.condition.with_power(replace(_active(act, power), in_trance=False))
        return act.finish(f"Came out of {power.name}")


def prolong(character: Character, power: Power, *, by: User) -> Move:
    with acting(character, by) as act:
        active = _active(act, power)
        if not (active.rounds and power.has(Does.ADDS_TO_ATTRIBUTE)):
            raise Refusal(f"Character Points can't prolong {power.name}.")
        act.amounts[Currency.CP] -= 1
        act.condition = act.condition.with_power(replace(active, bought_rounds=active.bought_rounds + 1))
        return act.finish(f"Prolonged {power.name} by a round")


def _begin(act: Act, use: Use) -> None:
    power = use.power
    if obstacles := list(use.obstacles(act.actor)):
        raise Refusal(*obstacles)
    if use.purpose:
        stakes.ask_about_risks(act, use)  # an attack that misses is an attack all the same
        return
    if power.has(Does.ADDS_TO_ATTRIBUTE) and use.attribute not in ATTRIBUTES:
        raise Refusal("Choose the attribute to raise.", field="attribute")
    if power.is_trance and use.hours < 1:
        raise Refusal("Say how many hours the trance will last.", field="hours")
    if (held := act.character.balances()[Currency.FP]) < power.force_points:
        takes = counted(power.force_points, "Force Point")
        raise Refusal(f"{power.name} takes {takes}, and {act.character} has {held}.")
    act.amounts[Currency.DSP] += power.dark_side_points


def _active(act: Act, power: Power) -> Active:
    if not (active := act.condition.active(power.name)):
        raise Refusal(f"{power.name} is not up.")
    return active
