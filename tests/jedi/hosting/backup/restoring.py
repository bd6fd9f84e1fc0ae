"""Backups made and restored inside a test's own transaction."""

import json
from zipfile import ZipFile

from django.db import connection

from jedi.commands import restore as command
from jedi.hosting.backup import tables
from jedi.hosting.backup.automatic import AutomaticBackups


def restore(path, data_folder, *, overwrite=True):
    connection.check_constraints()  # as the commit of the test's own writes would have
    with command.opened(str(path)) as backup:
        command.restore(backup, AutomaticBackups.configured(data_folder), overwrite=overwrite)


def every_row(database=connection):
    """Read without COPY, so that a fault in it can't hide on both sides."""
    with database.cursor() as cursor:
        cursor.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        names = {name for [name] in cursor.fetchall()} - tables.NEVER_COPIED
        return {name: cursor.execute(f"SELECT to_jsonb(t) FROM {name} t ORDER BY 1").fetchall() for name in names}


def repacked(path, change):
    """A sound zip of the members, and of the manifest, as `change` leaves them."""
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(members, manifest)
    with ZipFile(path := path.with_name("repacked.zip"), "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return path
