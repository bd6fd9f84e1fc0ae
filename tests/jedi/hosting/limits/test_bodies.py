"""Requests that come slowly, or by half, to the real server."""

import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from campaigns.web.sizes import MEGABYTE
from jedi.hosting.limits import bodies
from tests.real_server import PATIENCE, RealServer

PLAN = json.dumps({"student": {}, "goal": {}}).encode()


@pytest.fixture
def begin():
    """Send the head of a request for a plan, and the start of its body."""
    server = RealServer()
    with ExitStack() as connections:

        def begin(start, length=None):
            connection = connections.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)))
            framing = {"Content-Length": length} if length else {"Transfer-Encoding": "chunked"}
            connection.request("POST", "/api/v1/plan", headers={"Content-Type": "application/json", **framing})
            connection.send(start)
            return connection

        yield begin
    server.stop()


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def test_requests_that_stall_keep_nobody_waiting_and_are_answered_once_whole(begin, settings):
    stalled = [begin(PLAN[:5], len(PLAN)) for _ in range(settings.REQUEST_THREADS)]
    in_chunks = [begin(chunk(PLAN[:5])) for _ in range(settings.REQUEST_THREADS)]
    assert begin(PLAN, len(PLAN)).getresponse().status == 200
    stalled[0].send(PLAN[5:])
    in_chunks[0].send(chunk(PLAN[5:]) + chunk(b""))
    assert (stalled[0].getresponse().status, in_chunks[0].getresponse().status) == (200, 200)


def test_a_body_that_stops_short_is_never_acted_on(begin, monkeypatch):
    monkeypatch.setattr(bodies, "LONGEST_SILENCE", 0.05)
    assert begin(PLAN, len(PLAN) + 1).getresponse().status == 408


def test_a_long_body_comes_through_whole(begin):
    body = b" " * MEGABYTE + PLAN
    assert begin(body, len(body)).getresponse().status == 200


def test_one_that_is_too_large_is_refused_without_waiting_for_its_end(begin):
    assert begin(b"", 3 * MEGABYTE).getresponse().status == 413
    assert begin(chunk(b" " * (bodies.MOST_WAITED_FOR + 1))).getresponse().status == 413
