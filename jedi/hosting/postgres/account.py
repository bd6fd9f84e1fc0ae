"""Who PostgreSQL runs as: ourselves, unless we are root, which it refuses to be."""

import os
import pwd
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from jedi.hosting.setup_error import SetupError

DESCRIPTORS = Path("/proc/self/fd")


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def unprivileged(cls) -> Self:
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid())
        for name in ("postgres", "nobody"):
            with suppress(KeyError):
                user = pwd.getpwnam(name)
                return cls(user.pw_uid, user.pw_gid)
        return cls(65534, 65534)

    @property
    def is_ours(self) -> bool:
        return self.uid == os.geteuid()

    def give(self, folder: Path) -> None:
        """Hand over a folder that we have just made. No other folder is ever changed."""
        if not self.is_ours:
            os.chown(folder, self.uid, self.gid, follow_symlinks=False)

    def popen_options(self) -> dict[str, Any]:
        # PGDATA, PGPORT and the like are meant for some other server, and SECRET_KEY for none.
        kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
        identity = {} if self.is_ours else {"user": self.uid, "group": self.gid, "extra_groups": []}
        return {"cwd": "/", "env": kept | {"LC_ALL": "C"}, **identity}

    def run(
        self, *command: str | Path, stdin: str = "", pass_fds: Sequence[int] = ()
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, input=stdin, capture_output=True, errors="replace", pass_fds=pass_fds, **self.popen_options()
        )

    @contextmanager
    def reachable_path(self, folder: Path) -> Iterator[tuple[Path, list[int]]]:
        """A path by which this account reaches its folder, and the descriptors that a child needs to use it.

        The folder may lie beneath one that only root can enter, such as /root. Linux lets a child in
        through a descriptor that we opened, which shows it this folder and nothing above.
        """
        if self.is_ours or self.run("/bin/sh", "-c", 'cd "$0"', folder).returncode == 0:
            yield folder, []
            return
        if not DESCRIPTORS.is_dir():
            raise SetupError(
                f"PostgreSQL won't run as root, and no other user can reach {folder.parent}. "
                "Run this as an ordinary user, or choose a --data-dir under /var/lib."
            )
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            yield DESCRIPTORS / str(descriptor), [descriptor]
        finally:
            os.close(descriptor)
