import sys
from pathlib import Path

import django

from exchange.snapshot import snapshot
from jedi import __version__
from jedi.hosting import schema, startup
from jedi.hosting.backup import writing
from jedi.hosting.backup.automatic import as_setup_error
from jedi.hosting.postgres import reserve
from jedi.hosting.setup_error import SetupError


def run(folder: Path, *, file: str) -> int:
    if file == "-" and sys.stdout.isatty():
        raise SetupError("A backup is not text. Name a file, or redirect standard output to one.")
    with reserve.freed_if_needed(folder), startup.environment(folder, create=False):
        django.setup()
        with as_setup_error(f"Couldn't write {file}"), schema.setup_lock(), snapshot():
            schema.require_tables()
            if file == "-":
                writing.stream(sys.stdout.buffer, __version__)
            else:
                manifest = writing.save(Path(file), __version__)
                rows = sum(table.rows for table in manifest.tables)
                print(f"Backed up {rows:,} rows to {file} ({Path(file).stat().st_size:,} bytes).")
    return 0
