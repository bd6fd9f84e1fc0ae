"""The built-in library, read once from powers/data/: stat blocks in stock/, and gear in tables/."""

from collections.abc import Iterator, Mapping
from functools import cache

from characters.rules.rulebook import default_rulebook
from d6.powers import slugify
from exchange.cast import spreadsheets
from exchange.cast.entries import entry_of
from exchange.formats import statblocks
from exchange.library.models import LibraryEntry, Written
from powers import tables

SHELVES = (
    *("empire", "fringe", "rebels", "republic", "droids", "creatures", "teachers"),
    *("starfighters", "transports", "capital ships", "vehicles"),
)
GEAR = ("weapons", "armor", "equipment")


def stat_blocks(shelf: str) -> list[str]:
    file = tables.DATA.parent / "stock" / f"{slugify(shelf)}.txt"
    return [f"{block.strip()}\n" for block in file.read_text(encoding="utf-8-sig").split("\n---\n")]


@cache
def stock() -> Mapping[str, LibraryEntry]:
    """By key, shelf by shelf. An entry's one tag is its shelf."""
    book, entries = default_rulebook(), {}
    for shelf, written in _written():
        entry = entry_of(written, book, [shelf])
        entry.slug, entry.written = slugify(f"{shelf} {entry.name}"), written
        entries[entry.slug] = entry
    return entries


def _written() -> Iterator[tuple[str, Written]]:
    for shelf in SHELVES:
        for block in stat_blocks(shelf):
            yield from ((shelf, written) for written in statblocks.read(block))
    for shelf in GEAR:
        for cells in tables.rows(shelf):
            row = spreadsheets.Row("", {column: text for column, text in cells.items() if text})
            yield shelf, spreadsheets.read_row(shelf, row)
