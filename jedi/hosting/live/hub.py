"""This process's open streams, and who may hold one.

A notification only says where to look. Whether a stream is pinged, left alone or ended is read from the database
each time, so a lost notification costs a delay, and someone who has just been removed hears nothing more.
"""

import asyncio
import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.http.cookie import parse_cookie
from django.utils import timezone

from campaigns.accounts.backend import signed_in_by
from campaigns.models import Member

RETRY = 1  # seconds
logger = logging.getLogger(__name__)


class Ticket(NamedTuple):
    """What a stream was opened with. The stream ends once any of it has changed."""

    campaign_id: int
    member_id: int
    session_key: str
    password_hash: str


@contextmanager
def _closing_connection() -> Iterator[None]:
    """For a query in a thread, outside any request."""
    try:
        yield
    finally:
        close_old_connections()


@_closing_connection()
def admit(cookie_header: str, campaign_id: int) -> Ticket | None:
    user = signed_in_by(cookies := parse_cookie(cookie_header))
    if not user or not (member := user.memberships.filter(campaign=campaign_id).first()):
        return None
    return Ticket(campaign_id, member.pk, cookies[settings.SESSION_COOKIE_NAME], user.password)


@_closing_connection()
def revisions(tickets: Collection[Ticket]) -> dict[Ticket, str]:
    """The revision that each holder should be seeing, without the tickets that have lapsed. Two queries for all."""
    sessions = Session.objects.filter(pk__in={ticket.session_key for ticket in tickets}, expire_date__gt=timezone.now())
    signed_in = set(sessions.values_list("pk", flat=True))
    memberships = Member.objects.filter(user__is_active=True).select_related("campaign", "user")
    members = memberships.defer("campaign__house_rules").in_bulk({ticket.member_id for ticket in tickets})
    return {
        ticket: member.campaign.revision_for(member)
        for ticket in tickets
        if ticket.session_key in signed_in
        and (member := members.get(ticket.member_id))
        and member.user.password == ticket.password_hash
    }


@dataclass(eq=False)
class Stream:
    ticket: Ticket
    revision: str
    ended: bool = False
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def move_to(self, revision: str) -> None:
        if revision != self.revision:
            self.revision = revision
            self.changed.set()

    def end(self) -> None:
        self.ended = True
        self.changed.set()


class Hub:
    def __init__(self) -> None:
        self._streams: dict[int, set[Stream]] = {}
        self._due: set[Stream] = set()
        self._work = asyncio.Event()
        self._closed = False

    @contextmanager
    def open(self, ticket: Ticket, revision: str) -> Iterator[Stream]:
        """A stream for a page that shows this revision. If that is already old, it is pinged at once."""
        stream = Stream(ticket, revision)
        if self._closed:
            stream.end()
        streams = self._streams.setdefault(ticket.campaign_id, set())
        streams.add(stream)
        self._recheck({stream})
        try:
            yield stream
        finally:
            streams.remove(stream)
            if not streams:
                del self._streams[ticket.campaign_id]

    def recheck(self, campaign_id: int) -> None:
        self._recheck(self._streams.get(campaign_id, set()))

    def recheck_all(self) -> None:
        self._recheck(self._all())

    def close(self) -> None:
        self._closed = True
        for stream in self._all():
            stream.end()

    async def run(self) -> None:
        """Whatever falls due during one look at the database shares the next."""
        while await self._work.wait():
            self._work.clear()
            streams, self._due = self._due, set()
            try:
                current = await asyncio.to_thread(revisions, {stream.ticket for stream in streams})
            except DatabaseError as error:
                logger.warning("Live updates are waiting for the database: %s", error)
                await asyncio.sleep(RETRY)
                self.recheck_all()
                continue
            for stream in streams:
                if stream.ticket in current:
                    stream.move_to(current[stream.ticket])
                else:
                    stream.end()

    def _recheck(self, streams: set[Stream]) -> None:
        if streams:
            self._due |= streams
            self._work.set()

    def _all(self) -> set[Stream]:
        return {stream for streams in self._streams.values() for stream in streams}
