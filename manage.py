#!/usr/bin/env python3
"""Django's commands, on the same database as scripts/run."""

import os
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path


def main() -> None:
    if not (find_spec("pgtrigger") or Path(sys.prefix, ".bootstrap-lock").exists()):
        # This Python lacks the project's packages, so start again in the scripts' environment.
        python = Path(__file__).resolve().parent / "scripts/python"
        os.execv(python, [python, "run", *sys.argv])

    import django
    from django.core.management import execute_from_command_line

    from jedi.hosting import data_folder, schema, startup
    from jedi.hosting.backup.automatic import AutomaticBackups
    from jedi.hosting.setup_error import SetupError

    if sys.argv[1:2] == ["runserver"]:
        os.environ.setdefault("DEBUG", "1")
    try:
        backups = AutomaticBackups.configured(folder := data_folder.locate())
        with startup.environment(folder), ExitStack() as stack:
            if sys.argv[1:2] == ["migrate"]:
                django.setup()
                stack.enter_context(schema.setup_lock())
                if copy := backups.before_upgrade():
                    print(f"A backup from before is in {copy}.")
            execute_from_command_line()
    except SetupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
