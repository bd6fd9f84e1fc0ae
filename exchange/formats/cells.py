"""Writes tables for a spreadsheet to open. Whatever users typed stays text there, and never runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

Cell = str | int | None
Rows = Iterable[Sequence[Cell]]

# Spreadsheets skip leading spaces, and some take the full-width signs too. Counting the apostrophes that are
# already there lets `unescaped` give back exactly what was typed.
_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WIDEST_COLUMN = 60


def escaped(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(rows: Rows) -> bytes:
    """Numbers stay numbers, negative ones too. The byte order mark tells Excel that this is UTF-8."""
    file = io.StringIO()
    # All text is quoted, or a spreadsheet that splits at semicolons would start a new cell, unguarded, inside it.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([escaped(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return file.getvalue().encode("utf-8-sig")


def write_xlsx(rows: Rows, title: str) -> bytes:
    """One worksheet, whose first row is its header."""
    from openpyxl import Workbook  # slow to import, and seldom needed
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, bold = Workbook(), Font(bold=True)
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "B2"
    for number, column in enumerate(zip_longest(*rows), start=1):
        for line, value in enumerate(column, start=1):
            if isinstance(value, int):
                sheet.cell(line, number, value)
            elif value:
                # Without its type, "#N/A" would be stored as an error.
                sheet.cell(line, number, _NOT_IN_XML.sub("", escaped(value))).data_type = "s"
        sheet.cell(1, number).font = bold
        width = max(len(str(value or "")) for value in column) + 2
        sheet.column_dimensions[get_column_letter(number)].width = min(width, _WIDEST_COLUMN)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
