"""A write is one act by one person, under the campaign's lock. It declares what it changed, and who may know.

PostgreSQL delivers a NOTIFY on commit and drops it on rollback, to every server on the database.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any
from uuid import UUID, uuid4

from django.db import connection
from django.db.models import Model
from django.dispatch import Signal

from campaigns import batch

CHANNEL = "campaign_changed"
_PUBLISH = """
    WITH updated AS (
        UPDATE campaigns_campaign
        SET gm_revision = gm_revision + %(gms)s, revision = revision + %(players)s,
            cache_revision = COALESCE(%(cache_revision)s, cache_revision),
            sheets_revision = COALESCE(%(sheets_revision)s, sheets_revision),
            rules_revision = COALESCE(%(rules_revision)s, rules_revision)
        WHERE id = %(campaign)s
    )
    SELECT pg_notify(%(channel)s, %(campaign)s::text) WHERE %(gms)s > 0
"""

# Each is sent with the `write`.
settling = Signal()  # the game makes whatever follows by itself
publishing = Signal()  # nothing more will be written


class Audience(IntEnum):
    """Whose open pages hear of a change."""

    NOBODY = 0
    GMS = 1
    EVERYONE = 2

    @classmethod
    def of(cls, *, secret: bool) -> "Audience":
        return cls.GMS if secret else cls.EVERYONE


class Extent(IntEnum):
    """How much a write changes. What is cached for one extent outlasts the lesser ones."""

    PLAY = 0  # rolls, rounds and wounds
    POINTS = 1  # Character Points and Force Points spent at the table, and credits
    SHEETS = 2  # anything else
    TABLES = 3  # the campaign's own powers, skills and species


# The field of a campaign that is renewed by every write of at least this extent.
REVISIONS = {Extent.POINTS: "cache_revision", Extent.SHEETS: "sheets_revision", Extent.TABLES: "rules_revision"}


@dataclass
class Write:
    """Characters are named by id. Where one act has secret and public parts, each part declares its own audience."""

    campaign: Any  # the instance that is up to date
    by: Any = None  # the user
    audience: Audience = Audience.NOBODY  # the widest so far
    extent: Extent = Extent.PLAY  # the greatest so far
    # What needn't be read again
    still_current: Sequence[Any] = ()  # the rows that the view loaded, if nothing was written before the lock was won
    members: dict[int, Any] = field(default_factory=dict)  # by user
    # For the outbox
    announcements: list[str] = field(default_factory=list)
    notices: list[Any] = field(default_factory=list)
    requests: list[tuple[Any, str]] = field(default_factory=list)
    # Whose queues have yet to be settled
    unsettled: set[int] = field(default_factory=set)
    all_unsettled: bool = False
    # Whose sheets look different to the players
    redrawn: set[int] = field(default_factory=set)
    redrawn_with_students: set[int] = field(default_factory=set)
    all_redrawn: bool = False

    def played(self, *characters: int, audience: Audience = Audience.EVERYONE, every_sheet: bool = False) -> None:
        """A roll, a round or a wound. No queue and no cached part of a page rests on those."""
        self.audience = max(self.audience, audience)
        if audience == Audience.EVERYONE:
            self.redrawn.update(characters)
            self.all_redrawn |= every_sheet

    def changed(self, *characters: int, audience: Audience = Audience.EVERYONE, extent: Extent = Extent.SHEETS) -> None:
        """Anything else of these characters, or with none named, something that is on no sheet."""
        self.audience, self.extent = max(self.audience, audience), max(self.extent, extent)
        self.unsettled.update(characters)
        if audience == Audience.EVERYONE:
            (self.redrawn if extent == Extent.POINTS else self.redrawn_with_students).update(characters)

    def changed_for_all(self) -> None:
        """The rules, the calendar or the members, on which every sheet rests."""
        self.changed()
        self.all_unsettled = self.all_redrawn = True

    def changes_tables(self) -> None:
        """The campaign's own powers, skills or species. Say so first, since they are cached."""
        self.changed_for_all()
        self.extent = Extent.TABLES

    def asked(self, row: Any, text: str) -> None:
        """This row may now wait for someone's decision. Whoever finds it in their inbox is notified in these words."""
        self.requests.append((row, text))

    def reload(self, row: Model) -> None:
        """Unless the view loaded it, and nothing has been written since."""
        if not any(row is current for current in self.still_current):
            row.refresh_from_db()

    def settle(self) -> None:
        """It happens once, at the end. Call it sooner only if the rest of the write depends on it."""
        batch.flush()  # an entry declares its character once it is saved
        if self.by and (self.unsettled or self.all_unsettled):
            settling.send(Write, write=self)
            batch.flush()
            self.unsettled, self.all_unsettled = set(), False

    @contextmanager
    def savepoint(self, campaign: Any) -> Iterator["Write"]:
        """If this part fails, what it declared stands: that costs only a needless refetch."""
        self.campaign, self.still_current, announced = campaign, (), len(self.announcements)
        try:
            yield self
        except Exception:
            self.campaign, self.members = None, {}  # they may hold what has been rolled back
            del self.announcements[announced:]
            raise


_writes: ContextVar[Mapping[int, Write]] = ContextVar("writes")


def open_write(campaign_id: int) -> Write | None:
    return _writes.get({}).get(campaign_id)


def current_write(campaign_id: int) -> Write:
    if not (write := open_write(campaign_id)):
        raise RuntimeError("This needs the campaign's lock.")
    return write


@contextmanager
def writing(campaign: Any) -> Iterator[Write]:
    """The caller has just taken the lock."""
    write, campaign_id = Write(campaign), campaign.pk
    token = _writes.set({**_writes.get({}), campaign_id: write})
    try:
        with batch.outside_a_dry_run():
            yield write
            if connection.needs_rollback or not (write.audience or write.extent):
                return
            write.campaign = write.campaign or campaign
            write.settle()
            publishing.send(Write, write=write)
    finally:
        _writes.reset(token)
    # Random, so that what was cached in a transaction that rolls back is never found again.
    renewed = {name: uuid4() for extent, name in REVISIONS.items() if extent <= write.extent}
    publish(campaign_id, write.audience, **renewed)
    for name, revision in renewed.items():
        setattr(campaign, name, revision)


def publish(campaign_id: int, audience: Audience, **renewed: UUID) -> None:
    steps = {"gms": int(audience >= Audience.GMS), "players": int(audience == Audience.EVERYONE)}
    revisions = dict.fromkeys(REVISIONS.values()) | renewed
    with connection.cursor() as cursor:
        cursor.execute(_PUBLISH, {**steps, **revisions, "campaign": campaign_id, "channel": CHANNEL})
