"""Says what a file or a paste holds. Its bytes decide, and its name only breaks a tie."""

import json
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from characters.rules.csv_table import _decode
from exchange import limits
from exchange.written import Sheets, Unreadable


@dataclass(frozen=True)
class Spreadsheet:
    """For `exchange.spreadsheets` to read. It has either `workbook`, an xlsx file, or `text`, a decoded CSV."""

    workbook: bytes = b""
    text: str = ""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Archive:
    """Our own export, for `exchange.archive` to read."""

    document: dict[str, Any]


def detect(content: bytes | str, name: str = "") -> Sheets | Spreadsheet | Archive:
    """Raises Unreadable, and nothing else. `Sheets` has at least one character or ship."""
    limits.require_size(len(content))
    if isinstance(content, bytes) and content.startswith(b"PK"):
        return Spreadsheet(workbook=content)
    text = _decode(content) if isinstance(content, bytes) else content
    if name.lower().endswith(".csv"):
        return Spreadsheet(text=text)
    if text.lstrip().startswith("{"):
        if (document := json.loads(text)).get("format") == "jedi-tracker":
            return Archive(document)
        raise Unreadable("This JSON is not a character.")
    return Sheets("Text stat block", import_module("exchange.statblocks").read(text))
