"""Ending a round, and taking a move back."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, prefetch_related_objects

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from characters.models import Character, Currency, Entry
from characters.undo import undoing as undo
from d6.condition import Condition
from d6.reversal import Reversal, revised
from d6.words import listed
from play import changes, scenes
from play.acting import acting
from play.models import DICE, Combatant, Fight, Move, Question, Roll, State
from play.models.question import tell_the_gms
from play.models.state import Standing, restored
from play.moves.powers import charge_for_success
from play.roster import Roster

# With none of these, a condition is the same in any round.
_TIMED = (
    *("actions", "done", "turns", "halted", "surprised", "reactions", "character_points", "force_points", "stuns"),
    *("concentrated", "dying_since", "powers", "raising", "imposed", "wear", "shielded"),
)
AT_THE_TABLE = (Entry.Kind.PLAY, Entry.Kind.CALL, Entry.Kind.BEGAN_ATONING, Entry.Kind.STOPPED_ATONING)


def end_round(character: Character, *, by: User) -> Move:
    """On one sheet, where there is no fight to end it for all."""
    with acting(character, by) as act:
        if act.in_fight:
            raise Refusal("In a fight, the round ends for everyone at once, when the GM ends it.", code=Code.NEEDS_GM)
        require_no_waiting(character.campaign, only=str(character.pk))
        was = act.condition
        act.condition = was.after_a_fight()
        if faded := [active.power for active in was.powers if not act.condition.active(active.power)]:
            act.say(f"Worn off: {listed(faded)}.")
        return act.finish("Ended the round")


def require_no_waiting(campaign: Campaign, *, only: str = "") -> None:
    for move in Move.objects.filter(campaign=campaign, waiting=True):
        if not only:  # so it is a GM who asks
            raise Refusal(f"“{move}” still waits for a reaction. Answer it, or take it back.", code=Code.UNSETTLED)
        if only in (*scenes.Stored.of(move).waiting.values(), str(move.character_id)):
            raise Refusal("An attack still waits for a reaction. Answer it, or take it back.", code=Code.UNSETTLED)


def pass_time(
    roster: Roster, summary: str, time: Callable[[Condition], Condition], *, by: User, **details: object
) -> Move:
    """For those in the fight, the party, and anyone else who has something running. The caller holds the lock."""
    require_no_waiting(roster.campaign)
    states = roster.load_even_retired(Q(kind=Character.Kind.PLAYER) | Q(state__raw_condition__has_any_keys=_TIMED))
    rows = [
        *(member for place in roster.places for member in place.members),
        *(state for state in states if state.character.is_active),
        *roster.load_ships(Q(raw_condition__has_any_keys=_TIMED)),
    ]
    roster.campaign.write.played(every_sheet=True)
    lapsing = roster.places if roster.campaign.rules.initiative_by_side else []
    totals = {member.key: place.initiative for place in lapsing for member in place.members}
    after = {row.key: replace(time(_still_up(roster, row)), last_initiative=totals.get(row.key)) for row in rows}
    for state in states:
        if state.key not in after and (was := state.condition).marks:  # the retired let go of their targets
            after[state.key] = replace(was, powers=tuple(active for active in was.powers if not active.mark))
    return changes.make_move(roster, summary, after, by=by, **details)


def _still_up(roster: Roster, row: Standing) -> Condition:
    """A power that has left the sheet or the campaign has no Drop button, and would go on holding its targets."""
    if not row.condition.marks:
        return row.condition
    return replace(row.condition, powers=tuple(active for active, _ in roster[row.key].actor.powers))


def take_back(character: Character, move_id: int, *, by: User) -> Move:
    """From a sheet, whose last move it must be. A roll is still that after dice were bought for it."""
    with acting(character, by) as act:
        last = act.state.last_move
        if not last or move_id not in (last.pk, last.adds_to_id):
            text = "Play has moved on, and only the last move can be taken back. The GM can undo its points."
            raise Refusal(text, code=Code.TOO_LATE)
        move = last if move_id == last.pk else last.first
        move.campaign = character.campaign
        if move.character_id == character.pk:
            move.character = character
        return _take_back(move, act.member)


def take_back_move(move: Move, *, by: User) -> Move:
    """Reverse a move, points and all, for everyone whom it touched. Its rolls stay in the log, struck out.

    Unless a GM takes them back, they show the same dice when they are made again.
    """
    campaign = move.campaign
    with campaign.locked() as write:
        write.by = by
        move.refresh_from_db()
        move.campaign = campaign
        return _take_back(move, campaign.member(by))


def _take_back(move: Move, member: Member) -> Move:
    if move.taken_back or (move.entry and move.entry.kind not in AT_THE_TABLE):
        text = "That has been taken back already." if move.taken_back else "Undo that on the ledger."
        raise Refusal(text, code=Code.ALREADY_DONE if move.taken_back else Code.OTHER)
    moves = [*move.additions.filter(taken_back=False).reverse(), move]
    prefetch_related_objects([each.entry for each in moves if each.entry], "lines")
    if not member.is_gm:
        _require_a_slip(moves, member.user)
    if moves[1:] or move.account:
        Move.objects.filter(pk=move.pk).update(taken_back=True)  # so that its dice go without working it out again
    for each in moves:
        each.campaign = move.campaign
        if not (move.waiting and member.is_gm):  # or it could hold up the round for ever
            _require_exact(each, Roster(move.campaign))
        if not member.is_gm:
            _keep_dice(each)
        _reverse_with_its_points(each, member.user)
    return move


def _reverse_with_its_points(move: Move, by: User) -> None:
    if move.entry and move.character:
        move.character.campaign, move.entry.character = move.campaign, move.character
        undo.take_back(move.entry, by=by)  # which comes back to `reverse_undone`, as the GM's undo does
        return
    # With no entry of the move's to rest on, these are known only to its questions.
    for judged in Entry.objects.standing().filter(pk__in=move.questions.values("cause")).order_by("-pk"):
        move.campaign.require_gm(by)
        judged.character.campaign = move.campaign
        undo.take_back(judged, by=by)
    reverse(move)


def reverse_undone(moves: Sequence[Move]) -> None:
    """Those of entries that were undone. A scene's price takes the scene along, with every point that went on it."""
    prices = [(move.first.pk, move.campaign) for move in moves if is_a_scenes_price(move) and not move.first.taken_back]
    for move in moves:
        reverse(move)
    for pk, campaign in prices:
        rest = list(Move.objects.filter(Q(pk=pk) | Q(adds_to=pk), taken_back=False).reverse())
        Move.objects.filter(pk=pk).update(taken_back=True)
        for each in rest:
            each.campaign = campaign
            _reverse_with_its_points(each, campaign.write.by)


