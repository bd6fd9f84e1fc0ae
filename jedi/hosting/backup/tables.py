"""The site's tables as PostgreSQL has them, which may be behind this release's models or ahead of them."""

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from psycopg.sql import Identifier

HISTORY = "django_migrations"
# With a session's key, whoever read a backup could sign in to the site that it came from.
NEVER_COPIED = {HISTORY, "django_session"}
USERS_AND_CAMPAIGNS = ("campaigns_user", "campaigns_campaign")


def migrations() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def names() -> list[str]:
    """Each begins with its app's name. Anything else in the database is someone else's."""
    if not (apps := {app for app, _ in migrations()}):
        return []
    prefixes = tuple(f"{app}_" for app in {"django", *apps})
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def copied() -> list[str]:
    return [name for name in names() if name not in NEVER_COPIED]


def columns(table: str) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT attname FROM pg_attribute"
            " WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum",
            [quoted(table)],
        )
        return [name for [name] in cursor.fetchall()]


def sequences(table: str) -> dict[str, str]:
    """The quoted name of each column's sequence."""
    with connection.cursor() as cursor:
        return {each["column"]: quoted(each["name"]) for each in connection.introspection.get_sequences(cursor, table)}


def last_id(sequence: str) -> int:
    return value(f"SELECT last_value - (NOT is_called)::int FROM {sequence}")


def hold_data() -> bool:
    """A site that has only been started, and still waits for its first account, has nothing to lose."""
    return any(value(f"SELECT count(*) FROM {quoted(table)}") for table in names() if table in USERS_AND_CAMPAIGNS)


def lock() -> None:
    """Keep everyone else out until the transaction ends."""
    if tables := names():
        run(f"LOCK {listed(tables)}")


def prepare_to_copy() -> None:
    """Whatever the server's own settings, for this transaction values are spelled one way and time is no object."""
    run(
        "SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3;"
        "SET LOCAL bytea_output = hex; SET LOCAL statement_timeout = 0;"
        "SET LOCAL idle_in_transaction_session_timeout = 0"
    )


def quoted(identifier: str) -> str:
    return Identifier(identifier).as_string()


def listed(identifiers: list[str]) -> str:
    return ", ".join(map(quoted, identifiers))


def run(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)


def value(sql: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return int(cursor.fetchone()[0])
