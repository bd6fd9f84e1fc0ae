import json
import os
import sys
from pathlib import Path

import django

from exchange.formats.limits import LARGEST_FILE
from exchange.formats.parsed import Unreadable
from jedi.hosting.setup_error import SetupError

REFUSED = 1


def run(file: str, species: str | None) -> int:
    content = _read(file)
    # The rules live beside models, which need Django set up. Nothing connects, so the host's database is no concern.
    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "jedi.settings"
    django.setup()
    from exchange.importing.converting import convert

    try:
        converted = convert(content, file, species or "")
    except Unreadable as error:
        print(error if file == "-" else f"{file}: {error}", file=sys.stderr)
        return REFUSED
    # JSON's own escapes are ASCII, and so survive any terminal, pipe or code page.
    _print(json.dumps(converted, indent=2, ensure_ascii=sys.stdout.encoding.lower() not in ("utf-8", "utf8")))
    return 0


def _read(file: str) -> bytes:
    """One byte past the limit is enough to refuse it by, however large or endless it is."""
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            return source.read(LARGEST_FILE + 1)
    except OSError as error:
        raise SetupError(f"Can't read {file}: {error.strerror}.") from None


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:  # as with `| head`; Python would otherwise complain of it again on the way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
