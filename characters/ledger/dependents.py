"""Finds what must be undone along with an entry, by replaying the campaign as if the entry had never been."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from campaigns.refusal import Refusal
from characters.game import game_of
from characters.models import Currency, Entry, Training
from d6.sheet import Sheet

OUTCOMES = (Entry.Kind.GAIN, Entry.Kind.FAILED_ROLL, Entry.Kind.TEACHERS_DSP)
# Tied to a step, but able to go without it.
ASIDES = (Entry.Kind.TEACHERS_DSP, Entry.Kind.LAPSE)


class Dependents:
    """`entries` is all that goes, oldest first. `steps` are the trainings that go whole, and so may an `event`."""

    def __init__(self, entry: Entry) -> None:
        campaign = entry.character.campaign
        self._footing = game_of(campaign).footing(campaign)
        self._characters = campaign.characters.in_bulk()
        standing = Entry.objects.standing().filter(character__campaign=campaign)
        self._history = list(standing.select_related("training").prefetch_related("lines"))
        self._gone: set[Entry] = set()
        self.steps: set[Training] = set()

        # An atonement falls due in a downtime, but is no part of what the GM granted.
        self.event = None if entry.kind == Entry.Kind.ATONEMENT else entry.event
        if self.event:
            self._gone.update(other for other in self._history if other.event_id == entry.event_id)
        elif _is_cancellation(entry):
            lapses = (other for other in self._history if other.kind == Entry.Kind.LAPSE)
            self._gone.update([entry], (lapse for lapse in lapses if lapse.training_id == entry.training_id))
        else:
            # Days that flowed in by themselves would only flow back, so they go with their step.
            logged_by_hand = entry.kind == Entry.Kind.DAYS and entry.training and entry.training.paused
            self._take(entry, whole=not logged_by_hand)
        while dependent := self._consequence() or self._overspent_days() or self._lost_footing() or self._overdrawn():
            self._take(dependent, whole=dependent.kind != Entry.Kind.DAYS)
        self.entries = [entry for entry in self._history if entry in self._gone]
        for change in (change for entry in self.entries for change in entry.changes if change.before):
            self._footing.require_restorable(change.stat)

    def _take(self, entry: Entry, *, whole: bool = True) -> None:
        self._gone.add(entry)
        if not entry.training or entry.kind in ASIDES:
            return
        of_the_step = self._entries_of(entry.training)
        if whole:
            self.steps.add(entry.training)
            self._gone.update(of_the_step)
        else:
            # Only these days are taken back. The step stays paid for, and is unfinished again.
            self._gone.update(other for other in of_the_step if other.kind in OUTCOMES)

    def _entries_of(self, training: Training) -> list[Entry]:
        return [e for e in self._history if e.training_id == training.pk and e.kind != Entry.Kind.LAPSE]

    def _kept(self) -> Iterator[Entry]:
        return (entry for entry in self._history if entry not in self._gone)

    def _consequence(self) -> Entry | None:
        """Such as the fall that a Dark Side Point brought, or the settling of a Force Point that was spent."""
        gone = {entry.pk for entry in self._gone}
        return next((entry for entry in self._kept() if entry.cause_id in gone), None)

    def _lost_footing(self) -> Entry | None:
        """The first entry that built on a stat which it would no longer have found."""
        was = {pk: Sheet(character.name, species=character.species) for pk, character in self._characters.items()}
        would_be = dict(was)
        for entry in self._history:
            pk, changes = entry.character_id, entry.changes
            values = {change.stat: change.after for change in changes}
            if entry not in self._gone:
                if any(would_be[pk][change.stat] != change.before for change in changes):
                    return entry
                if self._footing.is_lost(entry, was, would_be):
                    return entry
            if changes:
                was[pk] = was[pk].with_values(values)
                if entry not in self._gone:
                    would_be[pk] = would_be[pk].with_values(values)
        return None

    def _overspent_days(self) -> Entry | None:
        """The first entry that used days which it would not have had. Days lapse, so later ones can't stand in."""
        days: Counter[int] = Counter()
        for entry in self._kept():
            days[entry.character_id] += entry.amounts.get(Currency.DAYS, 0)
            if days[entry.character_id] < 0:
                return entry
        return None

    def _overdrawn(self) -> Entry | None:
        """The latest spending of a balance that would end below zero."""
        balances: defaultdict[int, Counter[Currency]] = defaultdict(Counter)
        for entry in self._kept():
            balances[entry.character_id].update(entry.amounts)
        if any(balance[Currency.OWED] < 0 for balance in balances.values()):
            raise Refusal("What was owed has come out of an award already. Adjust the ledger to give the CP back.")
        for entry in reversed(list(self._kept())):
            for currency, amount in entry.amounts.items():
                if amount < 0 and balances[entry.character_id][currency] < 0 and self._frees(entry, currency):
                    return entry
        return None

    def _frees(self, entry: Entry, currency: Currency) -> bool:
        """A step that was refunded has nothing more to give back."""
        together = self._entries_of(entry.training) if entry.training else [entry]
        return sum(other.amounts.get(currency, 0) for other in together if other not in self._gone) < 0


def _is_cancellation(entry: Entry) -> bool:
    """The refund that cancelled a step. Undoing it brings the step back, with the days that were held for it."""
    if entry.kind != Entry.Kind.REFUND or not entry.training or entry.training.state != Training.State.CANCELLED:
        return False
    last = entry.training.entries.filter(kind__in=[Entry.Kind.PAYMENT, Entry.Kind.REFUND]).last()
    return last == entry and entry.amounts.get(Currency.CP, 0) == entry.training.character_points
