"""Says what a file or a paste holds. Its content decides, and its name only chooses the words of a refusal."""

import re
from dataclasses import dataclass, replace
from typing import Any

from exchange.archive import FORMAT
from exchange.archive.document import Archive
from exchange.archive.reading import read, read_document
from exchange.formats import limits, readers, statblocks
from exchange.formats.decoding import Decoded, NotText, decode, plain_lines
from exchange.formats.parsed import Sheets, Unreadable, WrittenCharacter, WrittenShip
from exchange.formats.readers.json_text import BrokenJson, documents
from exchange.importing.spreadsheets.reading import NoPowers, has_headings_of_powers

_FENCED = re.compile(r"\s*+```[a-z]{0,10}\n(.*)```\s*+", re.DOTALL | re.IGNORECASE)
_MAY_BE_JSON = re.compile(r"\s*+(?://.*+\s++)*+[\[{]")
# BBCode and wiki markup start with brackets too.
_MEANT_AS_JSON = re.compile(r"""\s*+(?://.*+\s++)*+[\[\s]*+\{\s*+(?:["'“/]|\w++\s*+:|\Z)""")
_EXPORTED = re.compile(rb'\{\s*+"format": ?"%s"' % FORMAT.encode())
_ADVICE = {
    "image/": "Text in a picture can't be read: type or paste the stat block.",
    "application/zip": "Unpack it, and bring in the files inside. A site's backup is for “jedi-tracker restore”.",
}
_OTHER_ADVICE = "Copy the stat block's text from it, and paste that. Save a table of powers as .xlsx or .csv."


@dataclass(frozen=True)
class Spreadsheet:
    """For `read_powers`. It has either `workbook`, an xlsx file, or `text`, a decoded CSV."""

    workbook: bytes = b""
    text: str = ""
    warnings: tuple[str, ...] = ()


def detect(content: bytes | str, name: str = "") -> Sheets | Spreadsheet | Archive:
    """Raises Unreadable, and nothing else. `Sheets` has at least one character or ship."""
    limits.require_size(len(content))
    if isinstance(content, bytes) and _EXPORTED.match(content):
        return read(content)  # in half the memory
    try:
        text, warning = decode(content) if isinstance(content, bytes) else Decoded(plain_lines(content))
    except NotText as error:
        if isinstance(content, bytes) and b"xl/workbook.xml" in content and b"word/document" not in content:
            return Spreadsheet(workbook=content)
        advice = (advice for start, advice in _ADVICE.items() if error.mime_type.startswith(start))
        raise Unreadable(f"{error} {next(advice, _OTHER_ADVICE)}") from None
    if text.startswith("{\\rtf"):  # it is text, and its codes would be read as part of the names
        raise Unreadable(f"This is a Rich Text document. {_OTHER_ADVICE}")
    if fenced := _FENCED.fullmatch(text):  # as copied from a chat
        text = fenced[1]
    if not text.strip():
        raise Unreadable("This file is empty." if isinstance(content, bytes) else "There is no text to read.")
    warnings, extension = (warning,) if warning else (), name.lower().rpartition(".")[2]
    match _json(text, extension):
        case None:
            found = _text(text, extension)
        case [{"format": str(label)} as document] if label == FORMAT:
            return replace(read_document(document, len(text)), warning=warning)
        case parsed:
            text = ""  # to free it: it can be four times the file's size
            found = readers.read(parsed)
    if found is None:
        return Spreadsheet(text=text, warnings=warnings)
    found.warnings[:0] = warnings
    return found


def _json(text: str, extension: str) -> list[Any] | None:
    if not _MAY_BE_JSON.match(text):
        return None
    try:
        return documents(text)
    except BrokenJson:
        if extension in ("json", "db") or _MEANT_AS_JSON.match(text):
            raise
        return None


def _text(text: str, extension: str) -> Sheets | None:
    """None for a table of powers."""
    if has_headings_of_powers(text):
        return None
    try:
        blocks = statblocks.read(text)
    except Unreadable:
        if extension in ("csv", "tsv"):
            raise NoPowers from None
        if extension == "json":
            documents(text)  # which says where it breaks
        raise
    characters = [block for block in blocks if isinstance(block, WrittenCharacter)]
    return Sheets("Text stat block", characters, [block for block in blocks if isinstance(block, WrittenShip)])
