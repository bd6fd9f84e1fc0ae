"""Applies a hit or a power's backlash, and says what followed from it."""

from d6.pools import Pool
from d6.words import counted, listed
from d6.wounds import KNOCKED_OUT_FOR, Harm, Wound
from play.turn import Turn


def suffer(turn: Turn, harm: Harm) -> None:
    was = turn.condition
    now = turn.condition = turn.actor.after_harm(harm, turn.day)
    if harm and now == was:
        turn.say("It makes no difference.")
    if now.knocked_out and not was.knocked_out:
        why = f"That is {counted(len(now.stuns), 'stun')}: unconscious" if harm is Harm.STUNNED else "Unconscious"
        spared = "" if turn.actor.feels_pain else ", but only if the power that holds off the pain drops"
        turn.say(f"{why} for {KNOCKED_OUT_FOR} minutes{spared}.")
    turn.say(worsening_in_words(was.wound, now.wound, harm))
    if now.wound is Wound.MORTALLY_WOUNDED and now.wound is not was.wound:
        turn.say("A death roll comes with each new round.")
    if dropped := [active.power for active in was.powers if not now.active(active.power)]:
        turn.say(f"Dropped: {listed(dropped)}.")
    for active in now.powers:
        if active.shaken:
            turn.say(f"Roll again for {active.power}.")


def worsening_in_words(was: Wound, now: Wound, harm: Harm) -> str:
    return f"With the earlier injury, that is {now.label}." if now is not was and now.label != harm.label else ""


def lash_back(turn: Turn, power: str, damage: Pool) -> None:
    """It waits on the sheet to be resisted, so that real dice and Character Points serve as for any hit."""
    turn.condition = turn.condition.with_backlash(damage)
    turn.say(backlash_in_words(power, damage))


def backlash_in_words(power: str, damage: Pool) -> str:
    return f"As {power} fades, it leaves {damage} of damage to resist." if damage.dice > 0 else ""
