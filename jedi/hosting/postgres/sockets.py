"""Where the server listens. It asks for no password, so the folder must be private."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from jedi.hosting.postgres.cluster import Cluster

PORT = 5432  # only a part of the socket's name
NAME = f".s.PGSQL.{PORT}"
LONGEST_PATH = 103  # bytes, on macOS; Linux allows 107


def choose_folder(cluster: Cluster) -> Path:
    # Clients read a comma as a list of hosts.
    if len(os.fsencode(cluster.path / NAME)) <= LONGEST_PATH and "," not in str(cluster.path):
        return cluster.path
    # Not TMPDIR, which may be just as long, or closed to the account.
    folder = Path(tempfile.mkdtemp(prefix="jedi-tracker-", dir="/tmp"))
    cluster.account.give(folder)
    return folder


def release_folder(folder: Path, cluster: Cluster) -> None:
    if folder != cluster.path:
        with suppress(OSError):
            folder.rmdir()
