"""Using powers, keeping them up, and letting them go."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from secrets import token_hex
from typing import Any

from campaigns.models import Member, User
from campaigns.refusal import Code, Refusal
from characters.models import Character, Currency
from characters.rules.rulebook import rulebook
from characters.undo import undoing
from d6.actor import A_POWER
from d6.circumstances import AnswerError
from d6.condition import Active
from d6.effects import CHOSEN_SKILLS, Does, Whom
from d6.power_effects import taps
from d6.power_targets import is_offered, takes_targets
from d6.power_use import Use
from d6.powers import Power
from d6.scene import Inputs
from d6.scripts import MOST_TARGETS, Using
from d6.stats import ATTRIBUTES
from d6.words import counted
from play import scenes, stakes
from play.acting import Act, acting
from play.actors import rulebook_of
from play.backlash import lash_back
from play.models import DICE, Move
from play.moves.rolling import declare, end_concentration
from play.roster import Roster
from play.scenes import Stored


def use_power(
    character: Character,
    use: Use,
    targets: Sequence[str] = (),
    *,
    by: User,
    willing: bool = False,
    actions: int | None = None,
    totals: Mapping[str, int] | None = None,
    dice: Random = DICE,
) -> Move:
    """`targets` are fighters' keys. `totals`, by skill, are those of real dice."""
    with acting(character, by, dice) as act:
        use = replace(use, in_fight=act.in_fight)
        if targets and not takes_targets(use):
            raise Refusal(f"{use.title} changes nobody else's numbers. Use it with no target.", field="targets")
        if actions:
            declare(act, actions)
        _begin(act, use)
        due = [roll.skill for roll in use.rolls_due(act.condition)]
        if totals and due and totals.keys().isdisjoint(due):
            raise Refusal(f"This roll is of {' and '.join(due)}. Enter the total for that.", code=Code.INVALID)
        if use.tempts(act.actor):
            act.require_choice(use.lure)
        return _use_on(act, use, targets, willing, totals or {}) if targets else _use_alone(act, use, totals)


def _use_alone(act: Act, use: Use, totals: Mapping[str, int] | None) -> Move:
    """With real dice, a skill that has no total just made its difficulty."""
    try:
        steps = use.steps(act.actor)
    except AnswerError as error:
        raise Refusal(str(error), code=Code.INVALID) from None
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
    stake = replace(stake, in_fight=use.in_fight)
    stakes.settle(act, stake, made)
    finish = act.finish_in_the_log if use.power.has(Does.REDUCES_INJURY) else act.finish
    return finish(f"Used {use.title}")


def _use_on(act: Act, use: Use, targets: Sequence[str], willing: bool, totals: Mapping[str, int]) -> Move:
    """A skill that has no total is rolled."""
    if use.power.has(Does.ADDS_TO_CHOSEN_SKILLS) and not 1 <= len(set(use.skills)) <= CHOSEN_SKILLS:
        raise Refusal(f"Choose up to {CHOSEN_SKILLS} skills.", field="skills")
    if use.so_far(act.condition).totals:
        reached = stakes.last_terms(act.character, use.power, standing=True).get("reached", ())
        if not set(targets) <= set(reached):
            text = f"{use.title} goes on only with those whom its earlier rolls reached."
            raise Refusal(text, "For anyone else, roll all of its skills at once.", field="targets")
    if any(roll.while_up for roll in use.rolls):
        use = replace(use, answers={**stakes.last_answers(act.character, use.power), **use.answers})
    move = act.finish(f"Used {use.title}")
    roster = Roster(act.character.campaign)
    script = _script(roster, act, use, targets, willing=willing)
    if not all(is_offered(use, roster[key]) for key in script.targets):
        raise Refusal(f"{use.title} is only for the living.", field="targets")
    # The dark side's offer was made before the power's own Dark Side Point.
    inputs = Inputs(dark_side_points={script.user: act.actor.dark_side_points})
    inputs.totals = {f"0 {skill}": total for skill, total in totals.items()}
    stored = Stored(script, inputs)
    scenes.begin(roster, move, stored, act.dice, key=f"{act.character.pk}: {use.title}")
    charge_for_success(move, stored, act.member)
    return move


