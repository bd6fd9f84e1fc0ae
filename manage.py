#!/usr/bin/env python3
"""Django's commands, on the same database as scripts/run."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


def main() -> None:
    if not (find_spec("pgtrigger") or Path(sys.prefix, ".bootstrap-lock").exists()):
        # This Python lacks the project's packages, so start again in the scripts' environment.
        python = Path(__file__).resolve().parent / "scripts/python"
        os.execv(python, [python, "run", *sys.argv])

    from django.core.management import execute_from_command_line

    from jedi import data_folder, startup
    from jedi.setup_error import SetupError

    if sys.argv[1:2] == ["runserver"]:
        os.environ.setdefault("DEBUG", "1")
    try:
        with startup.environment(data_folder.locate()):
            execute_from_command_line()
    except SetupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
