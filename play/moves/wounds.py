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
from play.harm import suffer
from play.models import DICE, Move
from play.moves.rolling import end_concentration
from play.turn import Turn, turn_of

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
    with turn_of(character, by, dice) as turn:
        if is_backlash:
            _take_up_backlash(turn, damage, against, on_stun)
        on_their_word = resisted is not None or (is_backlash and isinstance(damage, int))
        # Strength comes first among the move's rolls, since it is the total on which the stake hangs.
        check = Check.resisting(against)
        total = (turn.roll(check, what="hit") if resisted is None else turn.enter(check, resisted)).total
        if isinstance(damage, Pool):
            damage = turn.throw("damage taken", Working((Term("", damage),))).total
        stakes.settle(turn, stakes.Hit(damage, on_stun), [total])
        return turn.finish_in_the_log("Took the backlash" if is_backlash else "Took a hit", reported=on_their_word)


def _take_up_backlash(turn: Turn, damage: int | Pool, against: str, on_stun: bool) -> None:
    if not (due := turn.condition.backlash_due):
        raise Refusal("That backlash has been resisted already.")
    if against or on_stun or (isinstance(damage, Pool) and damage != due):
        rule = f"The backlash is {due} of real damage, and no armor helps against it."
        raise Refusal(rule, "If this is another hit, untick this box.", field="is_backlash")
    turn.condition = replace(turn.condition, backlashes=turn.condition.backlashes[1:])


def mark_harm(character: Character, harm: Harm, *, by: User) -> Move:
    """A hit that was worked out with real dice. It adds to earlier injuries, and drops powers."""
    with turn_of(character, by) as turn:
        suffer(turn, harm)
        return turn.finish_in_the_log(f"Marked as {harm.label}")


def set_wound(character: Character, wound: Wound, *, by: User, pain_eased: bool = False) -> Move:
    """Say outright how hurt the character is, and whether something lets them ignore it."""
    with turn_of(character, by) as turn:
        if wound is not turn.condition.wound:
            turn.say(f"It was {turn.condition.wound.label}.")
        if pain_eased:
            turn.say("Can act without penalty.")
        turn.condition = replace(turn.condition.with_wound(wound, turn.day), pain_eased=pain_eased)
        return turn.finish_in_the_log(f"Set to {wound.label}", reported=True)


def shake_off_stuns(character: Character, *, by: User) -> Move:
    with turn_of(character, by) as turn:
        turn.condition = replace(turn.condition, stuns=(), knocked_out=False)
        return turn.finish_in_the_log("Shook off all stuns", reported=True)


def come_round(character: Character, *, by: User) -> Move:
    with turn_of(character, by) as turn:
        turn.condition = replace(turn.condition, knocked_out=False)
        return turn.finish_in_the_log("Came round", reported=True)


def death_roll(character: Character, *, by: User, total: int | None = None, dice: Random = DICE) -> Move:
    with turn_of(character, by, dice) as turn:
        if (rounds := turn.condition.death_roll_due) is None:
            raise Refusal("No death roll is due. The mortally wounded make one with each new round.")
        total = turn.read_table("to stay alive", DEATH_ROLL) if total is None else total
        turn.condition = replace(turn.condition, death_rolls=rounds)
        if total < rounds:
            turn.condition = turn.condition.with_wound(Wound.KILLED, turn.day)
        turn.say(f"{total} after {counted(rounds, 'round')}: {character} {'dies' if total < rounds else 'holds on'}.")
        return _finish_roll(turn, "Made a death roll", total)


def stabilize(character: Character, *, by: User) -> Move:
    with turn_of(character, by) as turn:
        turn.condition = replace(turn.condition, dying_since=None)
        turn.say("The death rolls stop.")
        return turn.finish_in_the_log("Stabilized", reported=True)


def heal_naturally(character: Character, *, by: User, total: int | None = None, dice: Random = DICE) -> Move:
    """After the rest that the injury needs, with a power that stands in for it, or on the GM's say."""
    with turn_of(character, by, dice) as turn:
        care, condition = _care(turn), turn.condition
        hastened, left = turn.actor.effects(Does.SPEEDS_HEALING), condition.rest_left(turn.day)
        if left and not hastened and not turn.member.is_gm:
            raise Refusal(f"{character} needs {counted(left, 'more day')} of rest first. The GM may allow it sooner.")
        total = turn.roll(HEALING).total if total is None else total
        condition = replace(condition, hastened_rolls=condition.hastened_rolls + bool(hastened))
        for active, _, _ in hastened if condition.hastened_rolls >= HEALING_ROLLS else ():
            condition = condition.without(active.power)
        # Rest beyond what this roll needed counts towards the next.
        since = condition.resting_since if hastened else min(condition.resting_since + care.rest, turn.day)
        turn.condition = replace(condition, resting_since=since)
        stakes.settle(turn, stakes.Healing(since), [total])
        return _finish_roll(turn, "Made a natural healing roll", total)


def apply_medpac(character: Character, *, by: User, total: int | None = None, dice: Random = DICE) -> Move:
    """`total` is the medic's first aid roll. With none, the character treats themselves."""
    with turn_of(character, by, dice) as turn:
        difficulty = _care(turn).medpac.number(turn.actor.book.rules.pick)
        if total is None:
            if turn.actor.helplessness:
                raise Refusal(helpless(turn.actor), "Or enter the first aid roll of whoever treats them.")
            total = turn.roll(Check.of(FIRST_AID), difficulty=difficulty, what="medpac").total
            end_concentration(turn)
        stakes.settle(turn, stakes.Medpac(difficulty), [total])
        return _finish_roll(turn, "Treated with a medpac", total)


def enter_bacta(character: Character, *, by: User, total: int | None = None, dice: Random = DICE) -> Move:
    """Hours pass at the table. Days are left to the calendar."""
    with turn_of(character, by, dice) as turn:
        care = _care(turn)
        total = turn.read_table(f"{care.bacta_unit}s in bacta", care.bacta) if total is None else total
        if care.bacta_unit == "day":
            turn.condition = replace(turn.condition, in_bacta_until=turn.day + total, dying_since=None)
            turn.say(f"Healed in {counted(total, 'day')}, when the calendar reaches day {turn.day + total}.")
        else:
            turn.condition = turn.condition.with_wound(Wound.UNHURT, turn.day)
            turn.say(f"Healed after {counted(total, 'hour')}.")
        return _finish_roll(turn, "Went into bacta", total)


def _finish_roll(turn: Turn, summary: str, total: int) -> Move:
    if turn.rolls:
        return turn.finish_in_the_log(summary)
    return turn.finish_in_the_log(f"{summary}, with {total} on real dice", reported=True)


def _care(turn: Turn) -> Care:
    if turn.condition.wound not in CARE:
        raise Refusal(f"{turn.character} is {turn.condition.wound.label}, so there is nothing to heal.")
    return CARE[turn.condition.wound]