def grant(
    character: Character,
    power: Power,
    condition: str,
    targets: Sequence[str],
    *,
    by: User,
    margin: int = 0,
    dice: Random = DICE,
) -> Move:
    """The GM finds that one of a power's conditions is met, and applies what hangs on it, as it was last used."""
    with acting(character, by, dice) as act:
        act.member.require_gm()
        use = last_use(character, power)
        if not (tap := next((each for each in taps(use, margin) if each.condition == condition), None)):
            raise Refusal(f"{power.name} has no such effect. Reload the page.", code=Code.UNKNOWN_NAME)
        if tap.is_the_users or (not targets and all(each.on in (Whom.USER, Whom.GROUP) for each in tap.effects)):
            targets = [str(character.pk)]
        act.amounts[Currency.FP] += sum(each.does is Does.GIVES_FORCE_POINT for each in tap.effects)
        move = (
            act.finish(f"Used {power.name}")
            if act.amounts[Currency.FP]
            else Move(campaign=character.campaign, actor=by)
        )
        roster = Roster(character.campaign)
        script = _script(roster, act, use, targets, granted=condition, margin=margin)
        return scenes.begin(roster, move, Stored(script), dice)


def last_use(character: Character, power: Power) -> Use:
    """With the answers and the choices that it was last used with."""
    on_others = character.moves.filter(scene__script__power=power.name, scene__script__purpose="", taken_back=False)
    script = on_others.values_list("scene__script", flat=True).last() or {}
    attributes = {name: script.get(name, "") for name in ("attribute", "enemy_attribute")}
    return Use(power, stakes.last_answers(character, power), skills=tuple(script.get("skills", ())), **attributes)


def _script(roster: Roster, act: Act, use: Use, targets: Sequence[str], **more: Any) -> Using:
    if not 1 <= len(targets) <= MOST_TARGETS:
        raise Refusal(f"Choose from 1 to {MOST_TARGETS} targets.", field="targets")
    keys = tuple(dict.fromkeys(roster.seen_by(key, act.member).key for key in targets))
    user, used = roster[str(act.character.pk)], use.power
    choices = {name: value for name, value in vars(use).items() if name in Using.__dataclass_fields__} | more
    is_known = not user.hidden and used.name in rulebook(roster.campaign).powers
    choices |= {
        "targets": keys,
        "power": used.name,
        "public_name": used.name if is_known else A_POWER,
        "mark": token_hex(6),
    }
    return Using(user.key, **choices)


def charge_for_success(move: Move, stored: Stored, member: Member) -> None:
    """A reaction, a point or a ruling may be what makes a power work, so this follows each of them."""
    script = stored.script
    if not isinstance(script, Using) or script.purpose or not (character := move.character):
        return
    character.campaign = move.campaign
    power = rulebook_of(character).powers[script.power]
    if stored.paid and power.force_points and not stored.outcome.margins:
        for entry in character.entries.standing().filter(move__adds_to=move, lines__currency=Currency.FP):
            Move.objects.filter(entry=entry).delete()  # or the whole scene would go with its price
            undoing.take_back(entry, by=member.user)
    elif stored.outcome.margins and not stored.paid and (power.force_points or Use(power).risks):
        act = Act(character, member, DICE, adds_to=move)
        act.by = act.move.actor = move.actor  # whoever settled it may not know of the power
        stakes.take_costs_of_success(act, Use(power))
        act.finish(f"Used {power.name}")
    else:
        return
    move.scene["paid"] = not stored.paid
    move.save(update_fields=["scene"])


def raise_power(character: Character, power: Power, *, by: User) -> Move:
    """Mark a power as up, with no questions asked: it was rolled for with real dice."""
    with acting(character, by) as act:
        if not power.raised_in_one_tap:
            raise Refusal(f"{power.name} has a cost or a choice to it. Use it from its own page.", code=Code.INVALID)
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
        if not (active.rounds and power.can_be_prolonged):
            raise Refusal(f"Character Points can't prolong {power.name}.", code=Code.INVALID)
        act.amounts[Currency.CP] -= 1
        act.condition = act.condition.with_power(replace(active, bought_rounds=active.bought_rounds + 1))
        return act.finish(f"Prolonged {power.name} by a round")


def _begin(act: Act, use: Use) -> None:
    power = use.power
    use.require_possible(act.actor)
    if use.purpose:
        stakes.ask_about_risks(act, use)  # an attack that misses is an attack all the same
        return
    if power.has(Does.ADDS_TO_ATTRIBUTE) and use.attribute not in ATTRIBUTES:
        raise Refusal("Choose the attribute to raise.", field="attribute")
    if power.is_trance and use.hours < 1:
        raise Refusal("Say how many hours the trance will last.", field="hours")
    if (held := act.character.balances()[Currency.FP]) < power.force_points:
        takes = counted(power.force_points, "Force Point")
        raise Refusal(f"{power.name} takes {takes}, and {act.character} has {held}.", code=Code.NOT_ENOUGH_POINTS)
    if power.dark_side_points and not use.so_far(act.condition).totals:
        act.amounts[Currency.DSP] += power.dark_side_points
        stakes.ask_about_risks(act, use)


def _active(act: Act, power: Power) -> Active:
    if not (active := act.condition.active(power.name)):
        raise Refusal(f"{power.name} is not up.", code=Code.NOT_RUNNING)
    return active
