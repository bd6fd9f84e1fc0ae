"""Where the time of each work in `benchmarks.pages` goes: `python -m benchmarks.where`.

It calls Django directly, with no web server, and looks at the stack twice a millisecond.
"""

import os
import signal
import tempfile
from io import BytesIO
from pathlib import Path
from statistics import mean
from time import perf_counter
from types import FrameType
from typing import Any

import django
from django.core.wsgi import get_wsgi_application

from benchmarks.pages import ROUNDS, WARM_UP, Work, works
from benchmarks.stage import floor
from benchmarks.stage.browser import Browser, Reply
from benchmarks.stage.host import Seat, set_the_scene
from jedi.hosting import startup

INTERVAL = 0.0005  # seconds
# A sample goes to the innermost frame whose file is named here.
PARTS = {
    "PostgreSQL and its driver": ("/psycopg",),
    "The ORM": ("/django/db/", "/campaigns/bundle.py"),
    "Templates": ("/jinja2/", "/markupsafe/", ".html"),
    "The rules": ("/d6/",),
    "gzip": ("/gzip.py",),
}
THE_REST = "The rest"


class DirectBrowser(Browser):
    def __init__(self, seat: Seat) -> None:
        super().__init__(80, seat)
        self.application = get_wsgi_application()

    def send(self, method: str, path: str, body: bytes, headers: dict[str, str]) -> Reply:
        route, _, query = path.partition("?")
        environ: dict[str, Any] = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in headers.items()}
        environ |= {"REQUEST_METHOD": method, "PATH_INFO": route, "QUERY_STRING": query, "HTTP_HOST": "127.0.0.1:80"}
        environ |= {"CONTENT_TYPE": headers.get("Content-Type", ""), "CONTENT_LENGTH": str(len(body))}
        environ |= {"wsgi.input": BytesIO(body), "wsgi.url_scheme": "http", "REMOTE_ADDR": "127.0.0.1"}
        response: Any = self.application(environ, lambda *_: None)  # type: ignore[arg-type]
        response.close()
        return Reply(response.status_code, response.get("Location", ""), response.content)


def part_of(frame: FrameType | None) -> str:
    while frame:
        for part, marks in PARTS.items():
            if any(mark in frame.f_code.co_filename for mark in marks):
                return part
        frame = frame.f_back
    return THE_REST


def sampled(work: Work) -> dict[str, float]:
    """Milliseconds in each part. A signal waits for a call into C to end, so each counts the time since the last."""
    spent = dict.fromkeys([*PARTS, THE_REST], 0.0)

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal since
        spent[part_of(frame)] += (perf_counter() - since) * 1000
        since = perf_counter()

    work.before()
    signal.signal(signal.SIGALRM, sample)
    since = perf_counter()
    signal.setitimer(signal.ITIMER_REAL, INTERVAL, INTERVAL)
    work.run()
    signal.setitimer(signal.ITIMER_REAL, 0)
    sample(0, None)
    return spent


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="jedi-benchmark-") as folder:
        os.environ.pop("DATABASE_URL", None)
        seat = set_the_scene(folder)[0][0]
        with startup.environment(Path(folder)):
            django.setup()
            floor.add_pages()
            print("| Work |", " | ".join([*PARTS, THE_REST]), "|")
            print("|---" * (len(PARTS) + 2) + "|")
            for work in works(DirectBrowser(seat)):
                runs = [sampled(work) for _ in range(WARM_UP + ROUNDS)][WARM_UP:]
                print(f"| {work.name} |", " | ".join(f"{mean(run[part] for run in runs):.1f}" for part in runs[0]), "|")


if __name__ == "__main__":
    main()
