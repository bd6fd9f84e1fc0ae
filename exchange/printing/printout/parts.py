"""A sheet put into words, in shapes that suit any game. The PDF and the shared page both draw one."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    tint: str = ""  # control, sense, alter or dark


@dataclass(frozen=True)
class Line:
    label: str
    value: str = ""
    note: str = ""
    inset: bool = False  # belongs to the line above
    faint: bool = False


@dataclass(frozen=True)
class Block:
    """A rating, with the ratings under it."""

    title: str
    value: str
    lines: Sequence[Line]


@dataclass(frozen=True)
class Panel:
    """As wide as the page: a few large figures, and a list in columns."""

    title: str
    figures: Sequence[Figure]
    lines: Sequence[Line]


@dataclass(frozen=True)
class Box:
    label: str
    ticked: bool


@dataclass(frozen=True)
class Track:
    title: str
    boxes: Sequence[Box]


@dataclass(frozen=True)
class Row:
    label: str
    cells: Sequence[str] = ()
    note: str = ""


@dataclass(frozen=True)
class Grid:
    """The first heading stands over the rows' labels."""

    headings: Sequence[str]
    rows: Sequence[Row]
    caption: str = ""


@dataclass(frozen=True)
class Passage:
    label: str
    text: str


@dataclass(frozen=True)
class Difficulty:
    label: str
    headline: str
    tint: str
    purpose: str
    tables: Sequence[Grid]
    notes: Sequence[str]


@dataclass(frozen=True)
class Card:
    name: str
    skills: Sequence[str]
    marks: Sequence[str]
    summary: str
    facts: Sequence[Passage]
    warnings: Sequence[str]
    difficulties: Sequence[Difficulty]
    description: Sequence[str]
    tables: Sequence[Grid]


@dataclass(frozen=True, kw_only=True)
class Body:
    """The part of a sheet that its game supplies."""

    figures: Sequence[Figure] = ()
    tracks: Sequence[Track] = ()
    blocks: Sequence[Block] = ()
    panels: Sequence[Panel] = ()
    tables: Sequence[Grid] = ()
    notes: Sequence[Passage] = ()
    cards: Sequence[Card] = ()
    card_tables: Sequence[Grid] = ()  # that many cards refer to


@dataclass(frozen=True)
class Dated:
    date: str
    milestones: Sequence[str]
    title: str
    detail: str
    notes: Sequence[Passage]


@dataclass(frozen=True)
class Chapter:
    title: str
    items: list[Dated]


@dataclass(frozen=True)
class PrintedJournal:
    rank: str
    caption: str
    chapters: Sequence[Chapter]


@dataclass(frozen=True)
class Printout:
    name: str
    byline: str
    dateline: str
    quote: str
    body: Body
    story: Sequence[Passage]
    journal: PrintedJournal | None = None  # only in a PDF that a member downloads
