"""Play's side of `characters.sheet.referee`: what the ledger and the calendar set off at the table."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver

from campaigns import batch
from campaigns.models import Campaign, Event, User
from characters.history.almanac import Almanac
from characters.models import Character, Currency, Entry
from characters.sheet.holdings import balances_of
from characters.sheet.ledger import being_undone, darkened
from characters.training.settling import move_queues
from d6.condition import Condition
from d6.reversal import Reversal
from d6.wounds import CARE, Wound
from play.actors import actor_in
from play.atonement import lift_points, too_soon_without
from play.backlash import backlash_in_words
from play.chronicle import TURNS, note_turn
from play.models import Fight, Move, Part, Question, Roll, State
from play.models.question import tell_the_gms
from play.models.state import restored
from play.moves.rounds import is_a_scenes_price, reverse_undone
from play.used_skills import tick_skills_rolled


@receiver(darkened)
def _ask_for_a_roll_to_fall(entry: Entry, gained: int, total: int, **_: object) -> None:
    if entry.kind in (Entry.Kind.PLAY, Entry.Kind.CALL):  # any other is the GM's own doing
        news = f"{entry.character} gained {gained} DSP, and has {total}: {entry.summary}."
        tell_the_gms(entry.character, news, unless=entry.actor)
    Question.objects.tempt(entry, gained, total)


class TableReferee:
    def undone(self, entries: Sequence[Entry]) -> None:
        darker = [entry for entry in entries if entry.amounts.get(Currency.DSP)]
        for character in dict.fromkeys(entry.character for entry in darker):
            character.questions.filter(cause__in=darker).withdraw(character.campaign)
            Question.objects.recount(character, [entry for entry in darker if entry.character == character])
        for reversal in Entry.objects.filter(undoes__in=[entry for entry in entries if entry.kind in TURNS]):
            note_turn(reversal)
        reverse_undone(moves := _moves_of(entries))
        if downtime := next((entry.event for entry in entries if entry.kind == Entry.Kind.DOWNTIME), None):
            _turn_back(downtime, moves)

    def caveats(self, entries: Sequence[Entry]) -> list[str]:
        moves, caveats = _moves_of(entries), list[str]()
        now = {
            character: State.of(character).condition for character in {move.character for move in moves} if character
        }
        for move in moves:
            assert move.character
            if is_a_scenes_price(move):
                caveats += (
                    "What that power did to its targets goes too, unless they have been hurt or healed since.",
                    "All that it cost comes back, and so do any Character Points that were spent on it or against it.",
                )
            reversal = Reversal(restored(move.before), restored(move.after), now[move.character])
            now[move.character] = reversal.condition
            caveats += [f"{move.character}: {caveat}" for caveat in reversal.caveats]
        return list(dict.fromkeys(caveats))

    def end_last_moves(self, campaign: Campaign) -> None:
        State.objects.filter(character__in=campaign.characters.party()).update(last_move=None)

    def time_passed(self, event: Event) -> None:
        Move.objects.filter(campaign=event.campaign, waiting=True).update(waiting=False, scene=None)
        Roll.objects.release(event.campaign)
        if event.kind == Event.Kind.ADVENTURE_ENDED:
            Fight.objects.running(event.campaign).delete()
            tick_skills_rolled(event)
        grants = event.entries.filter(kind=Entry.Kind.DOWNTIME) if event.kind == Event.Kind.DOWNTIME else ()
        granted = {entry.character_id: entry for entry in grants}
        states = State.objects.filter(character__campaign=event.campaign, character__status=Character.Status.ACTIVE)
        with batch.collect():
            for ship in event.campaign.ships.exclude(raw_condition={}):
                ship.change(ship.condition.after_a_break(event.days), None)
            for state in states.select_related("character__owner"):
                state.character.campaign = event.campaign
                state.follow(granted.get(state.pk), _rested(state.character, state.condition, event))
        atoning = self._atoning(event.campaign)
        if event.kind == Event.Kind.DOWNTIME:
            self._train(event, atoning)
        self._atone(event, atoning, event.day)

    def days_recounted(self, event: Event) -> None:
        """No time passes. But an atonement that ran through the adventure counts its days as they now stand."""
        with batch.collect():
            for state in State.objects.filter(character__campaign=event.campaign):
                state.follow(None, state.condition.redated(event.days))
        self._atone(event, self._atoning(event.campaign), event.day)

    def too_soon_without(self, downtime: Event, today: int, gone: Collection[Entry]) -> list[Entry]:
        return list(too_soon_without(downtime, today, gone))

    def lift_overdue(self, campaign: Campaign, by: User, only: Character | None = None) -> None:
        atoning = [character for character in self._atoning(campaign) if only in (None, character)]
        if atoning and (last_move := campaign.events.filter(days__gt=0).first()):
            self._atone(last_move, atoning, campaign.day, by)

    def _train(self, downtime: Event, atoning: list[Character]) -> None:
        """A ledger reads in order, so each atonement is written among the days of training, where it fell due."""

        def atone(character: Character, day: int) -> None:
            self._atone(downtime, [character] if character in atoning else [], day)

        move_queues(downtime.campaign, downtime.actor, None, atone)

    def _atoning(self, campaign: Campaign) -> list[Character]:
        """Those who may be: the ledger has the last word."""
        began = Entry.objects.filter(character__campaign=campaign, kind=Entry.Kind.BEGAN_ATONING).order_by()
        ever = balances_of(set(began.values_list("character", flat=True)))
        darkened = [pk for pk, balances in ever.items() if balances[Currency.DSP]]
        return list(campaign.characters.active().filter(~self.is_dead(), pk__in=darkened)) if darkened else []

    def _atone(self, event: Event, characters: list[Character], until: int, by: User | None = None) -> None:
        """It waits for the roll to fall, and catches up afterwards if they hold on."""
        for character in characters:
            if not self.may_yet_fall(character):
                lift_points(character, event, by or event.actor, until=until)

    def log(self, entry: Entry, label: str, outcome: str, by: User) -> None:
        character, campaign = entry.character, entry.character.campaign
        move = Move.objects.create(campaign=campaign, character=character, actor=by, summary=label, entry=entry)
        secret = character.kind != Character.Kind.PLAYER
        Roll.objects.note(campaign, character.name, label, [outcome], by=by, secret=secret, move=move)

    def may_yet_fall(self, *characters: Character) -> list[Character]:
        asked = Question.objects.filter(character__in=characters, kind=Question.Kind.FALL, closed=False)
        in_doubt = set(asked.exclude(cause__in=being_undone()).values_list("character", flat=True))
        return [character for character in characters if character.pk in in_doubt]

    def awaits_judgement(self, character: Character) -> bool:
        return Question.objects.open().filter(character=character).exclude(kind=Question.Kind.FALL).exists()

    def is_dead(self, character: str = "pk") -> Exists:
        return Exists(State.objects.filter(character=OuterRef(character), raw_condition__wound=Wound.KILLED.value))

    def has_died(self, character: Character) -> bool:
        return State.of(character).condition.wound is Wound.KILLED

    def has_a_fight(self, campaign: Campaign) -> bool:
        return Fight.objects.running(campaign).exists()

    def open_questions(self, campaign: Campaign) -> QuerySet[Question]:
        return Question.objects.open_in(campaign)

    def wounds(self, campaign: Campaign) -> dict[Character, Wound]:
        states = State.objects.filter(character__in=campaign.characters.party()).select_related("character")
        wounds = {state.character: state.condition.wound for state in states.order_by("character__name")}
        return {character: wound for character, wound in wounds.items() if wound}

    def rolls_under(self, spendings: Sequence[Entry]) -> dict[int, list[str]]:
        moves = list(Move.objects.filter(entry__in=spendings))
        wanted = Q(move__in=[move.adds_to_id or move.pk for move in moves])
        for move in moves:
            wanted |= Q(move__character=move.character_id, move__before__round=restored(move.after).round)
        rolls = list(Roll.objects.of_dice().filter(wanted, taken_back=False).select_related("move").order_by("id"))
        doubled = Part.objects.filter(
            character__in=[move.character_id for move in moves], before__has_key="force_points"
        )
        parts = list(doubled.filter(move__taken_back=False).exclude(skills=[]).order_by("id"))
        return {
            move.entry_id: [f"{roll.label} {roll.total}" for roll in rolls if roll.move and _served(move, roll.move)]
            + [
                skill
                for part in parts
                if (part.character_id, part.before["round"]) == (move.character_id, restored(move.after).round)
                for skill in part.skills
            ]
            for move in moves
            if move.entry_id
        }


def _moves_of(entries: Sequence[Entry]) -> list[Move]:
    """The latest first."""
    by_entry = {move.entry_id: move for move in Move.objects.filter(entry__in=entries).reverse()}
    for entry in entries:
        if move := by_entry.get(entry.pk):
            move.entry, move.character, move.campaign = entry, entry.character, entry.character.campaign
    return list(by_entry.values())


def _served(spending: Move, move: Move) -> bool:
    """Whether the Force Point that one move spent was at work in the other."""
    if spending.stake or spending.adds_to_id:  # it was a power's price
        return move.pk == (spending.adds_to_id or spending.pk)
    before, after = restored(move.before), restored(spending.after)
    return move.character_id == spending.character_id and before.on_force_point and before.round == after.round


def _rested(character: Character, was: Condition, event: Event) -> Condition:
    now = was.after_a_break(event.days)
    if event.kind != Event.Kind.DOWNTIME:
        now = replace(now, resting_since=now.resting_since + event.days)  # adventuring is no rest
        now = replace(now, active_days=now.active_days + event.days * (now.wound in CARE))
    if now.in_bacta_until is not None and now.in_bacta_until <= event.day:
        now = now.with_wound(Wound.UNHURT, event.day)
        character.tell(f"{character} is out of the bacta, healed.", routine=True)
    elif now.wound in CARE and event.days and not now.rest_left(event.day):
        character.tell(f"{character} has rested enough for a natural healing roll.")
    for active in was.powers:
        if active.hours and not now.active(active.power):
            awake = replace(active, in_trance=False)
            damage = actor_in(character, was.with_power(awake)).backlash(awake)
            now = now.with_backlash(damage)
            if warning := backlash_in_words(active.power, damage):
                character.tell(f"{character}: {warning}")
    return now


def _turn_back(downtime: Event, moves: Sequence[Move]) -> None:
    """It has been undone, so whatever began to count days after it began that much sooner."""
    last_day = Almanac(downtime.campaign).day(downtime.day, downtime.created_at) + downtime.days
    left_by_it = {
        move.character_id: restored(move.after) for move in moves if move.entry and move.entry.event_id == downtime.pk
    }
    for state in State.objects.filter(character__campaign=downtime.campaign_id):
        now = state.condition.without_downtime(downtime.days, last_day, left_by_it.get(state.pk, Condition()))
        if now != state.condition:
            state.follow(None, now)
