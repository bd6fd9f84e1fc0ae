"""The campaign's calendar as it counts today.

Undoing downtime, reopening an adventure or correcting the days that it took moves the calendar. Whatever was written
in between keeps the day that it bore.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Min, Q

from campaigns.models import Adventure, Campaign, Event
from characters.sheet.character import Character

RECOUNTS = (Event.Kind.ADVENTURE_CORRECTED, Event.Kind.ADVENTURE_REOPENED)
OF_ADVENTURES = (Event.Kind.ADVENTURE_STARTED, Event.Kind.ADVENTURE_ENDED, *RECOUNTS)


@dataclass(frozen=True)
class Span:
    adventure: Adventure
    first_day: int
    last_day: int


@dataclass(frozen=True)
class Shift:
    """What one correction does to the days that were written between two moments of real time."""

    since: datetime
    until: datetime
    days: int
    floor: int = 0  # the last day of a downtime that is gone, on which all its days fall together
    ending: int = 0  # the last day of a corrected adventure. The days within it stay, as far as it still reaches


def has_shifted_since(campaign: Campaign, moment: datetime) -> bool:
    """If not, whatever was written since then has the right day, and needs no almanac."""
    corrections = (*RECOUNTS, Event.Kind.UNDO)
    return campaign.events.filter(kind__in=corrections, created_at__gt=moment).exclude(days=0).exists()


class Almanac:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        # The last ending of each adventure that was corrected or reopened. Those that were called off share None.
        self._ends: dict[int | None, datetime] = {}
        # In the order of their making, since each was made on the calendar that those before it had left.
        self._shifts: list[Shift] = []
        events = self._corrections()
        undone = self._undone_downtime() if any(event.kind == Event.Kind.UNDO for event in events) else []
        last_days: dict[int | None, int] = {}
        for event in events:
            if event.kind == Event.Kind.ADVENTURE_ENDED:
                self._ends[event.adventure_id], last_days[event.adventure_id] = event.created_at, event.day
            elif event.kind in RECOUNTS:
                ended = self._ends.get(event.adventure_id, event.created_at)
                ending = self.day(last_days.get(event.adventure_id, 0), ended)
                self._shifts.append(Shift(ended, event.created_at, event.days, ending=ending))
            elif undone:
                granted, last_day = undone.pop(0)
                self._shifts.append(Shift(granted, event.created_at, event.days, self.day(last_day, granted)))

    def _corrections(self) -> list[Event]:
        """With the endings that they correct, oldest first."""
        events = self.campaign.events.order_by()
        found = list(events.filter(Q(kind__in=RECOUNTS) | Q(kind=Event.Kind.UNDO, days__lt=0)))
        if corrected := {event.adventure_id for event in found if event.kind in RECOUNTS}:
            theirs = Q(adventure__in=corrected) | (Q(adventure=None) if None in corrected else Q())
            found += events.filter(theirs, kind=Event.Kind.ADVENTURE_ENDED)
        return sorted(found, key=lambda event: event.pk)

    def _undone_downtime(self) -> list[tuple[datetime, int]]:
        """When each was granted, and its last day, in the order of their undoing."""
        grants = self.campaign.events.filter(kind=Event.Kind.DOWNTIME, entries__kind="downtime")
        undone = grants.annotate(undo=Min("entries__undone_by")).exclude(undo=None)
        return list(undone.order_by("undo").values_list("created_at", "day"))

    def day(self, as_written: int, written_at: datetime) -> int:
        day = as_written
        for shift in self._shifts:
            if shift.since <= written_at < shift.until:
                is_within = day < shift.ending
                day = min(day, shift.ending + shift.days) if is_within else max(day, shift.floor) + shift.days
        return day

    def day_on_ledger(self, character: Character, as_written: int, written_at: datetime) -> int:
        """What was written in another campaign got its day here when the character arrived."""
        return self.day(as_written, max(written_at, character.arrived_at or written_at))

    def latest_first(self, events: Iterable[Event]) -> list[Event]:
        """An atonement is written after the downtime in which it fell due."""
        return sorted(events, key=lambda event: (self.day(event.day, event.created_at), event.pk), reverse=True)

    @cached_property
    def adventures(self) -> list[Span]:
        written = self.campaign.events.order_by("id").values_list("adventure", "created_at")
        starts = dict(written.filter(kind=Event.Kind.ADVENTURE_STARTED))
        ends = dict(written.filter(kind=Event.Kind.ADVENTURE_ENDED))
        adventures = (each for each in self.campaign.adventures.all() if each.pk in starts)
        return [self._span(each, starts[each.pk], ends.get(each.pk)) for each in adventures]

    def _span(self, adventure: Adventure, started_at: datetime, ended_at: datetime | None) -> Span:
        last_day = self.day(adventure.ended_on, ended_at) if adventure.ended_on and ended_at else self.campaign.day
        return Span(adventure, self.day(adventure.started_on, started_at), last_day)

    def stands_for_its_adventure(self, event: Event) -> bool:
        """Whether this is its line in the chronicle: its start while it runs, and then its last ending."""
        if not (adventure := event.adventure):
            return False
        if adventure.is_running:
            return event.kind == Event.Kind.ADVENTURE_STARTED
        is_last = event.created_at == self._ends.get(adventure.pk, event.created_at)
        return event.kind == Event.Kind.ADVENTURE_ENDED and is_last
