"""Reads a file that nobody vouches for. What comes out has the right shape, and is consistent. It needs no database."""

import json
from dataclasses import replace
from typing import Any

from django.db.models import Model
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from campaigns.models import Role, User
from campaigns.models.user import LONGEST_NAME
from characters.textfiles.decoding import decode
from exchange.archive import FORMAT, MOST_MEGABYTES
from exchange.archive.columns import ID
from exchange.archive.consistency import require_consistency
from exchange.archive.document import Archive, Damaged, tables_of
from exchange.archive.shapes import FLAG, one_of, record, text
from exchange.archive.table import Kind, Row
from exchange.archive.tables import CAMPAIGN
from exchange.archive.upgrades import upgrade
from exchange.limits import MEGABYTE
from exchange.written import Unreadable

MOST_PEOPLE = 2000
# Parsed, a file of nothing but brackets would take thirty times its size in memory.
MOST_BRACKETS = 5_000_000
MOST_COMMAS = 20_000_000

TOO_LARGE = f"That file is over the limit of {MOST_MEGABYTES} MB. To move so large a campaign, restore a backup."
NOT_OURS = "That is not a file that Jedi Tracker exported. One of those is JSON, and begins with its “format”."

_NAME = text(LONGEST_NAME, shortest=1)
_MEMBER: TypeAdapter[Row] = TypeAdapter(record({"name": _NAME, "role": one_of(Role)}, exporter=FLAG))
_PERSON: TypeAdapter[Row] = TypeAdapter(record({"id": ID, "name": _NAME}))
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
    if data.count(b"{") + data.count(b"[") > MOST_BRACKETS or data.count(b",") > MOST_COMMAS:
        raise Unreadable("That file holds more values than can be imported. To move it all, restore a backup.")
    try:
        # As a string, a file with one emoji would be four times as large. This also keeps each short text only once.
        document, warning = from_json(data), ""
    except ValueError:
        document, warning = _parse_as_resaved(data)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Unreadable(NOT_OURS)
    return replace(read_document(document), warning=warning)


def read_document(document: dict[str, Any]) -> Archive:
    document = dict(document)
    upgrade(document)
    if document.get("kind") not in tuple(Kind):
        raise Damaged("it should be “campaign” or “character”", "kind")
    kind = Kind(document["kind"])
    tables = tables_of(kind)
    known = {"format", "version", "kind", "campaign", "members", "people", *(table.name for table in tables)}
    if strange := document.keys() - known:
        raise Damaged(f"a {kind}'s file has no such part", "", None, min(strange))

    _check(CAMPAIGN.checker(kind), document.get("campaign"), "campaign")
    archive = Archive(kind, {slot.key: slot.default for slot in CAMPAIGN.slots(kind)} | document["campaign"])
    archive.members = _rows(document, "members", _MEMBER, MOST_PEOPLE)
    archive.people = _rows(document, "people", _PERSON, MOST_PEOPLE)
    for table in tables:
        defaults = {slot.key: slot.default for slot in table.slots(kind)}
        rows = _rows(document, table.name, table.checker(kind), table.most)
        archive.rows[table.name] = [defaults | row for row in rows]
    _require_references(archive)
    require_consistency(archive)
    return archive


def _parse_as_resaved(data: bytes) -> tuple[object, str]:
    """In any encoding, with a warning if that was a guess. Or else says where it breaks."""
    source, warning = decode(data)
    try:
        return json.loads(source), warning
    except json.JSONDecodeError as error:
        if FORMAT not in source:
            raise Unreadable(NOT_OURS) from None
        place = f"line {error.lineno}, column {error.colno}"
        raise Damaged("it stops being JSON there, as when a download is cut short", place) from None
    except (RecursionError, ValueError):
        raise Unreadable("That file nests deeper, or has a longer number, than any export does.") from None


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
        for key, _, column, _ in table.slots(archive.kind):
            for row in archive[table.name] if column.refers else ():
                for model, number in column.references(row[key]) if row[key] else ():
                    if number not in ids[model]:
                        raise Damaged(f"“{lists[model][0]}” has no id {number}", table.name, row, key)
