"""Atonement is read off the ledger, so that no undo and no correction of the calendar can leave it wrong."""

from collections.abc import Collection, Iterator
from itertools import accumulate
from operator import sub

from django.db.models import Q, Sum

from campaigns import batch
from campaigns.models import Event, User
from characters.history.almanac import Almanac
from characters.models import Character, Currency, Entry
from characters.sheet.ledger import EntryQuerySet
from d6.stats import FALLEN
from d6.words import counted
from play.chronicle import note_turn

TURNING_POINT = Q(kind__in=(Entry.Kind.BEGAN_ATONING, Entry.Kind.STOPPED_ATONING)) | Q(
    raw_changes__contains=[[*FALLEN]]
)
NEW_POINT = Q(lines__currency=Currency.DSP, lines__amount__gt=0)


def began_atoning(character: Character) -> Entry | None:
    """The entry that began it, unless they have stopped, fallen, been redeemed or lost their last point since."""
    entries = character.entries.standing().filter(elsewhere="")
    began = entries.filter(kind=Entry.Kind.BEGAN_ATONING).order_by("sequence").last()
    if not began or entries.filter(TURNING_POINT, sequence__gt=began.sequence).exists():
        return None
    return None if _reached_zero(character, began) else began


def _history(entries: EntryQuerySet) -> EntryQuerySet:
    """Without an undo's rebates, which put right a redemption from before the atonement began."""
    return entries.standing().exclude(kind=Entry.Kind.CORRECTION, cause__isnull=False)


def _reached_zero(character: Character, began: Entry) -> bool:
    """Counted back from today, since the balances on the lines include what has been undone."""
    since = _history(character.entries.all()).filter(sequence__gt=began.sequence, lines__currency=Currency.DSP)
    changes = since.reverse().values_list("lines__amount", flat=True)
    return min(accumulate(changes, sub, initial=character.balances()[Currency.DSP])) <= 0


def next_atonement(character: Character) -> int | None:
    """The day on which the next point goes, for someone who is atoning."""
    began = began_atoning(character)
    return _due(began, character) if began else None


def lift_points(character: Character, event: Event, by: User, *, until: int) -> None:
    """Take off each point that is due by day `until`, dated the day it fell due. Hold the campaign's lock."""
    batch.flush()  # this reads the ledger as it goes
    began, days = began_atoning(character), event.campaign.rules.atonement_days
    while began and character.balances()[Currency.DSP] and (due := _due(began, character)) <= until:
        entry = Entry.objects.record(
            character,
            Entry.Kind.ATONEMENT,
            f"Atoned for {counted(days, 'day')}",
            by=by,
            amounts={Currency.DSP: -1},
            event=event,
            cause=began,
            days_ago=event.campaign.day - due,
            days_atoned=days,
        )
        batch.flush()
        note_turn(entry)
        which = "a Dark Side Point" if character.balances()[Currency.DSP] else "the last Dark Side Point, and is done"
        character.tell(f"{character} has atoned for {which}.", routine=True)


def too_soon_without(downtime: Event, today: int, gone: Collection[Entry]) -> Iterator[Entry]:
    """The points that would not have been due without this downtime's days, and without the entries that go too."""
    campaign, granted = downtime.campaign, downtime.created_at
    here = Entry.objects.filter(character__campaign=campaign, elsewhere="")
    atoned = here.standing().filter(kind=Entry.Kind.ATONEMENT).values("character")
    turns = _history(here).filter(character__in=atoned).exclude(pk__in=[entry.pk for entry in gone])
    if not (entries := list(turns.filter(Q(kind=Entry.Kind.ATONEMENT) | TURNING_POINT | NEW_POINT).distinct())):
        return
    almanac = Almanac(campaign)
    last_day = almanac.day(downtime.day, granted)

    def dated(entry: Entry) -> tuple[int, int]:
        """Its day with the downtime, and without."""
        day = almanac.day(entry.day, entry.created_at)
        return day, max(day, last_day) - downtime.days if entry.created_at > granted else day

    for start, points, end in _counts(entries):
        had, has = map(sub, dated(end) if end else (today, today - downtime.days), dated(start))
        for point, needed in zip(points, accumulate(point.days_atoned for point in points), strict=True):
            # One that was too soon already, since an adventure was shortened, is no doing of a later downtime's.
            if has < min(had, needed) and (needed <= had or point.created_at > granted):
                yield point


def _counts(entries: list[Entry]) -> Iterator[tuple[Entry, list[Entry], Entry | None]]:
    """For each count of days: the entry that started it, the points that went, and the entry that ended it."""
    running: dict[int, tuple[Entry, list[Entry]]] = {}
    for entry in entries:
        count = running.get(entry.character_id)
        if entry.kind != Entry.Kind.ATONEMENT:
            running[entry.character_id] = entry, []
            if count:
                yield *count, entry
        elif count:
            count[1].append(entry)
    yield from ((*count, None) for count in running.values())


def _due(began: Entry, character: Character) -> int:
    """A new Dark Side Point starts the count again. The ledger says what came after what: days may be the same."""
    entries, campaign = _history(character.entries.all()), character.campaign
    start = entries.filter(NEW_POINT, sequence__gt=began.sequence).last() or began
    atoned: int = entries.filter(sequence__gt=start.sequence).aggregate(days=Sum("days_atoned", default=0))["days"]
    return Almanac(campaign).day(start.day, start.created_at) + atoned + campaign.rules.atonement_days
