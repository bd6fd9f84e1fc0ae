"""From a workbook or from delimited text to lines of cells, each with its number. Blank lines are left out."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice

from exchange.formats.cells import unguarded
from exchange.formats.limits import require_at_most
from exchange.formats.parsed import Unreadable
from exchange.formats.words import printable

DELIMITERS = ",;\t|"
MOST_LINES = 20_000
MOST_CELLS = 500_000
MOST_WORKSHEETS = 100
MOST_UNPACKED_MEGABYTES = 10
MOST_PARTS = 2_000  # of a workbook's zip
MOST_TAGS = 100_000  # in one row, or in any part but the cells and their texts: openpyxl takes a kilobyte for each

Line = tuple[int, list[str]]

_ROW_OR_TEXT_END = re.compile(rb"</(?:\w+:)?(?:row|si)>")
_WAY_OUT = "Copy the powers into a new spreadsheet, and bring that in."


def delimited(text: str, delimiter: str) -> Iterator[Line]:
    require_at_most(MOST_CELLS, text.count(delimiter), "cells", "This table")
    lines = list(islice(io.StringIO(text, newline=None), MOST_LINES + 1))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    row = 0  # as a spreadsheet numbers them: a cell may hold several lines
    while (number := reader.line_num + 1) <= len(lines):
        row += 1
        if number > MOST_LINES:
            raise Unreadable(f"This goes on past line {MOST_LINES:,}. {_WAY_OUT}")
        try:
            cells = next(reader)
        except csv.Error:
            # Read leniently, a quotation that is left open would swallow the rows below it.
            if reader.line_num > number or len(lines[number - 1]) > csv.field_size_limit():
                raise Unreadable(f"Line {number} has a cell that never ends. Close its quotation mark.") from None
            cells = next(csv.reader([lines[number - 1]], delimiter=delimiter, skipinitialspace=True))
        if any(texts := list(map(_text, cells))):
            yield row, texts


def worksheets(content: bytes) -> dict[str, list[Line]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which don't matter here
            return dict(_worksheets(content))
    except Unreadable:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise Unreadable("This workbook is damaged, or is not an xlsx file. Save it again as xlsx or CSV.") from error


def _worksheets(content: bytes) -> Iterator[tuple[str, list[Line]]]:
    from openpyxl import load_workbook  # slow to import, and seldom needed

    _require_small(content)
    # One reading gives each formula's saved result, and the other tells a formula from a blank.
    book, formulas = (
        load_workbook(io.BytesIO(content), read_only=True, data_only=results, keep_links=False)
        for results in (True, False)
    )
    cells = 0
    if len(book.worksheets) > MOST_WORKSHEETS:
        raise Unreadable(f"This workbook has more than {MOST_WORKSHEETS} worksheets. {_WAY_OUT}")
    for sheet, as_typed in zip(book.worksheets, formulas.worksheets, strict=True):
        sheet.reset_dimensions()  # what a file says of its own size may be wrong either way
        as_typed.reset_dimensions()
        lines = []
        for number, (row, typed) in enumerate(zip(sheet.iter_rows(), as_typed.iter_rows(), strict=True), start=1):
            cells += len(row)
            if number > MOST_LINES or cells > MOST_CELLS:
                limit = f"row {MOST_LINES:,}" if number > MOST_LINES else f"{MOST_CELLS:,} cells"
                raise Unreadable(f"The worksheet “{sheet.title}” goes on past {limit}. {_WAY_OUT}")
            for cell, source in zip(row, typed, strict=True):
                if source.data_type == "f" and cell.value is None and cell.data_type != "str":
                    raise Unreadable(
                        f"The formula in {source.coordinate} of “{sheet.title}” has no saved result. "
                        "Open the workbook in a spreadsheet program, save it, and bring it in again."
                    )
            if any(texts := [_text(cell.value) for cell in row]):
                lines.append((number, texts))
        yield sheet.title, lines


def _require_small(content: bytes) -> None:
    require_at_most(MOST_PARTS, content.count(b"PK\x01\x02"), "parts", "This workbook")
    with zipfile.ZipFile(io.BytesIO(content)) as workbook:
        # No part is ever unpacked past the size that it states.
        if sum(part.file_size for part in workbook.infolist()) > MOST_UNPACKED_MEGABYTES * 1e6:
            raise Unreadable(f"This workbook unpacks to more than {MOST_UNPACKED_MEGABYTES} MB. {_WAY_OUT}")
        for part in workbook.infolist():
            # Rows and texts are read one at a time, and all else at once.
            at_once = _ROW_OR_TEXT_END.split(workbook.read(part))
            if any(xml.count(b"<") > MOST_TAGS for xml in at_once):
                raise Unreadable(f"This workbook has more than {MOST_TAGS:,} styles, or cells in a row. {_WAY_OUT}")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unguarded(printable(str(value)).replace("\xa0", " ").strip()).strip()
