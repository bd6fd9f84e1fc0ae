"""What sorts of data the database holds now, whatever their ids, names and exact numbers."""

import re

from django.db import connection
from django.db.models import QuerySet

from exchange.archive.tables import CAMPAIGN, TABLES
from powers import tables

WORD = re.compile(r"[a-z_]+")
COUNTER = re.compile(r"(^|_)(id|revision)$")
CONDITIONS = {"condition", "before", "after"}  # wherever one is stored, the same code exports and checks it
SKILLS = tables.skills()  # each is a name like any other, and no choice
LARGE = 64  # for a number, a text or a list; from here, eight times as much is another shape
EVERY_ROW = " UNION ALL ".join(
    f"SELECT '{table.name}', json_agg(t) FROM {table.model._meta.db_table} t"
    for table in (CAMPAIGN, *TABLES)
    if not table.importer
)


def stored_shapes(gms):
    """A shape is a place (a table, a kind of row, a column and any path into its JSON), and a trait of its value."""
    return {
        shape
        for table, rows in _rows_to_export(gms)
        for row in rows or ()
        for column, value in row.items()
        for shape in _shapes(bool(value) if COUNTER.search(column) else value, table, row.get("kind"), column)
    }


def _rows_to_export(gms):
    with connection.cursor() as cursor:
        yield from cursor.execute(EVERY_ROW).fetchall()
    for table in TABLES:
        for gm in gms if table.importer else ():
            yield table.name, QuerySet(table.model).filter(table.only(gm)).values()


def _shapes(value, *place):
    yield place, type(value), bool(value)
    column = place[0], *place[2:]  # how a value is spelled, or how large it is, matters alike in each kind of row
    match value:
        case dict():
            inside = ("a condition", None) if place[-1] in CONDITIONS else (place[0], None, *place[2:])
            for key, each in value.items():
                yield from _shapes(each, *inside, key if WORD.fullmatch(key) else "a name")
        case list():
            for each in value:
                yield from _shapes(each, *place, "an item")
        case str() if value in SKILLS:
            pass
        case str() if WORD.fullmatch(value) or value.startswith("/"):  # a choice or an address
            yield place, re.sub(r"\d", "", value)
        case str():
            yield from ((column, odd_character) for odd_character in re.findall(r"[^ -~]|\\", value))
        case int() if value < 0:
            yield place, "negative"
    size = len(value) if isinstance(value, str | list) else value
    if isinstance(size, int) and abs(size) >= LARGE:
        yield column, "large", size.bit_length() // 3