def is_a_scenes_price(move: Move) -> bool:
    return bool(move.first.account and move.entry and not move.entry.amounts.get(Currency.CP))


def _require_a_slip(moves: list[Move], by: User) -> None:
    """What a player may take back. The GMs hear of one that changed an injury or the dark side."""
    last, move = moves[0], moves[-1]
    if any(each.actor_id != by.pk for each in moves):
        raise PermissionDenied("You can take back only what you did yourself.")
    if move.scene and scenes.Stored.of(move).overruled:
        raise Refusal("The GM has ruled on that, so only the GM can take it back.", code=Code.NEEDS_GM)
    darkened = any(each.entry.amounts.get(Currency.DSP) for each in moves if each.entry)
    if darkened and move.rolled_a_dark_side_point:
        raise Refusal("That roll brought a Dark Side Point, so only the GM can take it back.", code=Code.NEEDS_GM)
    if character := move.character:
        if (
            State.of(character).last_move_id not in (last.pk, move.pk)
            or character.owner_id != move.campaign.member(by).pk
        ):
            text = "Play has moved on, and only the last move can be taken back. The GM can take back others."
            raise Refusal(text, code=Code.TOO_LATE)
        spans = (
            [(move.before, last.after)]
            if not move.account
            else move.parts.filter(character=character).values_list("before", "after")
        )
        if darkened or any(_injuries(restored(before)) != _injuries(restored(after)) for before, after in spans):
            tell_the_gms(character, f"{character}: Took back “{move}”.", unless=by)
    elif not _is_a_party_ships(move):
        raise Refusal("You did that as a GM, so only a GM can take it back.", code=Code.NEEDS_GM)


