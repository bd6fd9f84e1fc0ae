"""Brings an older file up to today's version. Every version ever released stays readable.

Any change to what is written takes a new `VERSION`, so that an older release refuses the file whole. A new table, or
a new field with a default, needs nothing more. For anything else, add a function here that rewrites the document in
place. It is given a file that is yet to be checked. Keep a fixture of each version in tests/exchange/archive/.
"""

from collections.abc import Callable
from typing import Any

from exchange.archive import VERSION
from exchange.formats.parsed import Unreadable

FROM_VERSION: dict[int, Callable[[dict[str, Any]], None]] = {}


def upgrade(document: dict[str, Any]) -> None:
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise Unreadable("This file's “version” should be a whole number, from 1. Export it again.")
    if version > VERSION:
        raise Unreadable(
            f"A newer Jedi Tracker wrote this file: its format is version {str(version)[:10]}, and this site reads up "
            f"to version {VERSION}. Ask this site's host to upgrade, then import the same file again."
        )
    for older in range(version, VERSION):
        if step := FROM_VERSION.get(older):
            step(document)
    document["version"] = VERSION
