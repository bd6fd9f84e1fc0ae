"""A whole site in one file: a zip of every table as COPY writes it, with a manifest.

It holds rows and the names of migrations, and no SQL, so it needs no pg_dump and suits any version of PostgreSQL.
"""


class BackupError(Exception):
    """Why a file can't be written or restored, in one line for the host."""
