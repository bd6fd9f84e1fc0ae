"""Keep the database's tables in step with the code."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.exceptions import MigrationSchemaMissing
from django.db.migrations.executor import MigrationExecutor

from jedi.setup_error import SetupError

SETUP_LOCK = int.from_bytes(b"jedi")


@contextmanager
def setup_lock() -> Iterator[None]:
    """Servers that start together on one database take turns to set it up."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [SETUP_LOCK])


def migrate() -> None:
    try:
        call_command("migrate", interactive=False, verbosity=0)
    except MigrationSchemaMissing as error:
        raise SetupError("The user in DATABASE_URL can't create tables. Make it the database's owner.") from error


def require_current() -> None:
    executor = MigrationExecutor(connection)
    if not executor.loader.applied_migrations:
        raise SetupError("There is no data in this database. Correct DATABASE_URL or --data-dir.")
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise SetupError("The data is from an earlier version. Run `jedi-tracker serve` once to bring it up to date.")
