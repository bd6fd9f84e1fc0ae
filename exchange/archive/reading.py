"""Reads an untrusted file. What comes out has the right shape, and is consistent. It needs no database."""

import re
import sys
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from django.db.models import Model
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from campaigns.models import Role, User
from campaigns.models.user import LONGEST_NAME
from exchange.archive import FORMAT, MOST_MEGABYTES, VERSION
from exchange.archive.codecs import ID
from exchange.archive.consistency import require_consistency
from exchange.archive.document import Archive, Damaged, tables_of
from exchange.archive.shapes import FLAG, LONGEST_LIST, one_of, record, text
from exchange.archive.table import Row, Scope
from exchange.archive.tables import CAMPAIGN
from exchange.archive.upgrades import require_known, upgrade
from exchange.formats.decoding import decode
from exchange.formats.limits import MEGABYTE, require_room, require_room_to_parse
from exchange.formats.parsed import Unreadable

MOST_PEOPLE = 2000

TOO_LARGE = f"That file is over the limit of {MOST_MEGABYTES} MB. To move so large a campaign, restore a backup."
NOT_OURS = "That is not a file that Jedi Tracker exported. One of those is JSON, and begins with its “format”."

_LABEL = re.compile(rb'"format"\s*+:\s*+"%s"' % FORMAT.encode())
_NAME = text(LONGEST_NAME, shortest=1)
_MEMBER: TypeAdapter[Row] = TypeAdapter(record({"name": _NAME, "role": one_of(Role)}, exporter=FLAG))
_PERSON: TypeAdapter[Row] = TypeAdapter(record({"id": ID, "name": _NAME}))
_ENDING: TypeAdapter[Row] = TypeAdapter(record({"id": ID, "fight": ID, "move": ID}))
_FAULTS = {
    "missing": "it is missing",
    "extra_forbidden": "this version of the format has no such field",
    "string_pattern_mismatch": "a text can't hold a NUL character",
    "string_unicode": "it holds half of a Unicode character",
    "dict_type": "it should be an object",
    "tuple_type": "it should be a list",
    "union_tag_invalid": "its kind is not one that this version of the format has",
}


def read(data: bytes) -> Archive:
    if len(data) > MOST_MEGABYTES * MEGABYTE:
        raise Unreadable(TOO_LARGE)
    _require_ours(data.replace(b"\0", b""))  # which leaves UTF-16 and UTF-32 readable enough
    document, warning = _parse(data)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Unreadable(NOT_OURS)
    return replace(read_document(document, len(data)), warning=warning)


def _require_ours(data: bytes) -> None:
    if not _LABEL.search(data):
        raise Unreadable(NOT_OURS)
    require_room_to_parse(data)


def read_document(document: dict[str, Any], file_size: int = 0) -> Archive:
    """Uses the document up, so that its rows are not in memory twice."""
    version = require_known(document.get("version"))
    if document.get("kind") not in tuple(Scope):
        raise Damaged("it should be “campaign” or “character”", "kind")
    kind = Scope(document["kind"])
    tables, is_old = tables_of(kind), version < VERSION
    endings = _rows(document, "round_endings", _ENDING, LONGEST_LIST) if version < 2 else []
    known = {"format", "version", "kind", "campaign", "members", "people", *(table.name for table in tables)}
    if unknown := document.keys() - known:
        raise Damaged(f"a {kind}'s file has no such part", "", None, min(unknown))

    _check(CAMPAIGN.checker(kind), document.get("campaign"), "campaign")
    archive = Archive(kind, {column.key: column.default for column in CAMPAIGN.columns(kind)} | document["campaign"])
    archive.members = _rows(document, "members", _MEMBER, MOST_PEOPLE)
    archive.people = _rows(document, "people", _PERSON, MOST_PEOPLE)
    needed = 0
    for table in tables:
        defaults = {column.key: column.default for column in table.columns(kind)}
        rows = _rows(document, table.name, table.checker(kind, is_old=is_old), table.most)
        require_room(needed := needed + len(rows) * sys.getsizeof(defaults), file_size)
        for position, row in enumerate(rows):
            rows[position] = defaults | row
        archive.rows[table.name] = rows
    _require_references(archive)
    upgrade(archive, version, endings)
    for table in tables:  # an upload is kept, and read again, as a file of today's version
        for row, key in product(archive[table.name], table.formerly) if is_old else ():
            row.pop(key, None)
    require_consistency(archive)
    return archive


def _parse(data: bytes) -> tuple[object, str]:
    """In any encoding, with a warning if that was a guess. Or else says where it breaks."""
    with suppress(ValueError):
        # As a string, a file with one emoji would be four times as large. This also keeps each short text only once.
        return from_json(data), ""
    data, warning = _as_utf8(data)
    try:
        return from_json(data), warning
    except ValueError as error:
        cause, _, place = str(error).rpartition(" at ")
    cut_short = "it stops being JSON there, as when a download is cut short"
    raise Damaged(
        _FAULTS["string_unicode"] if "hex escape" in cause else cut_short, place.replace(" column", ", column")
    )


def _as_utf8(data: bytes) -> tuple[bytes, str]:
    text, warning = decode(data)
    return text.encode(errors="replace"), warning


def _rows(document: dict[str, Any], name: str, checker: TypeAdapter[Row], most: int) -> list[Row]:
    rows = document.pop(name, [])
    if not isinstance(rows, list):
        raise Damaged("it should be a list", name)
    if len(rows) > most:
        raise Unreadable(f"This file has {len(rows):,} rows of “{name}”, and the limit is {most:,}.")
    last = 0
    for position, row in enumerate(rows, start=1):
        _check(checker, row, name, position)
        if last >= (last := row.get("id", position)):
            raise Damaged("each id should be higher than the one before", name, position, "id")
    return rows


def _check(checker: TypeAdapter[Row], row: object, table: str, position: int | None = None) -> None:
    try:
        checker.validate_python(row)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        _, should, rest = first["msg"].partition(" should ")
        usual = first["msg"].removeprefix("Value error, ").rstrip(".")
        fault = f"it should {rest}" if should and first["type"] != "value_error" else usual
        raise Damaged(_FAULTS.get(first["type"], fault), table, position, *first["loc"]) from None


def _require_references(archive: Archive) -> None:
    tables = tables_of(archive.kind)
    lists: dict[type[Model], tuple[str, list[Row]]] = {
        table.model: (table.name, archive[table.name]) for table in tables
    }
    lists[User] = "people", archive.people
    ids = {model: {row["id"] for row in rows} for model, (_, rows) in lists.items()}
    for table in tables:
        for key, _, codec, _ in table.columns(archive.kind):
            for row in archive[table.name] if codec.refers else ():
                for model, number in codec.references(row[key]) if row[key] else ():
                    if number not in ids[model]:
                        raise Damaged(f"“{lists[model][0]}” has no id {number}", table.name, row, key)
