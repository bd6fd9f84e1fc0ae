"""Behind a pooler in transaction mode, such as PgBouncer, nothing may outlast a transaction: no LISTEN, no lock."""

from django.db import connection

POLL = 0.25  # seconds between a server's checks for changes, in place of LISTEN
# A pooler makes up the process id that it gives a client.
IS_IN_USE = "SELECT pg_backend_pid() <> %s"


def is_in_use() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(IS_IN_USE, [connection.connection.info.backend_pid])
        return bool(cursor.fetchone()[0])
