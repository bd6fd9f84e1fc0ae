"""`GET /live/<campaign>?seen=<revision>`: server-sent events that say "changed", and nothing else.

It is plain ASGI beside Django, because as a view each open page would hold a thread and a database connection.
"""

import asyncio
import re
from http import HTTPStatus
from urllib.parse import parse_qs

from a2wsgi import WSGIMiddleware
from a2wsgi.asgi_typing import HTTPScope, Receive, Scope, Send
from django.db import Error as DatabaseError

from jedi.hosting.live.hub import Hub, Stream, admit
from jedi.hosting.middleware import POLICY

PATH = re.compile(r"/live/([0-9]{1,18})")
HEARTBEAT = 20  # seconds; it keeps proxies from closing the stream, and lets a page notice a lost one
CHANGED, KEEP_ALIVE = b"data: changed\n\n", b":\n\n"
SECURITY_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
]
HEADERS = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no"), *SECURITY_HEADERS]


class WithStreams:
    def __init__(self, django: WSGIMiddleware, hub: Hub) -> None:
        self.django, self.hub = django, hub

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] == "GET" and (match := PATH.fullmatch(scope["path"])):
            await self.answer(scope, receive, send, campaign_id=int(match[1]))
        else:
            await self.django(scope, receive, send)

    async def answer(self, scope: HTTPScope, receive: Receive, send: Send, campaign_id: int) -> None:
        cookies = b"; ".join(value for name, value in scope["headers"] if name == b"cookie").decode("latin-1")
        try:
            # In Django's threads, so that a crowd reconnecting doesn't hold up the hub's own.
            ticket = await asyncio.wrap_future(self.django.executor.submit(admit, cookies, campaign_id))
        except DatabaseError:
            return await refuse(send, HTTPStatus.SERVICE_UNAVAILABLE)
        if not ticket:
            return await refuse(send, HTTPStatus.NOT_FOUND)
        seen = parse_qs(scope["query_string"].decode("latin-1")).get("seen", [""])[0]
        with self.hub.open(ticket, seen) as stream:
            disconnect = asyncio.create_task(end_on_disconnect(stream, receive))
            try:
                return await relay(stream, send)
            finally:
                disconnect.cancel()


async def refuse(send: Send, status: int, body: bytes = b"", content_type: str = "text/plain") -> None:
    headers = [(b"content-type", content_type.encode()), *SECURITY_HEADERS]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


async def end_on_disconnect(stream: Stream, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stream.end()


async def relay(stream: Stream, send: Send) -> None:
    await send({"type": "http.response.start", "status": HTTPStatus.OK, "headers": HEADERS})
    event = KEEP_ALIVE
    while not stream.ended:
        await send({"type": "http.response.body", "body": event, "more_body": True})
        event = await next_event(stream)
    await send({"type": "http.response.body", "body": b""})


async def next_event(stream: Stream) -> bytes:
    try:
        async with asyncio.timeout(HEARTBEAT):
            await stream.changed.wait()
    except TimeoutError:
        return KEEP_ALIVE
    stream.changed.clear()
    return CHANGED
