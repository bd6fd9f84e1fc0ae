"""What sorts of data the database holds now, whatever their names, ids and exact numbers."""

import re

from django.db import connection
from django.db.models import QuerySet

from exchange.archive.tables import CAMPAIGN, TABLES

USUAL_SIZE = 50  # of a number, a text or a list; each doubling beyond it is another shape
EVERY_ROW = " UNION ALL ".join(
    f"SELECT '{table.name}', json_agg(t) FROM {table.model._meta.db_table} t"
    for table in (CAMPAIGN, *TABLES)
    if not table.importer
)


def stored_shapes(gms):
    """The outline of each row, and of each value in its JSON, and whatever is unusual in either."""
    shapes = set()
    for table, rows in _rows_to_export(gms):
        for row in rows or ():
            shapes.add((table, *map(_outline, row.values())))
            for column, value in row.items():
                if column != "id" and not column.endswith("_id"):
                    shapes.update(_details(value, table, column))
    return shapes


def _rows_to_export(gms):
    with connection.cursor() as cursor:
        yield from cursor.execute(EVERY_ROW).fetchall()
    for table in TABLES:
        for gm in gms if table.importer else ():
            yield table.name, QuerySet(table.model).filter(table.only(gm)).values()


def _outline(value):
    """A choice or an address is itself, less its digits. Anything else is null, empty, negative or none of them."""
    if isinstance(value, str) and re.fullmatch(r"[a-z_]+|/\S*", value):
        return re.sub(r"\d", "", value)
    if isinstance(value, int) and value < 0:
        return "negative"
    return None if value is None else bool(value)


def _details(value, *path):
    yield *path, type(value), _outline(value)
    match value:
        case dict():
            for key, each in value.items():
                yield from _details(each, *path, key)
        case list():
            for each in value:
                yield from _details(each, *path, list)
        case str():
            yield from ((*path, character) for character in re.findall(r"[^ -~]|\\", value))
    size = len(value) if isinstance(value, str | list) else value
    if isinstance(size, int) and abs(size) > USUAL_SIZE:
        yield *path, size.bit_length()
