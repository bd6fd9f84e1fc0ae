"""The database's files."""

import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from jedi.hosting.postgres.account import Account
from jedi.hosting.setup_error import SetupError

USER = DATABASE = "jedi"
PORT = 5432  # only a part of the socket's name
SOCKET = f".s.PGSQL.{PORT}"
LONGEST_SOCKET_PATH = 103  # bytes, on macOS; Linux allows 107
TEMPORARY_PREFIX = ".jedi-database-draft-"
# Letters are Unicode's, so that a search ignores the case of "É"; order is by code point, so that
# an upgrade of the C library can't reorder an index.
LOCALE = ["--locale=C", f"--lc-ctype={'en_US' if sys.platform == 'darwin' else 'C'}.UTF-8"]
INITDB = ["--encoding=UTF8", *LOCALE, f"--username={USER}", "--auth=trust", "--data-checksums"]


@dataclass(frozen=True)
class Cluster:
    path: Path

    @classmethod
    def inside(cls, data_folder: Path) -> Self:
        return cls(data_folder / "database")

    @property
    def version(self) -> int | None:
        """The major version that made the files, which alone can read them. None until there are any."""
        try:
            return int((self.path / "PG_VERSION").read_text())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except ValueError:
            raise SetupError(f"{self.path / 'PG_VERSION'} is damaged. Restore the folder from a copy.") from None

    @property
    def account(self) -> Account:
        default = Account.unprivileged()
        if os.geteuid() != 0 or self.version is None:
            return default
        owner = self.path.stat()
        if owner.st_uid == 0:
            raise SetupError(
                f"PostgreSQL won't run as root, who owns its files. Run: chown -R {default.uid} '{self.path}'"
            )
        return Account(owner.st_uid, owner.st_gid)

    def choose_socket_folder(self) -> Path:
        """The server asks for no password, so it must be private. Clients read a comma as a list of hosts."""
        if len(os.fsencode(self.path / SOCKET)) <= LONGEST_SOCKET_PATH and "," not in str(self.path):
            return self.path
        # Not TMPDIR, which may be just as long, or closed to the account.
        self.account.give(folder := Path(tempfile.mkdtemp(prefix="jedi-tracker-", dir="/tmp")))
        return folder

    def create(self, programs: Path, *, durable: bool) -> None:
        if self.path.exists():
            raise SetupError(f"{self.path} is not a database. Move it away, or choose another --data-dir.")
        # Built aside and renamed, so that an interrupted first start leaves no half of a database.
        for abandoned in self.path.parent.glob(f"{TEMPORARY_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        temporary = Path(tempfile.mkdtemp(prefix=TEMPORARY_PREFIX, dir=self.path.parent))
        try:
            self.account.give(temporary)
            with self.account.reachable_path(temporary) as (path, fds):
                self._run(fds, programs / "initdb", "-D", path, *INITDB, *([] if durable else ["--no-sync"]))
                alone = ["--single", "--exit_on_error=on", f"--fsync={durable}"]
                self._run(fds, programs / "postgres", *alone, "-D", path, "postgres", sql=f"CREATE DATABASE {DATABASE}")
            temporary.rename(self.path)
        finally:
            shutil.rmtree(temporary, ignore_errors=True)

    def _run(self, descriptors: list[int], *command: str | Path, sql: str = "") -> None:
        result = self.account.run(*command, stdin=sql, pass_fds=descriptors)
        if result.returncode:
            raise SetupError(
                f"Couldn't create a database in {self.path.parent} ({error_in(result.stderr)}). "
                "Choose another --data-dir, or set DATABASE_URL."
            )


def error_in(output: str) -> str:
    """What went wrong, out of all that one of PostgreSQL's programs said."""
    match = re.search(r"(?:FATAL|PANIC|error): +(.+)", output)
    return match[1] if match else output.strip().rpartition("\n")[2]
