"""Undo appends the opposite of an entry and of all that depends on it, together or not at all."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile

from django.db.models import Min, prefetch_related_objects

from campaigns import batch
from campaigns.models import Event, User
from campaigns.refusal import Code, Refusal
from characters.gear.models import Armor, Gear, Item, Weapon
from characters.rules.lore import lore
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.game import game_of
from characters.sheet.holdings import Currency, stats_of
from characters.sheet.ledger import ENDS_A_LESSON, Change, Entry, Line, ledger_ends
from characters.training.models import Queue, Training
from characters.training.step import release_held_days, renumber
from characters.undo.dependents import Dependents
from d6.stats import Kind, Stat
from d6.words import counted, listed

UNDONE_WHOLE = (Event.Kind.AWARD, Event.Kind.DOWNTIME)
MOST_NAMED = 8


@dataclass(frozen=True)
class Shift:
    character: Character
    currency: Currency
    before: int
    after: int


@dataclass(frozen=True)
class Preview:
    undone: list[Entry]
    shifts: list[Shift]  # each balance that ends up elsewhere
    changes: dict[Character, list[Change]]  # and each rating or power, for everyone whom it touches
    gear: list[Gear]  # that was bought or built, and goes
    afterwards: list[str]  # what the queues then do by themselves
    caveats: list[str]  # what it did at the table that can't be put back exactly

    @property
    def spent_awards(self) -> dict[Entry, int]:
        """Each award that takes something bought with it, and its CP. One that is being paid back is left out."""
        awards = [entry for entry in self.undone if entry.kind == Entry.Kind.AWARD]
        spenders = {e.character_id for e in self.undone if e not in awards and e.amounts.get(Currency.CP, 0) < 0}
        in_debt = {e.character_id for e in self.undone if e not in awards and e.amounts.get(Currency.OWED, 0) > 0}
        spent = (award for award in awards if award.character_id in spenders - in_debt)
        return {award: points for award in spent if (points := award.points_awarded)}


def preview(entry: Entry, *, by: User) -> Preview:
    """Make the undo in a batch that is never saved. So it needs no lock, and shows what the real one will do."""
    campaign = entry.character.campaign
    campaign.require_gm(by)
    _require_undoable(entry)
    with batch.collect(dry_run=True):
        dependents = Dependents(entry)
        ids = [character.pk for character in dependents.characters]
        stats_of(ids)
        _unwind(dependents, by, "")
        game_of(campaign).settle(campaign, by, ids)
        written, lines = batch.waiting(Entry), batch.waiting(Line)
    following = dropwhile(lambda new: not new.undoes_id, written)
    afterwards = [f"{new.character}: {new}" for new in following if not new.undoes_id]
    changes = {character: list[Change]() for character in dependents.characters} | _net_changes(written)
    order = {character: n for n, character in enumerate(changes)}
    shifts = sorted(_net_shifts(lines), key=lambda shift: order[shift.character])
    prefetch_related_objects(dependents.entries, "actor", "adventure", "undone_by")
    entries = dependents.entries
    bought = [each for each in entries if each.kind in (Entry.Kind.CREDITS, Entry.Kind.GAIN)]
    gear: list[Gear] = [piece for kind in (Weapon, Armor, Item) for piece in kind.objects.filter(purchase__in=bought)]
    return Preview(entries, shifts, changes, gear, afterwards, referee.appointed().caveats(entries))


def _net_shifts(lines: list[Line]) -> list[Shift]:
    before: dict[tuple[Character, Currency], int] = {}
    after = {}
    for line in sorted(lines, key=lambda line: Currency.values.index(line.currency)):
        key = line.entry.character, Currency(line.currency)
        before.setdefault(key, line.balance - line.amount)
        after[key] = line.balance
    return [Shift(*key, was, after[key]) for key, was in before.items() if was != after[key]]


def _net_changes(entries: list[Entry]) -> dict[Character, list[Change]]:
    net: dict[Character, dict[Stat, Change]] = {entry.character: {} for entry in entries}
    for entry in entries:
        its = net[entry.character]
        for change in entry.changes:
            its[change.stat] = its.get(change.stat, change)._replace(after=change.after)
    return {who: [change for change in its.values() if change.before != change.after] for who, its in net.items()}


def undo(entry: Entry, *, by: User, reason: str = "", expected: set[int] | None = None) -> list[Entry]:
    """Reverse an entry and all that depends on it. `expected` is what the GM was shown. Returns them, oldest first."""
    campaign = entry.character.campaign
    with entry.character.locked(by) as member:
        member.require_gm()
        _require_undoable(entry)
        with batch.collect():
            dependents = Dependents(entry)
            entries = dependents.entries
            if expected not in (None, {other.pk for other in entries}):
                text = "More has happened since you opened this page. Look the list over, and undo again."
                raise Refusal(text, code=Code.STALE)
            if (event := dependents.event) and event.kind in UNDONE_WHOLE:
                campaign.chronicle(Event.Kind.UNDO, f"Undone: {event} {reason}".strip(), by=by, days=-event.days)
                if event.days:
                    campaign.write.changed_for_all()
            _unwind(dependents, by, reason)
            for character in dependents.characters:
                theirs = [other for other in entries if other.character == character]
                character.tell(f"{_news(entry, theirs)} {reason}".strip(), unless=by)
        referee.appointed().undone(entries)
        secrets = lore(campaign).unfound
        for step in {other.training for other in entries if other.training and other.training.power in secrets}:
            step.hide_again(step.power)
        return entries


def _news(undone: Entry, theirs: list[Entry]) -> str:
    """Names all that one character loses: each step once, and each other entry."""
    first = next((e for e in theirs if e == undone or (e.event_id and e.event_id == undone.event_id)), theirs[0])
    others = [e for e in theirs if e != first and e.kind != Entry.Kind.LAPSE and not e.is_rebate]
    lost = []
    for entry in others:
        step = entry.training
        if not step or entry.kind == Entry.Kind.TEACHERS_DSP:
            lost.append(f"“{entry}”")
        elif step.state == Training.State.UNDONE:
            lost.append(f"{step} ({step.character_points} CP refunded)" if step.character_points else str(step))
        elif entry.kind in (Entry.Kind.RUSH, Entry.Kind.DAYS):
            lost.append(f"{'the rush' if entry.kind == Entry.Kind.RUSH else 'days'} of {step}")
    if len(lost := list(dict.fromkeys(lost))) > MOST_NAMED:
        lost[MOST_NAMED - 1 :] = [counted(len(lost) - MOST_NAMED + 1, "more thing")]
    went = f" With it went {listed(lost)}." if lost else ""
    return f"The GM undid “{first}” on {first.character}'s ledger.{went}"


def handles_for_undoing(events: list[Event]) -> dict[int, int]:
    """By event, an entry whose undo takes the whole award or downtime with it."""
    whole = [event for event in events if event.kind in UNDONE_WHOLE]
    granted = Entry.objects.standing().filter(event__in=whole).exclude(kind=Entry.Kind.ATONEMENT)
    return dict(granted.order_by().values_list("event").annotate(Min("pk")))


def take_back(entry: Entry, *, by: User) -> None:
    """Undo a slip on which nothing has been built. The caller holds the campaign's lock, and has checked the actor."""
    reason = "Taken back at the table."
    with batch.collect():
        if ledger_ends([entry.character_id])[entry.character_id].sequence == entry.sequence:
            entry.reverse(by, reason)  # nothing can rest on a ledger's last entry
        else:
            _require_undoable(entry)
            if (dependents := Dependents(entry)).entries != [entry]:
                text = "Something else on the ledger has followed from that. Ask the GM to undo it."
                raise Refusal(text, code=Code.NEEDS_GM)
            _unwind(dependents, by, reason)
    referee.appointed().undone([entry])


