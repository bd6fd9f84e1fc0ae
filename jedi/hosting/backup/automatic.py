"""The backups that no one asks for: on a schedule, before an upgrade and before a restore."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Self

import psycopg
from django import db
from django.utils import timezone

from exchange.snapshot import snapshot
from jedi import __version__
from jedi.hosting import database_url, schema
from jedi.hosting.backup import BackupError, tables, writing
from jedi.hosting.backup.failure import backup_failure
from jedi.hosting.backup.shelf import Occasion, Shelf
from jedi.hosting.setup_error import SetupError

LOOK_EVERY = timedelta(minutes=1)  # by the calendar, since a laptop's timers stop while it sleeps
RETRY_AFTER = timedelta(minutes=10)
MOST_HOURS = 24 * 365

logger = logging.getLogger(__name__)


@contextmanager
def explained(failure: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except BackupError as error:
        raise SetupError(f"{error} {advice}".strip()) from error
    except (OSError, db.Error, psycopg.Error) as error:
        reason = getattr(error, "strerror", None) or " ".join(str(error).split())[:300]
        raise SetupError(f"{failure} ({reason}). {advice}".strip()) from error


@dataclass(frozen=True)
class AutomaticBackups:
    shelf: Shelf
    every: timedelta

    @classmethod
    def configured(cls, folder: Path) -> Self:
        """Call this before `startup.environment`, which gives the private database a DATABASE_URL too."""
        if chosen := os.environ.get("JEDI_BACKUP_DIR"):
            return cls(Shelf(Path(chosen).expanduser().absolute()), _interval())
        # One user's sites have the same default folder, whichever database each is on.
        url = os.environ.get("DATABASE_URL")
        return cls(Shelf(folder / "backups", f"-{database_url.label(url)}" if url else ""), _interval())

    @property
    def are_scheduled(self) -> bool:
        return bool(self.every)

    def before_upgrade(self) -> Path | None:
        """Hold the set-up lock."""
        if not (tables.hold_data() and schema.is_behind()):
            return None
        advice = "The data is not upgraded without one: make room, or set JEDI_BACKUP_DIR."
        with explained(f"Couldn't make a backup in {self.shelf.folder}", advice):
            return self._make(Occasion.BEFORE_UPGRADE)

    def before_restore(self) -> Path:
        """Hold `tables.lock`. These are never pruned."""
        path = self.shelf.place_for(Occasion.BEFORE_RESTORE, timezone.now())
        writing.save(path, __version__)
        return path

    @contextmanager
    def on_schedule(self) -> Iterator[None]:
        stopping = threading.Event()
        thread = threading.Thread(target=self._keep_to_schedule, args=(stopping,), name="backups", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join(2)  # one that takes longer is dropped, and is due again at the next start

    def make_if_due(self) -> None:
        if not self.shelf.is_due(self.every, timezone.now()):
            return
        with explained(f"Couldn't make a backup in {self.shelf.folder}"), schema.setup_lock():
            # Another server may have just made it. And copies of an emptied site mustn't push out the good ones.
            if self.shelf.is_due(self.every, timezone.now()) and tables.hold_data():
                self._make(Occasion.SCHEDULED)

    def attempt(self, stopping: threading.Event | None = None) -> bool:
        """Make one if it is due. Whatever goes wrong, the host is told and the schedule goes on."""
        try:
            self.make_if_due()
        except Exception as error:
            if not (stopping and stopping.is_set()):
                logger.error("%s", error, exc_info=not isinstance(error, SetupError))
            backup_failure.set(str(error) if isinstance(error, SetupError) else "The server's log has the cause.")
            return False
        backup_failure.set("")
        return True

    def _keep_to_schedule(self, stopping: threading.Event) -> None:
        pause = timedelta()
        while self.are_scheduled and not stopping.wait(pause.total_seconds()):
            pause = min(self.every, LOOK_EVERY if self.attempt(stopping) else RETRY_AFTER)
            db.connection.close()

    def _make(self, occasion: Occasion) -> Path:
        path = self.shelf.place_for(occasion, timezone.now())
        with snapshot():
            writing.save(path, __version__)
        self.shelf.prune(occasion, timezone.now())
        return path


def _interval() -> timedelta:
    try:
        if 0 <= (hours := float(os.environ.get("JEDI_BACKUP_HOURS") or 24)) <= MOST_HOURS:
            return timedelta(hours=hours)
    except ValueError:
        pass
    raise SetupError(f"JEDI_BACKUP_HOURS should be a number up to {MOST_HOURS}, such as 24, or 0 for no schedule.")
