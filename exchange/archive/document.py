"""A file's content, its summary, and how it is laid out as text."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from typing import Any, Self

from campaigns.games import GameName
from characters.models import Character
from exchange.archive import FORMAT, VERSION
from exchange.archive.table import REQUIRED, Row, Scope, Table
from exchange.archive.tables import CAMPAIGN, OWN_RULES, TABLES
from exchange.formats.parsed import Unreadable

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)

COUNTED = {
    "Characters": ["characters"],
    "Adventures": ["adventures"],
    "Ledger entries": ["entries"],
    "Steps of training": ["training"],
    "Rolls": ["rolls", "mettle_rolls"],
    "Pieces of gear": ["weapons", "armor", "items"],
    "Ships": ["ships"],
    "Portraits": ["portraits"],
    "Own rules": ["own_skills", "own_species", "own_templates", "own_powers"],
}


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
        file.writelines(self.chunks())
        return file.getvalue()

    def chunks(self) -> Iterator[bytes]:
        """A row to a line, so that it can be read, searched and compared with ordinary tools."""
        (campaign,) = self._without_defaults(CAMPAIGN, [self.campaign])
        head = {"format": FORMAT, "version": VERSION, "kind": self.kind, "campaign": campaign}
        lists: dict[str, Iterable[Row]] = {"members": self.members, "people": self.people}
        lists |= {table.name: self._without_defaults(table, self[table.name]) for table in tables_of(self.kind)}
        yield b"{\n" + b",\n".join(b'  "%s": %s' % (key.encode(), _encode(value)) for key, value in head.items())
        for key, rows in lists.items():
            before = opening = b',\n  "%s": [\n    ' % key.encode()
            for row in rows:
                yield before + _encode(row)
                before = b",\n    "
            if before != opening:
                yield b"\n  ]"
        yield b"\n}\n"

    def _without_defaults(self, table: Table, rows: list[Row]) -> Iterator[Row]:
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


@dataclass(frozen=True)
class Summary:
    """For a preview. It is kept beside the file, which is slow to read."""

    kind: str
    campaign: Row
    counts: list[tuple[str, int]]
    span: list[str]  # the dates of the first and the last entry
    party: list[Row]
    teachers: list[str]  # in a character's file
    has_secrets: bool

    @classmethod
    def of(cls, archive: Archive) -> Self:
        characters, is_whole = archive["characters"], archive.kind == Scope.CAMPAIGN
        counts = {label: sum(len(archive[table]) for table in tables) for label, tables in COUNTED.items()}
        if not is_whole:
            del counts["Characters"]
        times = [datetime.fromisoformat(entry["created_at"]) for entry in archive["entries"]]
        return cls(
            kind=archive.kind,
            campaign=archive.campaign,
            counts=[(label, count) for label, count in counts.items() if count],
            span=[f"{time:%d %b %Y}" for time in (min(times), max(times))] if times else [],
            party=[row for row in characters if row["kind"] == Character.Kind.PLAYER],
            teachers=[] if is_whole else [row["name"] for row in characters[1:]],
            has_secrets=any(profile["gm_notes"] or profile["count_is_secret"] for profile in archive["profiles"]),
        )

    @property
    def game(self) -> str:
        return GameName(self.campaign["game"]).label
