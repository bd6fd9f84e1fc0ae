"""Find PostgreSQL's programs, or fetch them."""

import asyncio
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from jedi.hosting.postgres.account import Account
from jedi.hosting.postgres.locks import holding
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
    folder = fetch(wanted)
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


def cache_folder() -> Path:
    # Root's own cache is closed to the account that will run the programs.
    return Path("/var/cache/jedi-tracker") if os.geteuid() == 0 else platformdirs.user_cache_path("jedi-tracker")


def fetch(version: int) -> Path:
    """The folder with conda-forge's build of that major version, which is downloaded once."""
    prefix = cache_folder() / f"postgresql-{version}"
    complete = prefix / ".complete"
    if complete.exists():
        return prefix / "bin"
    umask = os.umask(0o022)  # for that same account
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with holding(prefix.with_suffix(".lock")):
            if not complete.exists():
                print(f"Fetching PostgreSQL {version} from conda-forge into {prefix}, just this once.", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                install(version, prefix)
                complete.touch()
    except Exception as error:  # rattler's exceptions have no common base
        reason = " ".join(str(error).split())
        raise SetupError(
            f"Couldn't fetch PostgreSQL {version} ({reason}). "
            "Try again online, install it with the system's package manager, or set DATABASE_URL."
        ) from error
    finally:
        os.umask(umask)
    return prefix / "bin"


def install(version: int, prefix: Path) -> None:
    import rattler  # it is large, and most starts never need it

    async def solve_and_install(downloads: Path) -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {version}.*"],
            gateway=rattler.Gateway(cache_dir=downloads / "index", show_progress=True),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=True)

    with tempfile.TemporaryDirectory(dir=prefix.parent) as downloads:
        asyncio.run(solve_and_install(Path(downloads)))
