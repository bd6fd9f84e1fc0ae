"""Keep the database's tables in step with the code."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from django.core.management import call_command
from django.core.management.commands import migrate as django_migrate
from django.db import Error as DatabaseError
from django.db import connection, connections, transaction
from django.db.migrations.exceptions import MigrationSchemaMissing
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from jedi.hosting.setup_error import SetupError

SETUP_LOCK = int.from_bytes(b"jedi")


@contextmanager
def setup_lock() -> Iterator[None]:
    """Upgrades, backups and restores of one database take turns, whichever machines they run on.

    A transaction on a second connection holds the lock, because a pooler would lose one that a session holds.
    """
    with closing(connections.create_connection("default")) as holder:
        holder.set_autocommit(False)
        try:
            with holder.cursor() as cursor:
                cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
                cursor.execute(f"SELECT pg_advisory_xact_lock({SETUP_LOCK})")
            yield
        finally:
            with suppress(DatabaseError):  # a lost connection took the lock with it, and the first error is the cause
                holder.rollback()


class Migrate(django_migrate.Command):
    def migration_progress_callback(self, *_: Any, **__: Any) -> None:
        connection.check_constraints()  # PostgreSQL won't alter a table while checks on its rows are put off


@contextmanager
def making_tables() -> Iterator[None]:
    try:
        yield
    except MigrationSchemaMissing as error:
        raise SetupError("The user in DATABASE_URL can't create tables. Make it the database's owner.") from error


def migrate() -> None:
    """In one transaction, so that an upgrade that fails leaves what the earlier release can still serve."""
    refuse_newer_data()
    if is_behind():
        with making_tables(), transaction.atomic():
            call_command(Migrate(), interactive=False, verbosity=0)


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def refuse_newer_data() -> None:
    loader = MigrationLoader(connection)
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise SetupError(
            "The data is from a newer Jedi Tracker. Upgrade, or restore a backup from before the data was upgraded."
        )


def require_tables() -> None:
    if not MigrationLoader(connection).applied_migrations:
        raise SetupError("There is no data in this database. Correct DATABASE_URL or --data-dir.")


def require_current() -> None:
    require_tables()
    refuse_newer_data()
    if is_behind():
        raise SetupError("The data is from an earlier version. Run `jedi-tracker serve` once to bring it up to date.")
