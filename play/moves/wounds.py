"""Getting hurt, and getting better."""

from dataclasses import replace
from random import Random

from campaigns.models import Member, User
from campaigns.refusal import Code, Refusal
from characters.models import Character
from d6.checks import STRENGTH, Check, Purpose
from d6.effects import HEALING_ROLLS, Does
from d6.fighters import Fighter
from d6.healing import Remedy
from d6.pools import Pool, Term
from d6.scene import Inputs
from d6.scripts import Hit, Treating
from d6.words import counted, sentence
from d6.wounds import CARE, DEATH_ROLL, Harm, Rest, Wound
from play import medpacs, scenes, stakes
from play.acting import Act, acting
from play.models import DICE, Move
from play.moves.attacks import deal
from play.roster import Roster
from play.scenes import Stored


def mark_harm(character: Character, harm: Harm, *, by: User) -> Move:
    """A hit that was worked out with real dice. It adds to earlier injuries, and drops powers."""
    return deal(character.campaign, Hit(str(character.pk), harm=harm), by=by)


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


def rest_a_minute(character: Character, *, by: User) -> Move:
    with acting(character, by) as act:
        if not act.condition.stuns:
            raise Refusal(f"{character} has no stun to clear.", code=Code.INVALID)
        act.condition = replace(act.condition, stuns=act.condition.stuns[1:])
        return act.finish_in_the_log("Rested for a minute, which clears a stun", reported=True)


def begin_a_day(character: Character, *, by: User) -> Move:
    """The calendar stands still during an adventure, so the table says when a day has passed."""
    with acting(character, by) as act:
        act.condition = act.condition.next_day()
        for active, _, _ in act.actor.effects(Does.SPEEDS_HEALING):
            act.condition = act.condition.without(active.power)
        return act.finish_in_the_log("Began a new day, for medpacs and healing rolls", reported=True)


def come_round(character: Character, *, by: User) -> Move:
    with acting(character, by) as act:
        act.condition = replace(act.condition, knocked_out=False)
        return act.finish_in_the_log("Came round", reported=True)


def death_roll(character: Character, *, by: User, total: int | None = None, dice: Random = DICE) -> Move:
    with acting(character, by, dice) as act:
        if (rounds := act.condition.death_roll_due) is None:
            text = "No death roll is due. The mortally wounded make one with each new round."
            raise Refusal(text, code=Code.TOO_SOON)
        total = act.read_table("to stay alive", DEATH_ROLL) if total is None else total
        act.condition = act.condition.after_death_roll(total, act.day)
        act.say(f"{total} after {counted(rounds, 'round')}: {character} {'dies' if total < rounds else 'holds on'}.")
        return _finish_roll(act, "Made a death roll", total)


def stabilize(character: Character, *, by: User) -> Move:
    with acting(character, by) as act:
        act.condition = replace(act.condition, dying_since=None)
        act.say("The death rolls stop.")
        return act.finish_in_the_log("Stabilized", reported=True)


def heal_naturally(
    character: Character, *, by: User, rest: Rest = Rest.USUAL, total: int | None = None, dice: Random = DICE
) -> Move:
    """After the days that the injury needs, with a power that stands in for them, or on the GM's say."""
    with acting(character, by, dice) as act:
        condition = act.condition
        if condition.wound not in CARE:
            raise Refusal(f"{character} is {condition.wound.label}, so there is nothing to heal.", code=Code.INVALID)
        hastened = act.actor.effects(Does.SPEEDS_HEALING) if rest is Rest.USUAL else []
        if (left := condition.rest_left(act.day, rest)) and not hastened and not act.member.is_gm:
            text = f"{character} needs {counted(left, 'more day')} of rest first. The GM may allow it sooner."
            raise Refusal(text, code=Code.TOO_SOON)
        total = act.roll(healing_roll(rest)).total if total is None else total
        condition = replace(condition, hastened_rolls=condition.hastened_rolls + bool(hastened))
        for active, _, _ in hastened if condition.hastened_rolls >= HEALING_ROLLS else ():
            condition = condition.without(active.power)
        if not hastened:  # rest beyond what this roll needed counts towards the next
            used = max(rest.days(condition.wound) - condition.active_days * (rest is Rest.ACTIVE), 0)
            condition = replace(condition, resting_since=min(condition.resting_since + used, act.day), active_days=0)
        act.condition = condition
        stakes.settle(act, stakes.Healing(condition.resting_since), [total])
        return _finish_roll(act, "Made a natural healing roll", total)


def healing_roll(rest: Rest) -> Check:
    cause = "stayed active" if rest is Rest.ACTIVE else "twice the rest"
    return Check("natural healing", STRENGTH, Purpose.HEALING, extra=(Term(cause, Pool(rest.value)),))


def patient_for(member: Member, roster: Roster, key: str) -> Fighter:
    """A player treats only the party, since the difficulty would tell how hurt one of the GM's is."""
    patient = roster.seen_by(key, member)
    if patient.craft or not (patient.is_party or member.is_gm):
        raise Refusal(
            "A ship is repaired on its card." if patient.craft else f"Only the GM can have {patient} treated."
        )
    return patient


def treat(
    medic: Character, patient: str, remedy: Remedy, *, by: User, total: int | None = None, dice: Random = DICE
) -> Move:
    """`patient` is a fighter's key, and `total` that of real dice."""
    with acting(medic, by, dice) as act:
        roster = Roster(medic.campaign)
        script = Treating(remedy, patient_for(act.member, roster, patient).key, str(medic.pk))
        if remedy is Remedy.MEDPAC:
            medpacs.use(medic)
        return _treat(act, roster, script, Inputs(totals={} if total is None else {"0 treat": total}))


def be_treated(patient: Character, remedy: Remedy, roll: int | Pool, *, by: User, dice: Random = DICE) -> Move:
    """By somebody who has no sheet, such as a hospital's droid. `roll` is their total, or their pool."""
    with acting(patient, by, dice) as act:
        script = Treating(remedy, str(patient.pk), helpers=roll if isinstance(roll, Pool) else Pool(pips=roll))
        return _treat(act, Roster(patient.campaign), script, Inputs())


def _treat(act: Act, roster: Roster, script: Treating, inputs: Inputs) -> Move:
    move = Move(campaign=roster.campaign, character=act.character, actor=act.by)
    scenes.begin(roster, move, Stored(script, inputs), act.dice, key=f"{act.character.pk}: {script.remedy}")
    if inputs.totals or not script.medic:
        act.report(" ".join((f"{sentence(move.summary.rpartition(': ')[2])}, on their own word.", *move.outcome)))
    return move


def _finish_roll(act: Act, summary: str, total: int) -> Move:
    if act.rolls:
        return act.finish_in_the_log(summary)
    return act.finish_in_the_log(f"{summary}, with {total} on real dice", reported=True)
