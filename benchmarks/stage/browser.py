"""Asks as a browser with htmx does: on one kept connection, with compression, following redirects."""

import gzip
import json
import re
import secrets
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.stage.host import Seat

CSRF = "c" * 32
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


class Reply(NamedTuple):
    status: int
    location: str
    content: bytes


def text(content: bytes) -> str:
    return (gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content).decode(errors="replace")


class Browser:
    def __init__(self, port: int, seat: Seat) -> None:
        self.seat, self.connection = seat, HTTPConnection("127.0.0.1", port, timeout=30)
        self.sheet = f"/characters/{seat.character}/"
        self.drawn = ""  # the revision of the sheet that it has open
        self.headers = {
            "Accept-Encoding": "gzip",
            "Cookie": f"sessionid={seat.session}; csrftoken={CSRF}",
            "Referer": f"http://127.0.0.1:{port}{self.sheet}",
        }

    def get(self, path: str, **headers: str) -> bytes:
        return self._ask("GET", path, "", headers)

    def htmx(self, path: str, **fields: str) -> bytes:
        """Get with these fields or, given `once`, post them."""
        if "once" not in fields:
            return self._ask("GET", f"{path}?{urlencode(fields)}", "", {"HX-Request": "true"})
        body = urlencode({"csrfmiddlewaretoken": CSRF, **fields})
        return self._ask("POST", path, body, {"HX-Request": "true", **FORM})

    def api(self, path: str, body: object) -> bytes:
        return self._ask("POST", f"/api/v1{path}", json.dumps(body), {"Content-Type": "application/json"})

    def roll(self, what: str = "attribute:dexterity") -> bytes:
        return self.htmx(f"{self.sheet}roll/now/", what=what, once=secrets.token_hex(8))

    def receive_a_credit(self) -> None:
        """A small change that lasts, unlike a roll."""
        fields = {"csrfmiddlewaretoken": CSRF, "once": secrets.token_hex(8), "credits": "1", "way": "1"}
        self._ask("POST", f"{self.sheet}gear/credits/", urlencode(fields), FORM)

    def open_sheet(self, **headers: str) -> None:
        if "<main" in (page := text(self.get(self.sheet, **headers))):
            self.drawn = re.findall(r'data-revision="([^"]+)"', page)[0]

    def refetch(self) -> None:
        """As `static/live.js` does on hearing of a change. A sheet that is still as drawn gets only the frame."""
        self.open_sheet(**{"X-Live": "60000", "X-Drawn": self.drawn})

    def send(self, method: str, path: str, body: bytes, headers: dict[str, str]) -> Reply:
        self.connection.request(method, path, body or None, headers)
        response = self.connection.getresponse()
        return Reply(response.status, response.headers.get("Location", ""), response.read())

    def _ask(self, method: str, path: str, body: str, headers: dict[str, str]) -> bytes:
        reply = self.send(method, path, body.encode(), self.headers | headers)
        if reply.status == 302 and not reply.location.startswith("/sign-in/"):
            return self._ask("GET", reply.location, "", headers)
        if reply.status != 200:
            raise RuntimeError(f"{method} {path}: {reply.status}")
        return reply.content