def _is_a_party_ships(move: Move) -> bool:
    """The only kind that a player makes with no character."""
    roster = Roster(move.campaign)
    fighters = [roster[part.key] for part in move.parts.all()]
    return not move.ended_round and any(each.craft for each in fighters) and all(each.is_party for each in fighters)


def is_reversible(move: Move, roster: Roster) -> bool:
    with suppress(Refusal):
        _require_exact(move, roster)
        return True
    return False


def _require_exact(move: Move, roster: Roster) -> None:
    """Nobody whom it changed may have moved on in the same way, or into another round."""
    spans = [(part.key, part.before, part.after) for part in move.parts.all()]
    so_far: dict[str, Condition] = {}  # a power's user has a part too, which came after their own change
    for key, before, after in [*spans, *[(str(move.character_id), move.before, move.after)] * bool(move.after)]:
        was, became, now = restored(before), restored(after), so_far.get(key) or roster.row(key).condition
        if not (reverted := revised(became, was, now)) or (was.round != became.round and now != became):
            raise changes.moved_on(roster[key].alias)
        so_far[key] = reverted
    if move.ended_round and (not roster.fight or roster.fight.round != move.ended_round + 1):
        raise changes.moved_on("the fight")


def _keep_dice(move: Move) -> None:
    Roll.objects.filter(move=move).keep()
    for roll in move.adds_to.rolls.of_dice() if move.adds_to else ():
        roll.keep_die(move)


def _injuries(condition: Condition) -> tuple[object, ...]:
    return condition.wound, condition.stuns, condition.knocked_out, condition.death_rolls


def reverse(move: Move) -> None:
    """Take a move out of the conditions and the log. The caller holds the lock and sees to the ledger."""
    campaign, ended = move.campaign, set[str]()
    unseen = move.is_secret and not Combatant.objects.are_affected_by(move)
    campaign.write.played(audience=Audience.of(secret=unseen), every_sheet=True)
    move.taken_back, move.waiting = True, False
    move.save(update_fields=["taken_back", "waiting"])
    Question.objects.filter(move=move, closed=False).withdraw(campaign)
    if move.rolls.update(taken_back=True):
        Combatant.objects.filter(roll__move=move).update(initiative=None, roll=None)
    if move.ended_round:
        Fight.objects.running(campaign).update(round=move.ended_round)
        for place in Roster(campaign).places:
            if (total := place.condition.last_initiative) is not None:
                Combatant.objects.filter(pk=place.pk).update(initiative=total, roll=None)
    first = Move.objects.get(pk=move.adds_to_id) if move.adds_to_id else None
    for roll in first.rolls.of_dice() if first else ():
        roll.return_die(move)
    if has_parts := move.parts.exists():
        ended = changes.reverse_parts(Roster(campaign), move)
    if move.character and move.after:
        state = State.of(move.character)
        was = Reversal(restored(move.before), restored(move.after), state.condition).condition
        ended |= state.condition.marks - was.marks
        # Buying a die settles its roll afresh, which would wipe out a reversal made out of turn.
        is_last = first is not None and state.last_move_id in (move.pk, first.pk if first.scene else None)
        state.change(was, (first if first.scene else first.latest()) if first and is_last else None)
    if ended:
        changes.end_everywhere(Roster(campaign), ended)
    if has_parts:
        State.objects.filter(last_move=move).update(last_move=None)
    if first and first.scene and not first.taken_back:
        _return_die(campaign, first, move)


def _return_die(campaign: Campaign, first: Move, purchase: Move) -> None:
    """If play has moved on, what came of the die stands."""
    stored = scenes.Stored.of(first)
    for ids in (ids for ids in stored.inputs.bought.values() if purchase.pk in ids):
        ids.remove(purchase.pk)
        with suppress(Refusal), transaction.atomic():
            scenes.again(Roster(campaign), first, stored, DICE)
            charge_for_success(first, stored, campaign.member(campaign.write.by))
