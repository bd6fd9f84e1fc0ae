from pathlib import Path

import django

from jedi import schema, startup


def run(folder: Path, *, force: bool) -> int:
    with startup.environment(folder, create=False):
        django.setup()
        schema.require_current()
        from jedi.demo.removal import remove

        print(*remove(force=force), sep="\n")
    return 0
