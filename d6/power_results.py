"""Tables that say what came of using a power."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from d6.circumstances import Answers

Cells = tuple[str, ...]


class Measure(StrEnum):
    """How a roll is read against a result table."""

    MARGIN = "margin"
    MULTIPLE = "multiple"
    TOTAL = "total"

    def of(self, total: int, difficulty: int) -> int:
        if self is Measure.MARGIN:
            return total - difficulty
        return total // max(difficulty, 1) if self is Measure.MULTIPLE else total


@dataclass(frozen=True)
class Band:
    """A row of results, from `low` to `high` inclusive. None leaves that end open."""

    low: int | None
    high: int | None
    cells: Cells

    def __contains__(self, number: int) -> bool:
        return (self.low is None or self.low <= number) and (self.high is None or number <= self.high)


@dataclass(frozen=True, kw_only=True)
class ResultTable:
    """Results by how well one roll went: the power's roll with this `skill` and `purpose`."""

    skill: str
    purpose: str = ""
    by: Measure
    columns: Cells
    bands: tuple[Band, ...]

    def __post_init__(self) -> None:
        _check_widths(self.columns, (band.cells for band in self.bands))

    def result(self, total: int, difficulty: int) -> dict[str, str]:
        """The row reached, by column. Empty below the first."""
        score = self.by.of(total, difficulty)
        return next((dict(zip(self.columns, band.cells, strict=True)) for band in self.bands if score in band), {})


@dataclass(frozen=True, kw_only=True)
class Lookup:
    """Results that follow from a circumstance, whatever the roll: damage by an object's weight."""

    ask: str
    columns: Cells
    rows: tuple[tuple[str, Cells], ...]

    def __post_init__(self) -> None:
        _check_widths(self.columns, (cells for _, cells in self.rows))

    def result(self, answers: Answers) -> dict[str, str]:
        """The row for the answer given, by column. Empty where the table has none."""
        answer = answers.get(self.ask)
        return next((dict(zip(self.columns, cells, strict=True)) for label, cells in self.rows if label == answer), {})


def _check_widths(columns: Cells, rows: Iterable[Cells]) -> None:
    if {len(cells) for cells in rows} != {len(columns)}:
        raise ValueError(f"a table needs rows, each with one cell for each of its columns ({', '.join(columns)})")
