"""Rolling, and the points that are spent on it."""

from dataclasses import replace
from random import Random

from campaigns.models import User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from characters.models import Character, Currency
from d6.checks import Check, Purpose, precedence
from d6.condition import MOST_ACTIONS, Condition
from d6.dark_side import Lure
from d6.difficulty import a_level_harder
from d6.power_use import helpless
from d6.words import counted
from play import stakes
from play.acting import Act, acting
from play.models import DICE, Combatant, Move, Roll

TOO_LATE_FOR_A_DIE = "Play has moved on since that roll. A Character Point goes on a roll straight after it."


def roll(
    character: Character,
    check: Check,
    *,
    by: User,
    difficulty: int | None = None,
    actions: int | None = None,
    secret: bool | None = None,
    dice: Random = DICE,
) -> Roll:
    """`actions` declares the round's anew. Unless `secret` says otherwise, only the GM's characters roll in secret."""
    with acting(character, by, dice) as act:
        if secret:
            act.member.require_gm()
        place = None
        if check.purpose is Purpose.INITIATIVE:
            place = Combatant.objects.fighting(character.campaign).filter(character=character, size=0).first()
        if secret is not None:
            act.secret = secret
        elif place:
            act.secret = place.hidden
        if actions:
            declare(act, actions)
        if check.purpose.is_action and act.actor.helplessness:
            raise helpless(act.actor)
        if check.tempts(act.actor):
            act.require_choice(check.lure)
            if check.lure is Lure.REFUSED and difficulty is None:
                act.say("The dark side is refused, so the difficulty is a level harder.")
            elif check.lure is Lure.REFUSED and difficulty:
                difficulty = a_level_harder(difficulty, act.actor.book.rules.pick)
        # A skill is the same roll with any weapon, and aboard any ship.
        made = act.roll(check, difficulty=difficulty, what=str(check.stat) if check.purpose.is_action else "")
        if place:
            _enter_initiative(act, place, made)
        if check.purpose.is_action:
            end_concentration(act)
        act.finish(f"Rolled {check.label}")
        return made


def _enter_initiative(act: Act, place: Combatant, made: Roll) -> None:
    """Only a GM has a second go, and the order must not give a secret roll away."""
    if made.secret and not place.hidden:
        act.say("A secret roll stays out of the fight's order.")
    elif act.actor.book.rules.initiative_by_side:
        act.say("Initiative is by side in this campaign, so the GM rolls it for everyone.")
    elif place.initiative is not None and not act.member.is_gm:
        act.say(f"In the fight's order {place} stays at {place.initiative}. The GM can change it.")
    else:
        made.save()
        place.initiative, place.roll, place.precedence = made.total, made, precedence(act.actor)
        place.save(update_fields=["initiative", "roll", "precedence"])
        act.character.campaign.write.played(audience=Audience.of(secret=place.hidden), every_sheet=True)
        act.say("It goes into the fight's order.")


def end_concentration(act: Act) -> None:
    """A bonus to a lone action is gone after any action, whether or not that one had it."""
    act.condition = act.actor.after_concentrating()


def buy_a_die(character: Character, roll_id: int, *, by: User, dice: Random = DICE) -> Move:
    """Spend a Character Point on a roll already seen, and settle again whatever hung on it."""
    with acting(character, by, dice) as act:
        first = act.state.last_move.first if act.state.last_move else None
        rolls = list(first.rolls.of_dice().visible_to(by).order_by("id")) if first else []
        chosen = next((each for each in rolls if each.pk == roll_id), None)
        if not first or not chosen:
            raise Refusal(TOO_LATE_FOR_A_DIE, code=Code.TOO_LATE)
        _require_no_force_point(act)
        if not chosen.takes_a_character_point:
            text = f"That roll takes at most {counted(chosen.most_character_points, 'Character Point')}."
            raise Refusal(text, code=Code.LIMIT)

        earlier, faces, spent = [each.total for each in rolls], chosen.draw_a_die(dice), act.condition.character_points
        totals = [each.total + sum(faces) * (each is chosen) for each in rolls]
        act.move.adds_to, act.secret = first, chosen.secret
        if first.stake:
            stakes.settle_again(act, first.stake, totals, earlier)
        else:
            act.move.outcome = first.outcome
        act.condition = replace(act.condition, character_points=spent)
        _spend_character_point(act)
        move = act.finish(f"Added a die to {chosen.label}")
        chosen.campaign = character.campaign
        chosen.add_die(move, faces)
        return move


def spend_character_point(character: Character, *, by: User) -> Move:
    """For a roll of real dice."""
    with acting(character, by) as act:
        spend_on_a_die(act)
        act.say("Roll one more die, and again on every 6.")
        return act.finish("Spent a Character Point")


def spend_force_point(character: Character, *, by: User) -> Move:
    with acting(character, by) as act:
        require_a_round_without_points(act)
        act.amounts[Currency.FP] -= 1
        double_the_round(act)
        return act.finish("Spent a Force Point")


def require_a_round_without_points(act: Act) -> None:
    if act.condition.on_force_point:
        text = "A Force Point is at work already, and a round has only one. Wait for the next round."
        raise Refusal(text, code=Code.ALREADY_DONE)
    if act.condition.character_points_spent:
        text = "A Force Point can't be spent in a round with Character Points. Wait for the next round."
        raise Refusal(text, code=Code.TOO_SOON)


def double_the_round(act: Act) -> None:
    act.condition = replace(act.condition, force_points=(act.condition.round,))
    act.say("Your own codes are doubled until the round ends.")


def declare(act: Act, actions: int) -> None:
    if actions != act.condition.actions:
        act.condition = declared(act.condition, actions, is_bound=not act.member.is_gm and act.in_fight)


def declared(condition: Condition, actions: int, *, is_bound: bool) -> Condition:
    """In a fight, a player `is_bound` to declare before the round's first action."""
    if not 1 <= actions <= MOST_ACTIONS:
        raise Refusal(f"A round has from 1 to {MOST_ACTIONS} actions.", field="actions")
    if is_bound and (condition.turns or not condition.actions_left or actions < condition.done):
        text = "This round's actions are declared already. The GM can change them."
        raise Refusal(text, field="actions", code=Code.ALREADY_DONE)
    return replace(condition, actions=actions, done=min(condition.done, actions))


def spend_on_a_die(act: Act) -> None:
    _require_no_force_point(act)
    _spend_character_point(act)


def _require_no_force_point(act: Act) -> None:
    if act.condition.on_force_point:
        text = "A Character Point can't be spent in a round with a Force Point. Wait for the next round."
        raise Refusal(text, code=Code.TOO_SOON)


def _spend_character_point(act: Act) -> None:
    condition = act.condition
    act.amounts[Currency.CP] -= 1
    act.condition = replace(condition, character_points=(*condition.character_points, condition.round))
