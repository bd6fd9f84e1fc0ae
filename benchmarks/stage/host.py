"""A site in a throwaway folder, on its private database, with every commit synced to disk."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "DEBUG")}
ENVIRONMENT["JEDI_BACKUP_HOURS"] = "0"


class Seat(NamedTuple):
    session: str
    campaign: int
    character: int  # a GM looks at the master


@dataclass(frozen=True)
class Host:
    pid: int
    port: int
    tables: list[list[Seat]]  # the master's player first, and the GM last


@contextmanager
def hosted(*, entries: int = 1000, tables: int = 1, campaigns: int = 1, workers: int = 1) -> Iterator[Host]:
    with tempfile.TemporaryDirectory(prefix="jedi-benchmark-") as folder:
        seats = set_the_scene(folder, entries, tables, campaigns)
        with serving(folder, ENVIRONMENT, workers) as (pid, port):
            yield Host(pid, port, seats)


@contextmanager
def serving(folder: str, environment: Mapping[str, str], workers: int = 1) -> Iterator[tuple[int, int]]:
    """The server's process id and port."""
    serve = _python("floor", "serve", "--port=0", f"--data-dir={folder}")
    serve += [f"--workers={workers}"] if workers > 1 else []
    with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.pid, next(int(found[1]) for line in server.stdout if (found := re.search(r":(\d+)/", line)))
        finally:
            server.terminate()


def set_the_scene(folder: str, entries: int = 1000, tables: int = 1, campaigns: int = 1) -> list[list[Seat]]:
    scene = [folder, f"--entries={entries}", f"--tables={tables}", f"--campaigns={max(campaigns, tables)}"]
    printed = subprocess.check_output(_python("scene", *scene), env=ENVIRONMENT)
    return [[Seat(**seat) for seat in table] for table in json.loads(printed)]


def _python(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-m", f"benchmarks.stage.{module}", *arguments]