def _unwind(dependents: Dependents, by: User, reason: str) -> None:
    """It writes only to the batch that is open, so that a preview can run it too."""
    entry, entries = dependents.entry, dependents.entries
    ledger_ends([character.pk for character in dependents.characters])
    # What comes back does so first, and what is taken last, so that no balance dips below zero on the way.
    for cause, amounts in dependents.rebates.items():
        _rebate(cause, +amounts, by, reason)
    for original in _in_safe_order(entries):
        original.reverse(by, reason)
    for cause, amounts in dependents.rebates.items():
        _rebate(cause, Counter({currency: n for currency, n in amounts.items() if n < 0}), by, reason)
    _require_known_powers(entries)
    _rewind_steps(dependents, by)
    if entry.amounts.get(Currency.DAYS, 0) > 0 and entry.adventure != entry.character.campaign.latest_adventure():
        _keep_old_days_apart(entries, by)


def _rebate(cause: Entry, amounts: Counter[Currency], by: User, reason: str) -> None:
    if amounts:
        took = cause.kind in (Entry.Kind.AWARD, Entry.Kind.REDEMPTION)
        gain, loss = ("taken less", "taken more") if took else ("given more", "given less")
        summary = f"#{cause.sequence} would have {gain if +amounts else loss}: {cause}"
        Entry.objects.record(
            cause.character, Entry.Kind.CORRECTION, summary, by=by, amounts=amounts, reason=reason, cause=cause
        )


def _in_safe_order(entries: list[Entry]) -> Iterator[Entry]:
    """Spendings first and then the latest, so that no balance dips below zero on the way.

    One whose gain is spent waits for an older one to give that back, unless it changes stats, which go in order.
    """
    waiting = sorted(entries, key=lambda entry: (not _only_spends(entry), -entry.pk))
    while waiting:
        entry = next((each for each in waiting if each.changes or _is_still_held(each)), waiting[0])
        waiting.remove(entry)
        yield entry


