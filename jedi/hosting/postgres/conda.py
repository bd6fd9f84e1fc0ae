"""Fetch conda-forge's build of PostgreSQL, once, for a machine that has none."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import platformdirs

from jedi.hosting.postgres.locks import holding
from jedi.hosting.setup_error import SetupError


def cache_folder() -> Path:
    # Root's own cache is closed to the account that will run the programs.
    return Path("/var/cache/jedi-tracker") if os.geteuid() == 0 else platformdirs.user_cache_path("jedi-tracker")


def fetch(version: int) -> Path:
    """The folder with that major version's programs."""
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
    # Imported here because they are large, and most starts never need them.
    import asyncio

    import rattler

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
