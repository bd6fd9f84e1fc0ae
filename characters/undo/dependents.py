"""Finds what must be undone along with an entry, by replaying the ledgers as if the entry had never been.

It writes nothing, and reads only from that entry forward, for the characters concerned.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import Q, prefetch_related_objects
from django.db.models.lookups import In

from campaigns.models import Event
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.game import game_of
from characters.sheet.holdings import Currency, balances_of, stats_of
from characters.sheet.ledger import RESTATEMENTS, Entry, Line
from characters.training.models import Training
from d6.sheet import Sheet
from d6.stats import FALLEN

OUTCOMES = (Entry.Kind.GAIN, Entry.Kind.FAILED_ROLL, Entry.Kind.TEACHERS_DSP)
# Tied to a step, but able to go without it.
ASIDES = (Entry.Kind.TEACHERS_DSP, Entry.Kind.LAPSE, Entry.Kind.FORFEIT)
TAKEN_BY_REDEMPTION = (Currency.CP, Currency.FP)

Sums = Counter[Currency]
StatHistory = tuple[list[Entry], set[int], dict[int, Sheet]]


class Dependents:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.steps: set[Training] = set()
        """The steps that go whole."""
        self.rebates: dict[Entry, Sums] = {}
        """What to give back, or take, for an entry that stays but would have had other sums: see `_rebates`."""
        self.days_due: Counter[Entry] = Counter()
        """By rush: the days at hand that its step, which stays finished, now takes instead."""
        # An atonement falls due in a downtime, but is no part of what the GM granted.
        self.event = None if entry.kind == Entry.Kind.ATONEMENT else entry.event

        self._campaign = entry.character.campaign
        self._prerequisites = game_of(self._campaign).prerequisites(self._campaign)
        self._gone = set(self.event.entries.standing().exclude(kind=Entry.Kind.ATONEMENT)) if self.event else {entry}
        if entry.kind == Entry.Kind.GAIN and entry.training:  # it goes whole, so read from its first entry at once
            self._gone.update(entry.training.entries.standing().exclude(kind=Entry.Kind.LAPSE))
        self._lapsed_days_used: Counter[int] = Counter()
        self._since, self._concerned = entry.pk, set[int]()
        self._stat_histories: dict[tuple[frozenset[int], int], StatHistory] = {}
        self._read()
        if not self.event:
            self._begin_with(next(other for other in self._history if other == entry))
        finders = (self._consequences, self._overspent, self._built_on_it, self._atoned_too_soon, self._overdrawn)
        while self._read() or any(find() for find in finders):
            pass

        self.entries = [entry for entry in self._history if entry in self._gone]
        """All that goes, oldest first."""
        prefetch_related_objects(self.entries, "lines")
        self.entry = next((other for other in self.entries if other == entry), entry)
        self.characters = list(dict.fromkeys(entry.character for entry in self.entries))
        for change in (change for entry in self.entries for change in entry.changes if change.before):
            self._prerequisites.require_restorable(change.stat)

    def _read(self, since: int | None = None) -> bool:
        """Load the ledgers as far as what goes now reaches. Says whether that is further than before."""
        since = min(self._since if since is None else since, *(entry.pk for entry in self._gone))
        concerned = {entry.character_id for entry in self._gone}
        if (since, concerned) == (self._since, self._concerned):
            return False
        self._since, self._concerned = since, concerned
        standing = Entry.objects.standing()
        self._history = list(standing.filter(character__in=concerned, pk__gte=since))
        # A step may have begun before the entry, and its teacher has a ledger of their own.
        steps = {entry.training_id for entry in self._history if entry.training_id}
        others = list(standing.filter(Q(pk__lt=since) | ~Q(character__in=concerned), training__in=steps))
        by_id = {entry.pk: entry for entry in (*self._history, *others)}
        self._amounts = {entry: Sums() for entry in by_id.values()}
        for pk, currency, amount in Line.objects.filter(entry__in=by_id).values_list("entry", "currency", "amount"):
            self._amounts[by_id[pk]][Currency(currency)] = amount
        self._by_step: defaultdict[int | None, list[Entry]] = defaultdict(list)
        for entry in sorted(self._amounts, key=lambda entry: entry.pk):
            self._by_step[entry.training_id].append(entry)

        trainings = Training.objects.in_bulk(steps)
        cast = concerned | {pk for each in trainings.values() for pk in (each.character_id, each.teacher_id) if pk}
        characters = self._campaign.characters.select_related("owner").in_bulk(cast)
        for training in trainings.values():
            training.character = characters[training.character_id]
            if training.teacher_id:
                training.teacher = characters[training.teacher_id]
        for entry in self._history:
            entry.character, entry.training = characters[entry.character_id], trainings.get(entry.training_id)
        self._held: dict[int, Sums] = {pk: Counter(held) for pk, held in balances_of(concerned).items()}
        self._held_before = {pk: self._less(pk, self._history) for pk in concerned}
        return True

    def days_kept(self, training: Training) -> int:
        """Those that the step has had by the entries that stay."""
        kept = (e for e in self._by_step[training.pk] if e.kind == Entry.Kind.DAYS and e not in self._gone)
        return -sum(self._amounts[entry][Currency.DAYS] for entry in kept)

    def _less(self, character: int, entries: Iterable[Entry]) -> Sums:
        """A character's balances, without these entries."""
        held = self._held[character].copy()
        for entry in entries:
            if entry.character_id == character:
                held.subtract(self._amounts[entry])
        return held

    def _kept(self, character: int | None = None) -> Iterator[Entry]:
        return (e for e in self._history if e not in self._gone and character in (None, e.character_id))

    # Taking an entry

    def _begin_with(self, entry: Entry) -> None:
        training = entry.training
        if training and _is_cancellation(entry):
            self._gone.update(other for other in self._by_step[training.pk] if other.kind == Entry.Kind.LAPSE)
        elif training and entry.kind == Entry.Kind.DAYS and not training.paused:
            self._take_step(training)  # days that flowed in by themselves would only flow back
        else:
            self._take(entry)

    def _take(self, entry: Entry) -> None:
        self._gone.add(entry)
        self._read()
        if not entry.training or entry.kind in ASIDES:
            return
        if entry.kind == Entry.Kind.DAYS:
            self._unfinish(entry.training)
        elif entry.kind == Entry.Kind.RUSH and not self._was_refunded(entry, self._by_step[entry.training_id]):
            self._take_rush(entry, entry.training)
        else:
            self._take_step(entry.training)

    def _take_step(self, training: Training) -> None:
        self.steps.add(training)
        self._gone.update(entry for entry in self._by_step[training.pk] if entry.kind != Entry.Kind.LAPSE)

    def _unfinish(self, training: Training) -> None:
        """It stays paid for."""
        self._gone.update(entry for entry in self._by_step[training.pk] if entry.kind in OUTCOMES)

    def _take_rush(self, rush: Entry, training: Training) -> None:
        """A step stays finished if there have been enough days to spare since: it would have finished anyway."""
        student, days = rush.character_id, -self._amounts[rush][Currency.CP]
        lapses = (e for e in self._kept(student) if e.kind == Entry.Kind.LAPSE and e.pk > rush.pk)
        lapsed = -sum(self._amounts[lapse][Currency.DAYS] for lapse in lapses) - self._lapsed_days_used[student]
        promised = sum(due for other, due in self.days_due.items() if other.character_id == student)
        if training.is_open or lapsed + self._held[student][Currency.DAYS] - promised < days:
            self._unfinish(training)
        else:
            self._lapsed_days_used[student] += min(days, lapsed)
            self.days_due[rush] = days - min(days, lapsed)

    def _was_refunded(self, spending: Entry, among: Iterable[Entry]) -> bool:
        """By one of these entries. Then undoing it has nothing more to give back."""
        later = (entry for entry in among if entry.training_id == spending.training_id and entry.pk > spending.pk)
        return spending.kind in (Entry.Kind.PAYMENT, Entry.Kind.RUSH) and any(
            _is_full_refund(entry) and entry not in self._gone for entry in later
        )

    # What else must go. Each of these takes what it finds, and says whether it found anything.

    def _consequences(self) -> bool:
        """Such as the fall that a Dark Side Point brought, or the settling of a Force Point that was spent."""
        gone = {entry.pk for entry in self._gone}
        redeemed = {e.character_id: e.pk for e in self._gone if e.kind == Entry.Kind.REDEMPTION}
        for entry in self._kept():
            forfeit = entry.kind == Entry.Kind.FORFEIT and redeemed.get(entry.character_id, entry.pk) < entry.pk
            if entry.cause_id in gone or forfeit:
                self._take(entry)
                return True
        return False

    def _overspent(self) -> bool:
        """The first entry that used days which it would not have had. Days lapse, so later ones can't stand in."""
        days = {pk: held[Currency.DAYS] for pk, held in self._held_before.items()}
        for entry in self._kept():
            if amount := self._amounts[entry][Currency.DAYS]:
                days[entry.character_id] += amount
                if amount < 0 and days[entry.character_id] < 0:
                    self._take(entry)
                    return True
        return False

    def _built_on_it(self) -> bool:
        """The entries that rested on a stat, their own or a teacher's, which they would no longer have found."""
        changed = {entry.character_id for entry in self._gone if entry.raw_changes}
        if not changed:
            return False
        if (key := (frozenset(changed), self._since)) not in self._stat_histories:
            self._stat_histories[key] = self._stat_history(changed)
        entries, affected, before = self._stat_histories[key]
        was, would_be, found = dict(before), dict(before), False
        for entry in entries:
            pk, changes = entry.character_id, entry.changes
            if entry not in self._gone and entry.pk in affected:
                moved = any(would_be[pk][change.stat] != change.before for change in changes)
                if moved or self._prerequisites.are_lost(entry, was, would_be):
                    self._take(entry)
                    found = True
            values = {change.stat: change.after for change in changes}
            was[pk] = was[pk].with_values(values)
            if entry not in self._gone:
                would_be[pk] = would_be[pk].with_values(values)
        return found

    def _stat_history(self, changed: set[int]) -> StatHistory:
        """The changes to these sheets and to those linked by a lesson; which may be affected; the sheets before."""
        written = Entry.objects.standing().filter(character__campaign=self._campaign, pk__gte=self._since)
        written, teacher = written.exclude(raw_changes=[]), self._prerequisites.teacher
        affected = written.filter(Q(character__in=changed) | Q(In(teacher, changed)))
        ids, involved = set(), set()
        for entry_id, student_id, teacher_id in affected.values_list("pk", "character", teacher):
            ids.add(entry_id)
            involved |= {student_id, teacher_id or student_id}
        entries = [entry for entry in self._history if entry.raw_changes and entry.character_id in involved]
        entries += written.filter(character__in=involved - self._concerned).select_related("training")
        entries.sort(key=lambda entry: entry.pk)

        stats = {pk: dict(stats) for pk, stats in stats_of(involved).items()}
        for entry in reversed(entries):
            stats[entry.character_id].update((change.stat, change.before) for change in entry.changes)
        named = Character.objects.filter(pk__in=involved).values_list("pk", "name", "species")
        sheets = {pk: Sheet(name, species=species).with_values(stats[pk]) for pk, name, species in named}
        return entries, ids, sheets

    def _atoned_too_soon(self) -> bool:
        if not self.event or self.event.kind != Event.Kind.DOWNTIME:
            return False
        found = referee.appointed().too_soon_without(self.event, self._campaign.day, self._gone)
        self._gone.update(found)
        return bool(found)

    def _overdrawn(self) -> bool:
        """A spending goes only while its balance would end below zero: it may rest on a later award instead."""
        self.rebates = {entry: sums for pk in self._concerned for entry, sums in self._rebates(pk).items()}
        for pk in sorted(self._concerned):
            for currency, kept in self._shortfalls(pk):
                spending = self._first_unaffordable(pk, currency, kept) if self._since else self._latest(currency, kept)
                if not spending:
                    return self._read(since=0)  # it was bought earlier, and has rested on this since another undo
                self._take(spending)
                return True
        return False

    def _in_order(self, character: int) -> list[Entry]:
        """A ledger with each earlier undo's rebate straight after the entry that it put right."""
        entries = (entry for entry in self._history if entry.character_id == character)
        return sorted(entries, key=lambda entry: (entry.is_rebate and entry.cause_id) or entry.pk)

    def _shortfalls(self, character: int) -> Iterator[tuple[Currency, list[Entry]]]:
        """Each balance that would be below zero, and the entries that stay up to there.

        That is at the ledger's end, or at a redemption: no award after it can pay for a spending before it.
        """
        held, kept = self._held_before[character].copy(), list[Entry]()
        for entry in (entry for entry in self._in_order(character) if entry not in self._gone):
            if entry.kind == Entry.Kind.REDEMPTION:
                yield from ((currency, kept) for currency in TAKEN_BY_REDEMPTION if held[currency] < 0)
            kept.append(entry)
            held.update(self._amounts[entry])
            held.update(self.rebates.get(entry, {}))
        yield from ((currency, kept) for currency in Currency if held[currency] < 0)

    def _first_unaffordable(self, character: int, currency: Currency, kept: list[Entry]) -> Entry | None:
        """The first spending that would have been refused. What came later and was covered stays."""
        held, never_paid = self._held_before[character][currency], Counter[int | None]()
        for entry in kept:
            amount = self._amounts[entry][currency] + self.rebates.get(entry, Counter())[currency]
            if _is_full_refund(entry):
                amount -= never_paid.pop(entry.training_id, 0)
            if amount >= 0 or held + amount >= 0 or entry.kind == Entry.Kind.REDEMPTION:
                held += amount
            elif self._was_refunded(entry, kept):
                never_paid[entry.training_id] -= amount
            else:
                return entry
        return None

    def _latest(self, currency: Currency, kept: list[Entry]) -> Entry | None:
        spendings = [entry for entry in kept if self._amounts[entry][currency] < 0]
        return next((entry for entry in reversed(spendings) if not self._was_refunded(entry, kept)), None)

    def _rebates(self, character: int) -> dict[Entry, Sums]:
        """An award repays whatever is owed, and a redemption takes whatever is held. That may now be another sum."""
        kept, rebates = list(self._kept(character)), dict(self._pay_of_the_fallen(character))

        def taken(entry: Entry, currency: Currency) -> int:
            earlier = (other for other in kept if other.cause_id == entry.pk and other.is_rebate)
            return -sum(self._amounts[each][currency] for each in (entry, *earlier))

        overpaid = -self._less(character, self._gone)[Currency.OWED]
        for award in (entry for entry in reversed(kept) if entry.kind == Entry.Kind.AWARD):
            if overpaid > 0 and (points := min(overpaid, taken(award, Currency.OWED))):
                rebates[award] = Counter({Currency.CP: points, Currency.OWED: points})
                overpaid -= points

        never_held: Sums = Counter()
        for entry in self._in_order(character):
            if entry in self._gone:
                never_held.update(self._amounts[entry])
            elif entry in rebates:
                never_held.subtract(rebates[entry])
            elif entry.kind == Entry.Kind.REDEMPTION:
                rebate = Counter({each: min(never_held[each], taken(entry, each)) for each in TAKEN_BY_REDEMPTION})
                rebate[Currency.DSP] = never_held[Currency.DSP]  # it leaves the same number, from more or from fewer
                never_held.subtract(rebate)
                rebates |= {entry: rebate} if any(rebate.values()) else {}
        return rebates

    def _pay_of_the_fallen(self, character: int) -> Iterator[tuple[Entry, Sums]]:
        """They get a CP for each Dark Side Point, which may now have come with no fall, or with no redemption."""
        change = 0  # for each point
        for entry in (entry for entry in self._history if entry.character_id == character):
            points = self._amounts[entry][Currency.DSP]
            if change and points > 0 and entry not in self._gone and entry.kind not in RESTATEMENTS:
                yield entry, Counter({Currency.CP: change * points})
            for kind, name, before, after in entry.raw_changes:
                if (kind, name) == FALLEN:
                    change = change + before - after if entry in self._gone else 0


def _is_full_refund(entry: Entry) -> bool:
    """A failed roll gives back all that was paid for a lightsaber, and only half for an attribute."""
    if entry.kind == Entry.Kind.FAILED_ROLL:
        return bool(entry.training and entry.training.is_on_a_lightsaber)
    return entry.kind == Entry.Kind.REFUND


def _is_cancellation(entry: Entry) -> bool:
    """The refund that cancelled a step. Undoing it brings the step back, with the days that were held for it."""
    if entry.kind != Entry.Kind.REFUND or not entry.training or entry.training.state != Training.State.CANCELLED:
        return False
    last = entry.training.entries.filter(kind__in=[Entry.Kind.PAYMENT, Entry.Kind.REFUND]).last()
    return last == entry and entry.amounts.get(Currency.CP, 0) == entry.training.character_points
