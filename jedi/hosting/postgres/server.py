"""Start and stop the server. Callers take turns: see `sharing`."""

import json
import os
import signal
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from jedi.hosting import disk
from jedi.hosting.postgres.cluster import DATABASE, PORT, SOCKET, USER, Cluster, error_in
from jedi.hosting.postgres.locks import holding, is_held, private
from jedi.hosting.setup_error import SetupError

SETTINGS = ["listen_addresses=", f"port={PORT}", "timezone=UTC", "jit=off", "log_checkpoints=off"]
# A table that autovacuum has seen empty is scanned whole from then on, however many rows a test adds.
THROWAWAY_SETTINGS = ["fsync=off", "synchronous_commit=off", "full_page_writes=off", "autovacuum=off"]


@dataclass
class Server:
    folder: Path  # the data folder
    programs: Path
    socket_folder: Path
    durable: bool
    pid: int | None = None

    @classmethod
    def last_started(cls, folder: Path) -> Self | None:
        try:
            saved = json.loads((folder / "run/server.json").read_text())
        except (FileNotFoundError, ValueError):
            return None
        return cls(folder, Path(saved["programs"]), Path(saved["socket_folder"]), saved["durable"], saved["pid"])

    @property
    def cluster(self) -> Cluster:
        return Cluster.inside(self.folder)

    @property
    def url(self) -> str:
        return f"postgres://{USER}@{quote(str(self.socket_folder), safe='')}:{PORT}/{DATABASE}"

    @property
    def log(self) -> Path:
        return self.folder / "postgres.log"

    @property
    def is_running(self) -> bool:
        """Every process of the server inherits this lock, so it is free only once they have all gone."""
        return is_held(self.folder / "run/server.lock")

    def ensure_ready(self) -> None:
        """Wait until it takes connections, starting it if it isn't running or turns out to be stopping."""
        if self._await_ready():
            return
        logged = self.log.stat().st_size if self.log.exists() else 0
        self._start()
        if not self._await_ready():
            reason = error_in(self.log.read_bytes()[logged:].decode(errors="replace"))
            reason = "the disk is full" if disk.is_full(self.folder) else reason  # and so the log may say nothing
            raise SetupError(f"PostgreSQL didn't start ({reason}). See {self.log}.")

    def stop(self) -> None:
        if self.pid is None:
            self._await_ready()
        while self.pid and self.is_running:  # asking again, since a server that has only just begun may not hear
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGINT)  # a "fast" shutdown: roll back, save, and leave
            time.sleep(0.02)
        if self.socket_folder != self.cluster.path:
            with suppress(OSError):
                self.socket_folder.rmdir()

    def _start(self) -> None:
        self._forget_crash()
        self._record(pid=None)  # in case we are killed before we learn it
        account = self.cluster.account
        with (
            holding(self.folder / "run/server.lock") as lock,
            account.reachable_path(self.cluster.path) as (path, descriptors),
            open(self.log, "a", opener=private) as log,
        ):
            listen_in = path if self.socket_folder == self.cluster.path else self.socket_folder
            settings = [*SETTINGS, *([] if self.durable else THROWAWAY_SETTINGS)]
            pid = detach(
                [self.programs / "postgres", "-D", path, "-k", listen_in, *(f"--{each}" for each in settings)],
                stderr=log,
                pass_fds=[lock, *descriptors],
                **account.popen_options(),
            )
        self._record(pid)

    def _record(self, pid: int | None) -> None:
        self.pid = pid
        temporary = self.folder / "run/server.draft"
        with open(temporary, "w", opener=private) as file:
            json.dump(vars(self), file, default=str)
        temporary.replace(self.folder / "run/server.json")  # whole or not at all: the keeper reads it if we are killed

    def _forget_crash(self) -> None:
        # After a power cut another process may have the old id, and PostgreSQL would take it for itself.
        # Only our own server's files go: one that was started by hand must keep its claim.
        if self._pid_file()[:1] == [str(self.pid)]:
            (self.cluster.path / "postmaster.pid").unlink()
            (self.socket_folder / f"{SOCKET}.lock").unlink(missing_ok=True)

    def _await_ready(self) -> bool:
        while self.is_running:
            lines = self._pid_file()
            if lines and lines[-1].strip() == "ready" and self.pid in (None, int(lines[0])):  # as pg_ctl tells
                self.pid = int(lines[0])
                return True
            time.sleep(0.02)
        return False

    def _pid_file(self) -> list[str]:
        try:
            return (self.cluster.path / "postmaster.pid").read_text(errors="replace").splitlines()
        except FileNotFoundError:
            return []


def detach(command: list[str | Path], **options: Any) -> int:
    """Start a process that neither Ctrl-C nor our own death takes away from the other users."""
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True, **options
    )
    threading.Thread(target=process.wait, daemon=True).start()  # or it would end as a zombie
    return process.pid
