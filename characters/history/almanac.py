"""The campaign's calendar as it counts today.

Undoing downtime, or correcting the days that an adventure took, moves the calendar. Whatever was written in between
keeps the day that it bore.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Min

from campaigns.models import Adventure, Campaign, Event


@dataclass(frozen=True)
class Span:
    adventure: Adventure
    first_day: int
    last_day: int
    ended_at: datetime | None  # in real time


class Almanac:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        events = list(
            campaign.events.exclude(adventure=None).only("kind", "adventure", "campaign", "days", "created_at")
        )
        self._starts, self._ends = (
            {event.adventure_id: event.created_at for event in events if event.kind == kind}
            for kind in (Event.Kind.ADVENTURE_STARTED, Event.Kind.ADVENTURE_ENDED)
        )
        self._recounts = [
            (self._ends.get(event.adventure_id, event.created_at), event.created_at, event.days)
            for event in events
            if event.kind == Event.Kind.ADVENTURE_CORRECTED
        ]
        downtime = campaign.events.filter(kind=Event.Kind.DOWNTIME)
        undone = downtime.annotate(undone_at=Min("entries__undone_by__created_at")).exclude(undone_at=None)
        self._taken_back = list(undone.order_by("-id").values_list("created_at", "undone_at", "day", "days"))

    def day(self, as_written: int, written_at: datetime) -> int:
        day = self._recounted(as_written, written_at)
        for granted, undone, last_day, days in self._taken_back:
            if granted <= written_at < undone:
                day = max(day, self._recounted(last_day, granted)) - days
        return day

    def _recounted(self, day: int, written_at: datetime) -> int:
        return day + sum(days for ended, corrected, days in self._recounts if ended <= written_at < corrected)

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
