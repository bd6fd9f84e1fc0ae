"""Finds the table of powers in a spreadsheet, and reads each row's cells as they are written."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from d6.powers import FORCE_SKILLS
from d6.words import listed
from exchange.formats.limits import require_at_most
from exchange.formats.parsed import Unreadable
from exchange.importing.spreadsheets.columns import OVERFLOW, Cells, by_heading, roll_column
from exchange.importing.spreadsheets.grids import DELIMITERS, Line, delimited, worksheets
from powers.own.catalogue import spelling

MOST_POWERS = 500
MOST_TITLE_LINES = 30
MOST_COLUMNS = 500
LONGEST_CSV = 10_000_000  # characters
_LONGEST_HEADING = 100
_HEAD = 100_000  # characters, in which the headings are looked for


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
        raise Unreadable("This has the headings of a table of powers, but no rows.") if reader.headed else NoPowers()
    return reader.found


class _Reader:
    def __init__(self, force_skills: Sequence[str]) -> None:
        self.known = by_heading(force_skills)
        self.telling = {"requires", "kept_up", *map(roll_column, force_skills)}
        self.found, self.headed = PowerList(), False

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
        self.headed, where = True, f" of “{title}”" if title else ""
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
        of_powers = self.telling & set(columns) or "power" in headings[columns["name"]]
        return columns if of_powers or {"skills", "difficulty", "description"} <= set(columns) else {}


def _other_columns(header: list[str], columns: dict[str, int], rows: list[Line]) -> Iterator[str]:
    filled = {index for _, texts in rows for index, text in enumerate(texts[: len(header)]) if text}
    for index in sorted(filled - set(columns.values())):
        yield f"“{header[index][:_LONGEST_HEADING]}”" if header[index] else f"number {index + 1}, which has no heading"
