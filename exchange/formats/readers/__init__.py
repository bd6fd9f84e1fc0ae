"""Other programs' JSON: one character or ship, or a list or a compendium of them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from exchange.formats import limits
from exchange.formats.parsed import NoSheet, Sheets, Skipped, Unreadable, WrittenCharacter, WrittenShip
from exchange.formats.readers import foundry, roll20, swd6
from exchange.formats.readers.json_text import BrokenLine
from exchange.formats.readers.node import Node
from exchange.formats.secrets import all_without_secrets

FORMATS = (roll20, swd6, foundry)


def read(documents: list[Any]) -> Sheets:
    """Raises Unreadable unless there is at least one character or ship."""
    limits.require_at_most(limits.MOST_DOCUMENTS, len(documents), "entries")
    entries = [entry for document in documents for entry in _entries(document)]
    limits.require_at_most(limits.MOST_DOCUMENTS, len(entries), "entries")
    sheets, formats, others = Sheets(""), dict[str, None](), Counter[str]()
    size = 0
    for number, entry in foundry.current(entries, sheets.skipped):
        try:
            name, sheet = _sheet(entry)
        except Unreadable as error:
            if len(entries) == 1:
                raise
            reason = f"It is {error.what}." if isinstance(error, NoSheet) else str(error)
            sheets.skipped.append(Skipped(foundry.label(entry, number), reason))
            others[error.what if isinstance(error, NoSheet) else "unreadable"] += 1
            continue
        formats[name] = None
        if isinstance(sheet, WrittenShip):
            sheets.ships.append(sheet)
        else:
            sheets.characters.append(sheet)
        if (size := size + _size(sheet)) > limits.MOST_ENTRIES_IN_ALL:
            raise Unreadable(
                f"This file has more than the limit of {limits.MOST_ENTRIES_IN_ALL:,} skills, powers and gear."
            )
        if len(sheets.characters) + len(sheets.ships) > limits.MOST_SHEETS:
            raise Unreadable(f"This file has more than the limit of {limits.MOST_SHEETS:,} characters and ships.")
    if not formats:
        raise Unreadable(f"This file holds no character or ship. {_summary(others, sheets.skipped)}")
    sheets.format = " and ".join(formats)
    return sheets


def _entries(document: Any) -> Iterator[Any]:
    """A Foundry adventure or an exported folder keeps its documents under a key."""
    if isinstance(document, dict) and not foundry.has_payload(document):
        lists = (document.get(key) for key in ("actors", "items"))
        document = next((inner for inner in lists if inner and isinstance(inner, list)), document)
    yield from document if isinstance(document, list) else [document]


def _sheet(entry: Any) -> tuple[str, WrittenCharacter | WrittenShip]:
    if isinstance(entry, BrokenLine):
        raise Unreadable(entry.fault)
    if isinstance(entry, dict):
        for reader in FORMATS:
            if reader.recognises(entry):
                root = Node(entry)
                sheet = reader.read(root)
                sheet.secrets += root.secrets
                sheet.unread = all_without_secrets(sheet.unread + root.unread, sheet.secrets)
                sheet.source = root.shown(limits.LONGEST_SOURCE, indent=1)
                return reader.NAME, sheet
        if isinstance(entry.get("characters"), list):
            raise Unreadable("This is a list of characters as “convert” prints it. Bring in the file that it read.")
    advice = "The JSON that can be read is Foundry's (od6s), Roll20's, a .swd6.json, or a Jedi Tracker export."
    raise NoSheet("JSON of an unknown kind", advice=advice)


def _size(sheet: WrittenCharacter | WrittenShip) -> int:
    return sum(len(part) for part in vars(sheet).values() if isinstance(part, list))


def _summary(others: Counter[str], skipped: list[Skipped]) -> str:
    if not others:
        return "All that it held has been deleted." if skipped else "It is an empty list."
    counts = ", ".join(f"{count:,} × {what}" for what, count in others.most_common(5))
    return f"It has {counts}{', and more' if len(others) > 5 else ''}."
