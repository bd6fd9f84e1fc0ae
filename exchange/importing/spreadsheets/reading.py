"""Finds the table of powers in a spreadsheet, and reads each row's cells as they are written."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from d6.powers import FORCE_SKILLS, spelling
from d6.words import listed
from exchange.formats.cells import unescaped
from exchange.formats.limits import require_at_most
from exchange.formats.parsed import Unreadable
from exchange.formats.words import printable
from exchange.importing.spreadsheets.columns import OVERFLOW, Cells, by_heading, roll_column

MOST_POWERS = 500
MOST_TITLE_LINES = 30
MOST_COLUMNS = 500
LONGEST_CSV = 10_000_000  # characters
_LONGEST_HEADING = 100
_HEAD = 100_000  # characters, in which the headings are looked for

DELIMITERS = ",;\t|"
MOST_LINES = 20_000
MOST_CELLS = 500_000
MOST_WORKSHEETS = 100
MOST_UNPACKED_MEGABYTES = 10
MOST_PARTS = 2_000  # of a workbook's zip
MOST_TAGS = 100_000  # in one row, or in any part but the cells and their texts: openpyxl takes a kilobyte for each
Line = tuple[int, list[str]]
_ROW_OR_TEXT_END = re.compile(rb"</(?:\w+:)?(?:row|si)>")
_ADVICE = "Copy the powers into a new spreadsheet, and bring that in."


class NoPowers(Unreadable):
    def __init__(self) -> None:
        super().__init__(
            "This has no table of powers. One starts with a row of headings, like Name, Control, Sense, Alter, "
            "Requires, Kept up and Effect."
        )


@dataclass
class WrittenPower:
    cells: Cells
    place: str  # "row 4", or "Sith, row 4"


@dataclass
class PowerList:
    powers: list[WrittenPower] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # a sentence for each title, column and worksheet passed over


def has_headings_of_powers(text: str) -> bool:
    try:
        _Reader(FORCE_SKILLS).delimiter_of(text[:_HEAD])
    except NoPowers:
        return False
    return True


def read_powers(content: bytes | str, force_skills: Sequence[str] = FORCE_SKILLS) -> PowerList:
    """Bytes are an xlsx workbook. Text is a CSV file, or cells that were pasted."""
    reader = _Reader(force_skills)
    if isinstance(content, bytes):
        sheets = {title: lines for title, lines in worksheets(content).items() if lines}
        for title, lines in sheets.items():
            reader.read(lines, title if len(sheets) > 1 else "")
    else:
        require_at_most(LONGEST_CSV, len(content), "characters", "This table")
        reader.read(list(delimited(content, reader.delimiter_of(content[:_HEAD]))))
    if not reader.found.powers:
        raise (
            Unreadable("This has the headings of a table of powers, but no rows.")
            if reader.has_headings
            else NoPowers()
        )
    return reader.found


class _Reader:
    def __init__(self, force_skills: Sequence[str]) -> None:
        self.known = by_heading(force_skills)
        self.only_for_powers = {"requires", "kept_up", *map(roll_column, force_skills)}
        self.found, self.has_headings = PowerList(), False

    def delimiter_of(self, text: str) -> str:
        """The one that makes the most of a header."""
        sizes = dict.fromkeys(DELIMITERS, 0)
        for delimiter in DELIMITERS:
            with suppress(Unreadable):
                headers = (self._columns(cells) for _, cells in islice(delimited(text, delimiter), MOST_TITLE_LINES))
                sizes[delimiter] = len(next(filter(None, headers), ()))
        if not any(sizes.values()):
            raise NoPowers
        return max(sizes, key=sizes.__getitem__)

    def read(self, lines: list[Line], title: str = "") -> None:
        start = next((n for n, (_, cells) in enumerate(lines[:MOST_TITLE_LINES]) if self._columns(cells)), None)
        if start is None:
            self.found.unread.append(f"The worksheet “{title}” has no table of powers.")
            return
        self.has_headings, where = True, f" of “{title}”" if title else ""
        header, rows = lines[start][1], [line for line in lines[start + 1 :] if line[1] != lines[start][1]]
        columns = self._columns(header)
        if len(self.found.powers) + len(rows) > MOST_POWERS:
            raise Unreadable(f"This has more than {MOST_POWERS} rows of powers. Bring them in a part at a time.")
        if titles := [" ".join(filter(None, cells)) for _, cells in lines[:start]]:
            self.found.unread.append(f"Above the headings{where}: “{' / '.join(titles)[:300]}”.")
        if others := list(_other_columns(header, columns, rows)):
            self.found.unread.append(f"The column{'s' if others[1:] else ''} {listed(others)}{where}.")
        for number, texts in rows:
            cells = {column: texts[index] if index < len(texts) else "" for column, index in columns.items()}
            if overflow := ", ".join(filter(None, texts[len(header) :])):
                cells[OVERFLOW] = overflow
            self.found.powers.append(WrittenPower(cells, f"{title}, row {number}" if title else f"row {number}"))

    def _columns(self, cells: list[str]) -> dict[str, int]:
        """Where each column is, if this line is the header."""
        # A unit or a hint may follow in brackets: "Kept up (Y/N)".
        headings = [spelling(re.sub(r"\(.*", "", cell[:_LONGEST_HEADING])) for cell in cells[:MOST_COLUMNS]]
        places = {heading: index for index, heading in reversed(list(enumerate(headings)))}
        columns: dict[str, int] = {}
        for heading, column in self.known.items():
            if heading in places:
                columns.setdefault(column, places[heading])
        if "name" not in columns or len(columns) < 2:
            return {}
        of_powers = self.only_for_powers & set(columns) or "power" in headings[columns["name"]]
        return columns if of_powers or {"skills", "difficulty", "description"} <= set(columns) else {}


def _other_columns(header: list[str], columns: dict[str, int], rows: list[Line]) -> Iterator[str]:
    filled = {index for _, texts in rows for index, text in enumerate(texts[: len(header)]) if text}
    for index in sorted(filled - set(columns.values())):
        yield f"“{header[index][:_LONGEST_HEADING]}”" if header[index] else f"number {index + 1}, which has no heading"


def delimited(text: str, delimiter: str) -> Iterator[Line]:
    """Lines of cells, each with its number. Blank lines are left out."""
    require_at_most(MOST_CELLS, text.count(delimiter), "cells", "This table")
    lines = list(islice(io.StringIO(text, newline=None), MOST_LINES + 1))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    row = 0  # as a spreadsheet numbers them: a cell may hold several lines
    while (number := reader.line_num + 1) <= len(lines):
        row += 1
        if number > MOST_LINES:
            raise Unreadable(f"This goes on past line {MOST_LINES:,}. {_ADVICE}")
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
        raise Unreadable(f"This workbook has more than {MOST_WORKSHEETS} worksheets. {_ADVICE}")
    for sheet, as_typed in zip(book.worksheets, formulas.worksheets, strict=True):
        sheet.reset_dimensions()  # what a file says of its own size may be wrong either way
        as_typed.reset_dimensions()
        lines = []
        for number, (row, typed) in enumerate(zip(sheet.iter_rows(), as_typed.iter_rows(), strict=True), start=1):
            cells += len(row)
            if number > MOST_LINES or cells > MOST_CELLS:
                limit = f"row {MOST_LINES:,}" if number > MOST_LINES else f"{MOST_CELLS:,} cells"
                raise Unreadable(f"The worksheet “{sheet.title}” goes on past {limit}. {_ADVICE}")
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
            raise Unreadable(f"This workbook unpacks to more than {MOST_UNPACKED_MEGABYTES} MB. {_ADVICE}")
        for part in workbook.infolist():
            # Rows and texts are read one at a time, and all else at once.
            at_once = _ROW_OR_TEXT_END.split(workbook.read(part))
            if any(xml.count(b"<") > MOST_TAGS for xml in at_once):
                raise Unreadable(f"This workbook has more than {MOST_TAGS:,} styles, or cells in a row. {_ADVICE}")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unescaped(printable(str(value)).replace("\xa0", " ").strip()).strip()
