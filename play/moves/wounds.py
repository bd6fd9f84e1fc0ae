"""Getting hurt, and getting better."""

from dataclasses import replace
from random import Random

from campaigns.models import User
from campaigns.refusal import Refusal
from characters.models import Character
from d6.checks import STRENGTH, Check, Purpose
from d6.effects import HEALING_ROLLS, Does
from d6.pools import Pool, Term, Working
from d6.power_use import helpless
from d6.stats import Kind, Stat
from d6.words import counted
from d6.wounds import CARE, DEATH_ROLL, Care, Harm, Wound
from play import stakes
from play.acting import Act, acting
from play.harm import suffer
from play.models import DICE, Move
from play.moves.rolling import end_concentration

FIRST_AID = Stat(Kind.SKILL, "first aid")
HEALING = Check("natural healing", STRENGTH, Purpose.HEALING)


def take_damage(
    character: Character,
    damage: int | Pool,
    *,
    by: User,
    against: str = "",
    on_stun: bool = False,
    resisted: int | None = None,
    is_backlash: bool = False,
    dice: Random = DICE,
) -> Move:
    """`damage` is a total, or a pool to roll. `resisted` is the total of real Strength dice."""
    with acting(character, by, dice) as act:
        if is_backlash:
            _take_up_backlash(act, damage, against, on_stun)
        on_their_word = resisted is not None or (is_backlash and isinstance(damage, int))
        # Strength comes first among the move's rolls, since it is the total on which the stake hangs.
        check = Check.resisting(against)
        total = (act.roll(check, what="hit") if resisted is None else act.enter(check, resisted)).total
        if isinstance(damage, Pool):
            damage = act.throw("damage taken", Working((Term("", damage),))).total
        stakes.settle(act, stakes.Hit(damage, on_stun), [total])
        return act.finish_in_the_log("Took the backlash" if is_backlash else "Took a hit", reported=on_their_word)


def _take_up_backlash(act: Act, damage: int | Pool, against: str, on_stun: bool) -> None:
    if not (due := act.condition.backlash_due):
        raise Refusal("That backlash has been resisted already.")
    if against or on_stun or (isinstance(damage, Pool) and damage != due):
        rule = f"The backlash is {due} of real damage, and no armor helps against it."
        raise Refusal(rule, "If this is another hit, untick this box.", field="is_backlash")
    act.condition = replace(act.condition, backlashes=act.condition.backlashes[1:])


def mark_harm(character: Character, harm: Harm, *, by: User) -> Move:
    """A hit that was worked out with real dice. It adds to earlier injuries, and drops powers."""
    with acting(character, by) as act:
        suffer(act, harm)
        return act.finish_in_the_log(f"Marked as {harm.label}")


def set_wound(character: Character, wound: Wound, *, by: User, pain_eased: bool = False) -> Move:
    """Say outright how hurt the character is, and whether something lets them ignore it."""
    with acting(character, by) as act:
        if wound is not act.condition.wound:
            act.say(f"It was {act.condition.wound.label}.")
        if pain_eased:
            act.say("Can act without penalty.")
        act.condition = replace(act.condition.with_wound(wound, act.day), pain_eased=pain_eased)
        return act.finish_in_the_log(f"Set to {wound.label}", reported=True)


def shake_off_stuns(character: Character, *, by: User) -> Move:
    with acting(character, by) as act:
        act.condition = replace(act.condition, stuns=(), knocked_out=False)
        return act.finish_in_the_log("Shook off all stuns", reported=True)


def come_round(character: Character, *, by: User) -> Move:
    with acting(character, by) as act:
        act.condition = replace(act.condition, knocked_out=False)
        return act.finish_in_the_log("Came round", reported=True)


def death_roll(character: Character, *, by: User, total: int | None = None, dice: Random = DICE) -> Move:
    with acting(character, by, dice) as act:
        if (rounds := act.condition.death_roll_due) is None:
            raise Refusal("No death roll is due. The mortally wounded make one with each new round.")
        total = act.read_table("to stay alive", DEATH_ROLL) if total is None else total
        act.condition = replace(act.condition, death_rolls=rounds)
        if total < rounds:
            act.condition = act.condition.with_wound(Wound.KILLED, act.day)
        act.say(f"{total} after {counted(rounds, 'round')}: {character} {'dies' if total < rounds else 'holds on'}.")
        return _finish_roll(act, "Made a death roll", total)


def stabilize(character: Character, *, by: User) -> Move:
    with acting(character, by) as act:
        act.condition = replace(act.condition, dying_since=None)
        act.say("The death rolls stop.")
        return act.finish_in_the_log("Stabilized", reported=True)


def heal_naturally(character: Character, *, by: User, total: int | None = None, dice: Random = DICE) -> Move:
    """After the rest that the injury needs, with a power that stands in for it, or on the GM's say."""
    with acting(character, by, dice) as act:
        care, condition = _care(act), act.condition
        hastened, left = act.actor.effects(Does.SPEEDS_HEALING), condition.rest_left(act.day)
        if left and not hastened and not act.member.is_gm:
            raise Refusal(f"{character} needs {counted(left, 'more day')} of rest first. The GM may allow it sooner.")
        total = act.roll(HEALING).total if total is None else total
        condition = replace(condition, hastened_rolls=condition.hastened_rolls + bool(hastened))
        for active, _, _ in hastened if condition.hastened_rolls >= HEALING_ROLLS else ():
            condition = condition.without(active.power)
        # Rest beyond what this roll needed counts towards the next.
        since = condition.resting_since if hastened else min(condition.resting_since + care.rest, act.day)
        act.condition = replace(condition, resting_since=since)
        stakes.settle(act, stakes.Healing(since), [total])
        return _finish_roll(act, "Made a natural healing roll", total)


def apply_medpac(character: Character, *, by: User, total: int | None = None, dice: Random = DICE) -> Move:
    """`total` is the medic's first aid roll. With none, the character treats themselves."""
    with acting(character, by, dice) as act:
        difficulty = _care(act).medpac.number(act.actor.book.rules.pick)
        if total is None:
            if act.actor.helplessness:
                raise Refusal(helpless(act.actor), "Or enter the first aid roll of whoever treats them.")
            total = act.roll(Check.of(FIRST_AID), difficulty=difficulty, what="medpac").total
            end_concentration(act)
        stakes.settle(act, stakes.Medpac(difficulty), [total])
        return _finish_roll(act, "Treated with a medpac", total)


def enter_bacta(character: Character, *, by: User, total: int | None = None, dice: Random = DICE) -> Move:
    """Hours pass at the table. Days are left to the calendar."""
    with acting(character, by, dice) as act:
        care = _care(act)
        total = act.read_table(f"{care.bacta_unit}s in bacta", care.bacta) if total is None else total
        if care.bacta_unit == "day":
            act.condition = replace(act.condition, in_bacta_until=act.day + total, dying_since=None)
            act.say(f"Healed in {counted(total, 'day')}, when the calendar reaches day {act.day + total}.")
        else:
            act.condition = act.condition.with_wound(Wound.UNHURT, act.day)
            act.say(f"Healed after {counted(total, 'hour')}.")
        return _finish_roll(act, "Went into bacta", total)


def _finish_roll(act: Act, summary: str, total: int) -> Move:
    if act.rolls:
        return act.finish_in_the_log(summary)
    return act.finish_in_the_log(f"{summary}, with {total} on real dice", reported=True)


def _care(act: Act) -> Care:
    if act.condition.wound not in CARE:
        raise Refusal(f"{act.character} is {act.condition.wound.label}, so there is nothing to heal.")
    return CARE[act.condition.wound]
