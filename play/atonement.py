"""Atonement is read off the ledger, so that no undo and no correction of the calendar can leave it wrong."""

from collections.abc import Iterator
from itertools import accumulate
from operator import sub

from django.db.models import Q, QuerySet, Sum

from campaigns import batch
from campaigns.models import Event
from characters.history.almanac import Almanac
from characters.models import Character, Currency, Entry
from d6.stats import FALLEN
from d6.words import counted
from play.chronicle import note_turn

TURNING_POINTS = (Entry.Kind.BEGAN_ATONING, Entry.Kind.STOPPED_ATONING)


def began_atoning(character: Character) -> Entry | None:
    """The entry that began it, unless they have stopped, fallen, been redeemed or lost their last point since."""
    entries = character.entries.standing().filter(elsewhere="")
    last = entries.filter(Q(kind__in=TURNING_POINTS) | Q(raw_changes__contains=[[*FALLEN]])).last()
    return last if last and last.kind == Entry.Kind.BEGAN_ATONING and not _reached_zero(character, last) else None


def _history(character: Character) -> QuerySet[Entry]:
    """Without an undo's rebates, which put right a redemption from before the atonement began."""
    entries: QuerySet[Entry] = character.entries.standing()
    return entries.exclude(kind=Entry.Kind.CORRECTION, cause__isnull=False)


def _reached_zero(character: Character, began: Entry) -> bool:
    """Counted back from today, since the balances on the lines include what has been undone."""
    since = _history(character).filter(sequence__gt=began.sequence, lines__currency=Currency.DSP)
    changes = since.reverse().values_list("lines__amount", flat=True)
    return min(accumulate(changes, sub, initial=character.balances()[Currency.DSP])) <= 0


def next_atonement(character: Character) -> int | None:
    """The day on which the next point goes, for someone who is atoning."""
    began = began_atoning(character)
    return _due(began, character) if began else None


def lift_points(character: Character, event: Event, *, until: int) -> None:
    """Take off each point that is due by day `until`, dated the day it fell due. Hold the campaign's lock."""
    batch.flush()  # this reads the ledger as it goes
    began, days = began_atoning(character), event.campaign.rules.atonement_days
    while began and character.balances()[Currency.DSP] and (due := _due(began, character)) <= until:
        entry = Entry.objects.record(
            character,
            Entry.Kind.ATONEMENT,
            f"Atoned for {counted(days, 'day')}",
            by=event.actor,
            amounts={Currency.DSP: -1},
            event=event,
            cause=began,
            days_ago=event.day - due,
            days_atoned=days,
        )
        batch.flush()
        note_turn(entry)
        which = "a Dark Side Point" if character.balances()[Currency.DSP] else "the last Dark Side Point, and is done"
        character.tell(f"{character} has atoned for {which}.", routine=True)


def too_soon_without(downtime: Event, today: int) -> Iterator[Entry]:
    """The points that went after this downtime, and would not have been due yet without its days."""
    campaign, granted = downtime.campaign, downtime.created_at
    later = Entry.objects.standing().filter(character__campaign=campaign, created_at__gt=granted, elsewhere="")
    for entry in later.filter(kind=Entry.Kind.ATONEMENT).exclude(event=downtime).select_related("character", "cause"):
        if entry.cause:
            start, atoned = _count(entry.cause, _history(entry.character).filter(sequence__lte=entry.sequence))
            due = Almanac(campaign).day(start.day, start.created_at) + atoned
            if start.created_at < granted and due > today - downtime.days:
                yield entry


def _due(began: Entry, character: Character) -> int:
    (start, atoned), campaign = _count(began, _history(character)), character.campaign
    return Almanac(campaign).day(start.day, start.created_at) + atoned + campaign.rules.atonement_days


def _count(began: Entry, entries: QuerySet[Entry]) -> tuple[Entry, int]:
    """The entry from which days are counted, and the days of the points that have gone since.

    A new Dark Side Point starts the count again. The ledger says what came after what: days may be the same.
    """
    start = entries.filter(sequence__gt=began.sequence, lines__currency=Currency.DSP, lines__amount__gt=0).last()
    start = start or began
    return start, entries.filter(sequence__gt=start.sequence).aggregate(days=Sum("days_atoned", default=0))["days"]
