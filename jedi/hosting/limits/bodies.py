"""Wait for a request's body before giving it a thread. There are ten, and ten forms sent by half would take them all.

A large upload is not waited for: Django refuses it unread, unless its sender is signed in.
"""

import asyncio
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO

from a2wsgi.asgi_typing import ASGIApp, Receive, ReceiveEvent, Scope, Send

from campaigns.web.sizes import USUAL_MEGABYTES
from jedi.hosting import disk
from jedi.hosting.errors import disk_full
from jedi.hosting.limits.sizes import PIECE, in_bytes
from jedi.hosting.live.route import refuse

LONGEST_SILENCE = 60.0  # seconds
MOST_WAITED_FOR = in_bytes(USUAL_MEGABYTES) + PIECE  # as far as `sizes` reads before it refuses


class WholeBodies:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"]) if scope["type"] == "http" else {}
        stated = int(headers.get(b"content-length", 0))
        if not stated and b"transfer-encoding" not in headers:
            return await self.app(scope, receive, send)
        try:
            with SpooledTemporaryFile(PIECE) as start:
                body = Body(receive, start)
                if stated <= MOST_WAITED_FOR and not await body.arrives():
                    return await refuse(send, HTTPStatus.REQUEST_TIMEOUT)
                return await self.app(scope, body.receive, send)
        except OSError as error:
            if scope["type"] != "http" or not disk.caused(error):
                raise
            page = disk_full(scope["path"], scope["method"])
            return await refuse(send, page.status_code, page.content, page["Content-Type"])


class Body:
    def __init__(self, receive: Receive, start: IO[bytes]) -> None:
        self._receive, self._start = receive, start
        self._more, self._unread = True, False

    async def arrives(self) -> bool:
        """Take in all of it, or enough to refuse it by. Half a form must not be saved as if it were the whole."""
        while self._more and self._start.tell() <= MOST_WAITED_FOR:
            event = await self._next()
            if event["type"] != "http.request":
                return False
            self._start.write(event.get("body", b""))
            self._more = event.get("more_body", False)
        self._start.seek(0)
        self._unread = True
        return True

    async def receive(self) -> ReceiveEvent:
        if not self._unread:
            return await self._next()
        self._unread = False
        return {"type": "http.request", "body": self._start.read(), "more_body": self._more}

    async def _next(self) -> ReceiveEvent:
        try:
            async with asyncio.timeout(LONGEST_SILENCE):
                return await self._receive()
        except TimeoutError:
            return {"type": "http.disconnect"}
