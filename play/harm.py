"""Applies a hit or a power's backlash, and says what followed from it."""

from d6.pools import Pool
from d6.words import counted, listed
from d6.wounds import KNOCKED_OUT_FOR, Harm, Wound
from play.acting import Act


def suffer(act: Act, harm: Harm) -> None:
    was = act.condition
    now = act.condition = act.actor.after_harm(harm, act.day)
    if harm and now == was:
        act.say("It makes no difference.")
    if now.knocked_out and not was.knocked_out:
        why = f"That is {counted(len(now.stuns), 'stun')}: unconscious" if harm is Harm.STUNNED else "Unconscious"
        spared = "" if act.actor.feels_pain else ", but only if the power that holds off the pain drops"
        act.say(f"{why} for {KNOCKED_OUT_FOR} minutes{spared}.")
    act.say(worsening_in_words(was.wound, now.wound, harm))
    if now.wound is Wound.MORTALLY_WOUNDED and now.wound is not was.wound:
        act.say("A death roll comes with each new round.")
    if dropped := [active.power for active in was.powers if not now.active(active.power)]:
        act.say(f"Dropped: {listed(dropped)}.")
    for active in now.powers:
        if active.shaken:
            act.say(f"Roll again for {active.power}.")


def worsening_in_words(was: Wound, now: Wound, harm: Harm) -> str:
    return f"With the earlier injury, that is {now.label}." if now is not was and now.label != harm.label else ""


def lash_back(act: Act, power: str, damage: Pool) -> None:
    """It waits on the sheet to be resisted, so that real dice and Character Points serve as for any hit."""
    act.condition = act.condition.with_backlash(damage)
    act.say(backlash_in_words(power, damage))


def backlash_in_words(power: str, damage: Pool) -> str:
    return f"As {power} fades, it leaves {damage} of damage to resist." if damage.dice > 0 else ""
