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
from play.harm import lash_back
from play.models import DICE, Move
from play.moves.rolling import declare, end_concentration
from play.turn import Turn, turn_of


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
    with turn_of(character, by, dice) as turn:
        _begin(turn, use)
        if actions:
            declare(turn, actions)
        if use.tempts(turn.actor):
            turn.require_choice(use.lure)
        try:
            steps = use.steps(turn.actor)
        except AnswerError as error:
            raise Refusal(str(error)) from None
        made = []
        for step in steps:
            if not (number := step.difficulty.number):
                continue
            if totals is None:
                what = f"{step.check.stat} for {use.title}"
                made.append(turn.roll(step.check, step.working, number, what).total)
            else:
                made.append(totals.get(step.check.stat.name, number))
        end_concentration(turn)
        numbers = [step.difficulty.number for step in steps]
        terms = use.power.name, use.purpose, use.answers, use.slowly, use.attribute, use.hours
        stake = stakes.PowerUse(*terms, numbers, real_dice=totals is not None, target_scale=use.target_scale)
        stakes.settle(turn, stake, made)
        finish = turn.finish_in_the_log if use.power.has(Does.REDUCES_INJURY) else turn.finish
        return finish(f"Used {use.title}")


def raise_power(character: Character, power: Power, *, by: User) -> Move:
    """Mark a power as up, with no questions asked: it was rolled for with real dice."""
    with turn_of(character, by) as turn:
        if not power.raised_in_one_tap:
            raise Refusal(f"{power.name} has a cost or a choice to it. Use it from its own page.")
        use = Use(power)
        _begin(turn, use)
        stakes.take_costs_of_success(turn, use)
        turn.condition = use.leaves(turn.actor, 0, turn.day)
        return turn.finish(f"Raised {power.name}")


def drop_power(character: Character, power: Power, *, by: User) -> Move:
    with turn_of(character, by) as turn:
        lash_back(turn, power.name, turn.actor.backlash(_active(turn, power)))
        turn.condition = turn.condition.without(power.name)
        return turn.finish(f"Dropped {power.name}")


def come_out(character: Character, power: Power, *, by: User) -> Move:
    with turn_of(character, by) as turn:
        turn.condition = turn.condition.with_power(replace(_active(turn, power), in_trance=False))
        return turn.finish(f"Came out of {power.name}")


def prolong(character: Character, power: Power, *, by: User) -> Move:
    with turn_of(character, by) as turn:
        active = _active(turn, power)
        if not (active.rounds and power.has(Does.ADDS_TO_ATTRIBUTE)):
            raise Refusal(f"Character Points can't prolong {power.name}.")
        turn.amounts[Currency.CP] -= 1
        turn.condition = turn.condition.with_power(replace(active, bought_rounds=active.bought_rounds + 1))
        return turn.finish(f"Prolonged {power.name} by a round")


def _begin(turn: Turn, use: Use) -> None:
    power = use.power
    if obstacles := list(use.obstacles(turn.actor)):
        raise Refusal(*obstacles)
    if use.purpose:
        stakes.ask_about_risks(turn, use)  # an attack that misses is an attack all the same
        return
    if power.has(Does.ADDS_TO_ATTRIBUTE) and use.attribute not in ATTRIBUTES:
        raise Refusal("Choose the attribute to raise.", field="attribute")
    if power.is_trance and use.hours < 1:
        raise Refusal("Say how many hours the trance will last.", field="hours")
    if (held := turn.character.balances()[Currency.FP]) < power.force_points:
        takes = counted(power.force_points, "Force Point")
        raise Refusal(f"{power.name} takes {takes}, and {turn.character} has {held}.")
    turn.amounts[Currency.DSP] += power.dark_side_points


def _active(turn: Turn, power: Power) -> Active:
    if not (active := turn.condition.active(power.name)):
        raise Refusal(f"{power.name} is not up.")
    return active
