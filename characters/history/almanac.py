"""The campaign's calendar as it counts today.

Undoing downtime, or correcting the days that an adventure took, moves the calendar. Whatever was written in between
keeps the day that it bore.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Min, Q

from campaigns.models import Adventure, Campaign, Event


@dataclass(frozen=True)
class Span:
    adventure: Adventure
    first_day: int
    last_day: int
    ended_at: datetime | None  # in real time


@dataclass(frozen=True)
class Shift:
    """What one correction does to the days that were written between two moments of real time."""

    since: datetime
    until: datetime
    days: int
    floor: int = 0  # the last day of a downtime that is gone, on which all its days fall together


class Almanac:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        marks = campaign.events.filter(~Q(adventure=None) | Q(kind=Event.Kind.UNDO, days__lt=0)).order_by("id")
        events = list(marks.only("kind", "adventure", "campaign", "days", "created_at"))
        self._starts, self._ends = (
            {event.adventure_id: event.created_at for event in events if event.kind == kind}
            for kind in (Event.Kind.ADVENTURE_STARTED, Event.Kind.ADVENTURE_ENDED)
        )
        # In the order of their making, since each was made on the calendar that those before it had left.
        self._shifts: list[Shift] = []
        undone = self._undone_downtime()
        for event in events:
            if event.kind == Event.Kind.ADVENTURE_CORRECTED:
                ended = self._ends.get(event.adventure_id, event.created_at)
                self._shifts.append(Shift(ended, event.created_at, event.days))
            elif event.kind == Event.Kind.UNDO and undone:
                granted, last_day = undone.pop(0)
                self._shifts.append(Shift(granted, event.created_at, event.days, self.day(last_day, granted)))

    def _undone_downtime(self) -> list[tuple[datetime, int]]:
        """When each was granted, and its last day, in the order of their undoing."""
        grants = self.campaign.events.filter(kind=Event.Kind.DOWNTIME, entries__kind="downtime")
        undone = grants.annotate(undo=Min("entries__undone_by")).exclude(undo=None)
        return list(undone.order_by("undo").values_list("created_at", "day"))

    def day(self, as_written: int, written_at: datetime) -> int:
        day = as_written
        for shift in self._shifts:
            if shift.since <= written_at < shift.until:
                day = max(day, shift.floor) + shift.days
        return day

    @cached_property
    def adventures(self) -> list[Span]:
        return [
            Span(
                each, self.day(each.started_on, self._starts[each.pk]), self.last_day_of(each), self._ends.get(each.pk)
            )
            for each in self.campaign.adventures.filter(pk__in=self._starts)
        ]

    def last_day_of(self, adventure: Adventure) -> int:
        """One that is still running lasts until today."""
        ended_at = self._ends.get(adventure.pk)
        return self.day(adventure.ended_on, ended_at) if adventure.ended_on and ended_at else self.campaign.day