def _is_still_held(entry: Entry) -> bool:
    if _only_spends(entry):
        return True
    held = entry.character.balances()
    return all(amount <= held[currency] for currency, amount in entry.amounts.items())


def _require_undoable(entry: Entry) -> None:
    if entry.kind == Entry.Kind.OPENING:
        raise Refusal("The opening sheet can't be undone. Correct the sheet instead.", code=Code.INVALID)
    if entry.kind == Entry.Kind.UNDO or entry.is_rebate:
        raise Refusal("An undo can't be undone. Do the thing again, or adjust the ledger.", code=Code.INVALID)
    if Entry.objects.filter(undoes=entry).exists():
        raise Refusal("That has been undone already.", code=Code.ALREADY_DONE)


def _require_known_powers(undone: list[Entry]) -> None:
    """A power may be renamed or deleted while only the ledgers of the GM's characters name it."""
    for entry in undone:
        for stat, before, _ in entry.changes:
            is_back = before and stat.kind in (Kind.POWER, Kind.PICKS) and entry.character.sheet()[stat]
            if is_back and stat.name not in lore(entry.character.campaign).amended.powers:
                text = f"That would bring back {stat.name}, which has been renamed or deleted."
                raise Refusal(text, f"Correct {entry.character}'s sheet instead.", code=Code.UNKNOWN_NAME)


def _only_spends(entry: Entry) -> bool:
    return not entry.changes and all(amount < 0 for amount in entry.amounts.values())


def _rewind_steps(dependents: Dependents, by: User) -> None:
    """Put the trainings back as their remaining entries have them."""
    added: Counter[Training] = Counter()
    reopened = {entry.training for entry in dependents.entries if entry.kind in ENDS_A_LESSON} - {*dependents.steps}
    for entry in reversed(dependents.entries):
        if not (training := entry.training):
            continue
        if training in reopened and entry.kind in (Entry.Kind.DAYS, *ENDS_A_LESSON):
            # It lost its days, not its place: it is ahead of all that began after it.
            renumber([training, *(step for step in Queue(training.character).steps if step != training)])
        if entry.kind == Entry.Kind.GAIN:
            training.add_to_damage(-1)
        if training in dependents.steps:
            training.state, training.finished_in = Training.State.UNDONE, None
            training.days_done = training.held_days = 0
        elif entry.kind == Entry.Kind.DAYS:
            # Counted afresh: a step that became shorter has had more days than it shows.
            training.days_done = min(training.days, dependents.days_kept(training) + added[training])
        elif entry.kind == Entry.Kind.RUSH:
            points = -entry.amounts[Currency.CP]
            training.rush, training.character_points = training.rush - points, training.character_points - points
            training.days += dependents.days_due.get(entry, points)
            if days := dependents.days_due[entry]:
                training.spend_days(days, by)
                added[training] += days
        elif entry.kind in ENDS_A_LESSON:
            training.state, training.finished_in = Training.State.APPROVED, None
        elif entry.kind == Entry.Kind.REFUND:
            training.state = Training.State.APPROVED
            lapses = (each for each in dependents.entries if each.kind == Entry.Kind.LAPSE)
            training.held_days = -sum(each.amounts[Currency.DAYS] for each in lapses if each.training == training)
        training.store()


def _keep_old_days_apart(undone: list[Entry], by: User) -> None:
    """Entries are reversed whole, so more days may have come back than the grant took away, or fewer."""
    for character in dict.fromkeys(entry.character for entry in undone):
        entries = [entry for entry in undone if entry.character == character]
        returned = -sum(entry.amounts.get(Currency.DAYS, 0) for entry in entries)
        if returned < 0:
            release_held_days(Queue(character).steps, -returned)
        else:
            _return_to_their_use(character, entries, returned, by)


def _return_to_their_use(character: Character, entries: list[Entry], days: int, by: User) -> None:
    """They go back to the steps that they were spent on, and the rest lapse as they did before.

    Those of a step that is undone whole are free again, as they always are. They may well be today's.
    """
    for entry in entries:
        if entry.kind == Entry.Kind.DAYS and (training := entry.training):
            its_own = min(days, -entry.amounts[Currency.DAYS])
            if training.is_open:
                training.held_days += its_own
                training.store()
            if training.is_open or training.state == Training.State.UNDONE:
                days -= its_own
    if days:
        summary = f"{counted(days, 'day')} from before the last adventure lapsed again"
        # Under the start that they first lapsed at, so that they return if that adventure is called off.
        starts = character.campaign.events.filter(kind=Event.Kind.ADVENTURE_STARTED).exclude(adventure=None)
        start = starts.filter(created_at__gt=entries[0].created_at).order_by("id").first()
        Entry.objects.record(character, Entry.Kind.LAPSE, summary, by=by, amounts={Currency.DAYS: -days}, event=start)
