"""Find PostgreSQL's programs."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from jedi.hosting.postgres import conda
from jedi.hosting.postgres.account import Account
from jedi.hosting.setup_error import SetupError

OLDEST = 14  # that Django supports
FETCHED = 17

# Most packagers keep the server's programs off PATH.
USUAL_PLACES = [
    "usr/lib/postgresql/*/bin",  # Debian, Ubuntu
    "usr/pgsql-*/bin",  # Red Hat
    "usr/libexec/postgresql*",  # Alpine
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
]


def find(account: Account, version: int | None) -> Path:
    """The folder with the programs of one major version, or of the newest. They are fetched if need be."""
    found = {major: folder for folder in reversed(list(candidates())) if (major := version_in(folder, account))}
    wanted = version or max((major for major in found if major >= OLDEST), default=FETCHED)
    if wanted in found:
        return found[wanted]
    folder = conda.fetch(wanted)
    if version_in(folder, account) != wanted:
        raise SetupError(
            f"The PostgreSQL in {folder} doesn't run here. "
            f"Install PostgreSQL {wanted} with the system's package manager, or set DATABASE_URL."
        )
    return folder


def candidates() -> Iterator[Path]:
    places = [Path(entry) for entry in os.get_exec_path()]
    places += [place for pattern in USUAL_PLACES for place in Path("/").glob(pattern)]
    for place in places:
        folder = (place / "postgres").resolve().parent  # a link on PATH leads to the rest, such as psql
        if all(os.access(folder / program, os.X_OK) for program in ("postgres", "initdb")):
            yield folder


def version_in(folder: Path, account: Account) -> int | None:
    """Asked as the account, so that programs it can't reach, such as those in root's home, don't count."""
    try:
        answer = account.run(folder / "postgres", "--version").stdout
    except OSError:
        return None
    match = re.search(r"\(PostgreSQL\) (\d+)", answer)
    return int(match[1]) if match else None
