"""This process's open streams.

A notification only says where to look. Whether a stream is pinged, left alone or ended is read from the database
each time, so a lost notification costs a delay, and someone who has just been removed hears nothing more.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import Error as DatabaseError

from jedi.hosting.live.tickets import Ticket, revisions

RETRY = 1  # seconds

logger = logging.getLogger(__name__)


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
