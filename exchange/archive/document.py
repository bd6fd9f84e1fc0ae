"""A file's content, and how it is laid out as text."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from exchange.archive import FORMAT, VERSION
from exchange.archive.table import REQUIRED, Row, Scope, Table
from exchange.archive.tables import CAMPAIGN, OWN_RULES, TABLES
from exchange.formats.parsed import Unreadable

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


def tables_of(kind: Scope) -> list[Table]:
    return [table for table in TABLES if kind == Scope.CAMPAIGN or table.to_character or table in OWN_RULES]


@dataclass
class Archive:
    """Here every row has all of its keys. In the text, a value is left out if it is both empty and the default."""

    kind: Scope
    campaign: Row
    members: list[Row] = field(default_factory=list)
    people: list[Row] = field(default_factory=list)
    rows: dict[str, list[Row]] = field(default_factory=dict)
    warning: str = ""  # where the file's encoding had to be guessed

    def __getitem__(self, table: str) -> list[Row]:
        return self.rows.get(table, [])

    def by_id(self, table: str) -> dict[int, Row]:
        return {row["id"]: row for row in self[table]}

    @property
    def subject(self) -> Row:
        """What the file is of. In a character's, any others are the teachers that its ledger names."""
        return self.campaign if self.kind == Scope.CAMPAIGN else self["characters"][0]

    def to_bytes(self) -> bytes:
        file = BytesIO()
        file.writelines(self.pieces())
        return file.getvalue()

    def pieces(self) -> Iterator[bytes]:
        """A row to a line, so that it can be read, searched and compared with ordinary tools."""
        (campaign,) = self._terse(CAMPAIGN, [self.campaign])
        head = {"format": FORMAT, "version": VERSION, "kind": self.kind, "campaign": campaign}
        lists: dict[str, Iterable[Row]] = {"members": self.members, "people": self.people}
        lists |= {table.name: self._terse(table, self[table.name]) for table in tables_of(self.kind)}
        yield b"{\n" + b",\n".join(b'  "%s": %s' % (key.encode(), _encode(value)) for key, value in head.items())
        for key, rows in lists.items():
            before = opening = b',\n  "%s": [\n    ' % key.encode()
            for row in rows:
                yield before + _encode(row)
                before = b",\n    "
            if before != opening:
                yield b"\n  ]"
        yield b"\n}\n"

    def _terse(self, table: Table, rows: list[Row]) -> Iterator[Row]:
        empty = {column.key: column.default for column in table.columns(self.kind) if not column.default}
        for row in rows:
            yield {key: value for key, value in row.items() if value or value != empty.get(key, REQUIRED)}


def _encode(value: object) -> bytes:
    """Row by row, because one emoji makes a whole Python string four times as large."""
    # Pasted text can hold a byte order mark, and reading drops any that isn't escaped.
    return _ENCODER.encode(value).replace("\ufeff", "\\ufeff").encode()


class Damaged(Unreadable):
    """A fault at one place in a file of ours."""

    def __init__(self, fault: str, table: str = "", row: Row | int | None = None, *path: Any) -> None:
        """`row` is the row itself, or its position where it has no id to trust."""
        which = f"id {row['id']}" if isinstance(row, dict) else f"row {row}" if row else ""
        place = ", ".join(filter(None, (table, which, ".".join(_printable(step) for step in path))))
        at = f" at {place}" if place else ""
        super().__init__(f"This file is damaged{at}: {fault}. Export it again, or put that right in a text editor.")


def _printable(key: object) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in str(key)[:40])
