import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import django
from django.db import connection, transaction

from jedi.commands import check
from jedi.hosting import pooler, schema, startup
from jedi.hosting.backup import loading, tables
from jedi.hosting.backup.automatic import AutomaticBackups, as_setup_error
from jedi.hosting.backup.reading import Backup
from jedi.hosting.setup_error import SetupError

UNCHANGED = "Nothing was changed."


def run(folder: Path, *, file: str, overwrite: bool) -> int:
    backups = AutomaticBackups.configured(folder)
    with opened(file) as backup, startup.environment(folder):
        django.setup()
        with as_setup_error(f"Couldn't restore {backup.name}"), schema.setup_lock():
            restore(backup, backups, overwrite=overwrite)
        print(f"Restored the site as it was at {backup.manifest.made_at:%Y-%m-%d %H:%M %Z}. Everyone signs in again.")
        # A mismatch came with the data. It is reported, but is no reason to withhold the campaign.
        return check.report()


@contextmanager
def opened(name: str) -> Iterator[Backup]:
    with ExitStack() as stack:
        with as_setup_error(f"Can't read {name}"):
            file = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
            if not file.seekable():  # a zip is read from its end
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
            backup = Backup(file, "Standard input" if name == "-" else name)
        yield backup


def restore(backup: Backup, backups: AutomaticBackups, *, overwrite: bool) -> None:
    from jedi.hosting.backup import access

    loading.require_known_migrations(backup)
    require_no_server()
    with transaction.atomic(), as_setup_error(f"Couldn't restore {backup.name}", UNCHANGED), schema.making_tables():
        tables.lock()
        if tables.hold_data():
            if not overwrite:
                raise SetupError(
                    "This site has data already. Add --overwrite to replace it all, keeping a copy, "
                    "or restore into a new --data-dir or an empty database."
                )
            with as_setup_error(f"Couldn't copy the present data to {backups.folder.path}", UNCHANGED):
                print(f"The data from before is kept in {backups.before_restore()}.", flush=True)
        before = access.Access.read()
        for table in loading.load(backup):
            print(f"The table {table!r} is not Jedi Tracker's, and was left in the backup.")
        restored = access.Access.read()
        schema.migrate()
        notes = access.keep_revoked(before, restored)
    print(*notes, sep="\n")


@transaction.atomic
def require_no_server() -> None:
    """A request under way would finish its write among other people's rows. One that starts now waits its turn."""
    # A pooler's connections keep the name of their last client. There, only those that are used from now on count.
    if pooled := pooler.is_in_use():
        time.sleep(8 * pooler.POLL)
    for _ in range(20):  # the connections of one that has just stopped take a moment to go
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stat_clear_snapshot()")
            cursor.execute(
                "SELECT FROM pg_stat_activity WHERE datname = current_database() AND starts_with(application_name, %s)"
                " AND (NOT %s OR state_change > now()) AND pid <> pg_backend_pid()",
                [startup.SERVING, pooled],
            )
            if not cursor.rowcount:
                return
        time.sleep(0.1)
    raise SetupError("The site is running. Stop every `jedi-tracker serve` on this database, and then restore.")
