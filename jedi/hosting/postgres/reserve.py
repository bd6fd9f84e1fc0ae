"""A file that only takes up room. PostgreSQL can't start on a full disk, so `backup` frees it then."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jedi.hosting import disk
from jedi.hosting.postgres.locks import private
from jedi.hosting.postgres.server import Server

NAME = "reserve"
PIECE = 1 << 20  # bytes


def keep(server: Server) -> None:
    if server.durable and shutil.disk_usage(server.folder).free >= 2 * disk.LEAST_ROOM:
        _fill(server.folder / NAME)


@contextmanager
def freed_if_needed(folder: Path) -> Iterator[None]:
    path = folder / NAME
    if needed := os.access(path, os.W_OK) and disk.is_full(folder):
        os.close(private(path, os.O_WRONLY | os.O_TRUNC))
    try:
        yield
    finally:
        if needed:
            _fill(path)  # or whatever filled the disk would take this too, and the next backup would fail


def _fill(path: Path) -> None:
    """As far as it fits. The bytes are random, since some file systems compress."""
    with suppress(OSError), open(path, "ab", opener=private) as file:
        while (missing := disk.LEAST_ROOM - file.tell()) > 0:
            file.write(os.urandom(min(missing, PIECE)))
