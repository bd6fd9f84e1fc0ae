"""The campaign's calendar as it counts today.

Undoing downtime turns the calendar back, but whatever was written in between keeps the later day that it bore.
"""

from collections.abc import Iterator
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
        downtime = campaign.events.filter(kind=Event.Kind.DOWNTIME)
        undone = downtime.annotate(undone_at=Min("entries__undone_by__created_at")).exclude(undone_at=None)
        self._taken_back = list(undone.order_by("-id").values_list("created_at", "undone_at", "day", "days"))

    def day(self, as_written: int, written_at: datetime) -> int:
        day = as_written
        for granted, undone, last_day, days in self._taken_back:
            if granted <= written_at < undone:
                day = max(day, last_day) - days
        return day

    @cached_property
    def adventures(self) -> list[Span]:
        """One that is still running lasts until today."""
        starts, ends = self._times(Event.Kind.ADVENTURE_STARTED), self._times(Event.Kind.ADVENTURE_ENDED)
        spans = []
        for adventure, started_at in zip(self.campaign.adventures.all(), starts, strict=False):
            ended_at, last_day = next(ends, None), self.campaign.day
            if adventure.ended_on and ended_at:
                last_day = self.day(adventure.ended_on, ended_at)
            spans.append(Span(adventure, self.day(adventure.started_on, started_at), last_day, ended_at))
        return spans

    def _times(self, kind: Event.Kind) -> Iterator[datetime]:
        """Adventures run one at a time, so the nth of these is the nth adventure's."""
        return iter(self.campaign.events.filter(kind=kind).order_by("id").values_list("created_at", flat=True))
