"""A .db file is a log: a change appends the whole document again, and a deletion appends a marker."""

from typing import Any

from exchange.formats.parsed import Skipped
from exchange.formats.readers.node import Node


def current(entries: list[Any], skipped: list[Skipped]) -> list[tuple[int, Any]]:
    """Each document as it last stood, with its place in the file. The rest are added to `skipped`."""
    latest: dict[str | int, tuple[int, Any]] = {}
    for number, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, dict) else {}
        if "$$indexCreated" in fields or "$$indexRemoved" in fields:
            continue
        key = fields["_id"] if fields.get("_id") and isinstance(fields["_id"], str) else number
        deleted = bool(fields.get("$$deleted"))
        if earlier := latest.pop(key, None):
            reason = "It was deleted in Foundry." if deleted else "The file has a later version of it."
            skipped.append(Skipped(label(earlier[1], earlier[0]), reason))
        if not deleted:
            latest[key] = number, entry
    return list(latest.values())


def label(entry: Any, number: int) -> str:
    return (Node(entry)["name"].line()[:100] if isinstance(entry, dict) else "") or f"Entry {number:,}"
