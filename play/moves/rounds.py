"""Ending a round, and taking a slip back."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied

from campaigns.models import Campaign, User
from campaigns.refusal import Refusal
from campaigns.writes import Audience
from characters.models import Character, Currency
from characters.undo import undoing as undo
from d6.condition import Condition
from d6.reversal import Reversal
from d6.words import listed
from play.acting import acting
from play.models import Combatant, Fight, Move, Question, Roll, State
from play.models.state import restored


def end_round(character: Character, *, by: User) -> Move:
    with acting(character, by) as act:
        was = act.condition
        act.condition = was.next_round()
        if faded := [active.power for active in was.powers if not act.condition.active(active.power)]:
            act.say(f"Worn off: {listed(faded)}.")
        move = act.finish("Ended the round")
        if fight := Fight.objects.filter(campaign=character.campaign).first():
            fight.endings.add(move)
            fight.combatants.filter(character=character).update(acted=True)
        return move


def end_round_for_all(campaign: Campaign, *, by: User, but: Collection[int] = ()) -> None:
    """`but` are the ids of characters who have ended it for themselves."""
    with campaign.locked() as write:
        campaign.require_gm(by)
        write.played(every_sheet=True)
        states = list(State.objects.filter(character__in=campaign.characters.active().exclude(pk__in=but)))
        for state in states:
            state.condition, state.last_move = state.condition.next_round(), None
        State.objects.bulk_update(states, ["raw_condition", "last_move"])


def take_back(character: Character, move_id: int, *, by: User) -> Move:
    """Reverse the character's last move, points and all. Its rolls stay in the log, struck out.

    Unless a GM takes them back, they show the same dice when they are made again.
    A roll is still the last move after dice were bought for it, and takes them with it.
    """
    with acting(character, by) as act:
        last = act.state.last_move
        if not last or move_id not in (last.pk, last.adds_to_id):
            raise Refusal("Play has moved on, and only the last move can be taken back. The GM can undo its points.")
        move = last if move_id == last.pk else last.first
        moves = [*move.additions.filter(taken_back=False).reverse(), move]
        if not act.member.is_gm and any(each.actor_id != by.pk for each in moves):
            raise PermissionDenied("You can take back only what you did yourself.")
        darkened = any(each.entry.amounts.get(Currency.DSP) for each in moves if each.entry)
        if darkened and not act.member.is_gm and Roll.objects.filter(move__in=moves).exists():
            raise Refusal("That roll brought a Dark Side Point, so only the GM can take it back.")
        if darkened or _injuries(restored(move.before)) != _injuries(restored(last.after)):
            act.report(f"Took back “{move}”.")
        for each in moves:
            if not act.member.is_gm:
                _keep_dice(each)
            if each.entry:
                each.entry.character = character
                undo.take_back(each.entry, by=by)  # which comes back to `reverse`, as the GM's undo does
            else:
                reverse(each)
        return move


def _keep_dice(move: Move) -> None:
    Roll.objects.filter(move=move).keep()
    for roll in move.adds_to.rolls.all() if move.adds_to else ():
        roll.keep_die(move)


def _goes_unseen(move: Move) -> bool:
    return move.is_secret and not Combatant.objects.are_affected_by(move)


def _injuries(condition: Condition) -> tuple[object, ...]:
    return condition.wound, condition.stuns, condition.knocked_out, condition.death_rolls


def reverse(move: Move) -> None:
    """Take a move out of the character's condition and the log. The caller holds the lock and sees to the ledger."""
    state, audience = State.of(move.character), Audience.of(secret=_goes_unseen(move))
    move.character.campaign.write.played(move.character_id, audience=audience, every_sheet=True)
    reversal = Reversal(restored(move.before), restored(move.after), state.condition)
    move.taken_back = True
    move.save(update_fields=["taken_back"])
    Question.objects.filter(move=move, closed=False).delete()
    move.rolls.update(taken_back=True)
    Combatant.objects.filter(roll__move=move).update(initiative=None, roll=None)
    Combatant.objects.filter(character=move.character, fight__endings=move).update(acted=False)
    if move.adds_to:
        for roll in move.adds_to.rolls.all():
            roll.return_die(move)
    # Buying a die settles its roll afresh, which would wipe out a reversal made out of turn.
    state.change(reversal.condition, move.adds_to.latest() if move.adds_to and state.last_move == move else None)
