"""Reads tables of species, gear and craft. Its headings say which a table is, and each row is one entry."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from characters.house_rules.table_forms import SpeciesForm
from d6.dice import parse_rating
from d6.gear import SCALES, parse_bonus
from d6.powers import spelling
from d6.stats import ATTRIBUTES
from d6.words import sentence
from exchange.formats.limits import require_at_most
from exchange.formats.parsed import Unreadable, WrittenGear, WrittenShip, WrittenShipWeapon
from exchange.formats.secrets import all_without_secrets
from exchange.formats.words import one_line, quoted
from exchange.importing.spreadsheets.reading import DELIMITERS, LONGEST_CSV, MOST_TITLE_LINES, Line, delimited
from exchange.library.models import SpeciesRow, Written

Value = TypeVar("Value")

# Each column, with its other headings.
_COLUMNS = {
    "name": ("species", "item"),
    "credits": ("cost", "price"),
    "notes": ("description", "game notes"),
    "ranges": ("range",),
    "melee_difficulty": ("difficulty",),
    "penalty": ("penalties",),
    "hull": ("body", "body strength"),
    "maneuverability": ("manoeuvrability",),
    "special_abilities": ("abilities",),
    "craft": ("ship",),
    **{attribute: (attribute[:3],) for attribute in ATTRIBUTES},
    **dict.fromkeys(("weapon", "skill", "damage", "short", "medium", "long", "ammo", "physical", "energy"), ()),
    **dict.fromkeys(("scale", "shields", "fire_control", "attribute_dice", "move"), ()),
}
_BY_HEADING = {spelling(heading): column for column, others in _COLUMNS.items() for heading in (column, *others)}
_NOT_AN_ENTRY = re.compile(r"totals?:?|```", re.IGNORECASE)  # a sum, or the end of a block pasted from a chat
_NOTHING = ("", "-", "–", "—", "n/a", "none")
_SCALES = {spelling(scale): scale for scale in SCALES}


@dataclass
class Row:
    """A cell that is never taken ends up in the notes."""

    place: str
    cells: dict[str, str]  # by column, or by its own heading where that is unknown
    remarks: list[str] = field(default_factory=list)

    def text(self, *columns: str) -> str:
        return next((self.cells.pop(column) for column in columns if column in self.cells), "")

    def value(self, column: str, parse: Callable[[str], Value]) -> Value | None:
        if column not in self.cells:
            return None
        try:
            value = parse(self.cells[column])
        except ValueError:
            self.remarks.append(f"Not read as {_label(column).lower()}, so in the notes: {quoted(self.cells[column])}.")
            return None
        del self.cells[column]
        return value

    def rest(self, separator: str = "\n", ship: WrittenShip | None = None) -> str:
        """Players read these notes, so a secret goes to the ship's secrets, or with no ship to a remark."""
        notes, secrets = self.text("notes"), list[str]()
        others = (f"{_label(column)}: {text}" for column, text in self.cells.items())
        kept = all_without_secrets([notes, *others], secrets)
        if ship:
            ship.secrets += [secret for secret in secrets if secret not in ship.secrets]
        else:
            self.remarks += [f"Kept out of the notes, which players read: “{secret}”" for secret in secrets]
        return separator.join(kept)


def table_in(text: str) -> list[Line] | None:
    """The lines of a CSV file or of pasted cells, if they are one of these tables."""
    for delimiter in DELIMITERS:
        with suppress(Unreadable):
            if _header(list(islice(delimited(text[:100_000], delimiter), MOST_TITLE_LINES))) is not None:
                break
    else:
        return None
    require_at_most(LONGEST_CSV, len(text), "characters", "This table")
    return list(delimited(text, delimiter))


def read_rows(lines: list[Line]) -> Iterator[tuple[str, Row]]:
    """Each row, with what its table holds: species, craft, craft weapons, weapons, armor or equipment."""
    if (start := _header(lines)) is None:
        raise Unreadable("It has no headings of a table of species, gear or craft.")
    header = lines[start][1]
    columns = _columns(header)
    for number, texts in lines[start + 1 :]:
        if texts != header and not any(map(_NOT_AN_ENTRY.fullmatch, texts[:1])):
            names = (*columns, *(f"column {index + 1}" for index in range(len(columns), len(texts))))
            values = (re.sub(r"^([0-9]+)\.0$", r"\1", text) for text in texts)
            cells = {name: text for name, text in zip(names, values, strict=False) if text.lower() not in _NOTHING}
            yield _contents(set(columns)), Row(f"row {number}", cells)


def _header(lines: list[Line]) -> int | None:
    return next((n for n, (_, cells) in enumerate(lines[:MOST_TITLE_LINES]) if _contents(set(_columns(cells)))), None)


def _columns(headings: list[str]) -> list[str]:
    columns: dict[str, None] = {}
    for number, heading in enumerate(headings, start=1):
        column = _BY_HEADING.get(spelling(re.sub(r"\(.*", "", heading[:100]))) or one_line(heading[:100])
        columns[column if column and column not in columns else f"{heading[:100]} column {number}".strip()] = None
    return list(columns)


def _contents(columns: set[str]) -> str:
    if {"name", "attribute_dice"} <= columns:
        return "species"
    if "hull" in columns and columns & {"name", "craft"}:
        return "craft"
    if {"craft", "weapon", "damage"} <= columns:
        return "craft weapons"
    if "dexterity" in columns or not columns & {"name", "weapon"}:
        return ""
    kinds = {"damage": "weapons", "physical": "armor", "energy": "armor", "credits": "equipment"}
    return next((kind for column, kind in kinds.items() if column in columns), "")


def read_row(contents: str, row: Row) -> Written:
    if not (name := row.text("name", "craft", "weapon")):
        raise Unreadable("It has no name.")
    if contents == "species":
        return _species(name, row)
    return _craft(name, row) if contents == "craft" else _gear(name, row)


def _gear(name: str, row: Row) -> WrittenGear:
    piece = WrittenGear(name, price=row.value("credits", _number), damage=row.text("damage"))
    piece.ranges = row.text("ranges") or "/".join(filter(None, map(row.text, ("short", "medium", "long"))))
    piece.skill, piece.difficulty, piece.penalties = map(row.text, ("skill", "melee_difficulty", "penalty"))
    piece.physical, piece.energy = (row.value(column, parse_bonus) or 0 for column in ("physical", "energy"))
    piece.ammo = row.value("ammo", _number)
    piece.notes = row.rest()
    return piece


def _craft(name: str, row: Row) -> WrittenShip:
    ship = WrittenShip(name, row.text("craft"), _scale(row), row.text("skill"))
    ratings = (row.value(column, parse_rating) or 0 for column in ("maneuverability", "hull", "shields"))
    ship.maneuverability, ship.hull, ship.shields = ratings
    ship.notes = row.rest(ship=ship)
    return ship


def mount(row: Row, ship: WrittenShip) -> None:
    """One with no damage code, such as a jammer, goes in the ship's notes."""
    name = row.text("weapon")
    if (damage := row.value("damage", parse_rating)) is None:
        ship.notes += "" if (line := f"\n{name}: {row.rest('; ', ship)}") in ship.notes else line
    else:
        skill, scale, fire_control = row.text("skill"), _scale(row), row.value("fire_control", parse_rating)
        ship.weapons.append(WrittenShipWeapon(name, damage, skill, scale, fire_control or 0, row.rest("; ", ship)))


def _species(name: str, row: Row) -> SpeciesRow:
    """It passes the same form as one that is typed in."""
    data = {"name": " ".join(re.sub("[(),:]", " ", name).split()), "attribute_dice": row.text("attribute_dice")}
    for column in (*ATTRIBUTES, "move"):
        span, raised = re.subn(r"(?<![0-9])0D(?! *\+)", "0D+1", row.text(column), flags=re.I)
        row.remarks += [f"{_label(column)} 0D is taken as 0D+1, the least that a species can have."] if raised else []
        low, _, high = span.partition("/")
        data |= {f"{column}_low": low, f"{column}_high": high or low}
    data["special_abilities"] = "\n".join((*row.text("special_abilities").split(";"), row.rest()))
    form = SpeciesForm(data, None)
    if not form.is_valid():
        raise Unreadable(*(f"{bound.label}: {error}" for bound in form for error in bound.errors))
    return dict(form.row)


def _scale(row: Row) -> str:
    return row.value("scale", _known_scale) or ""


def _known_scale(text: str) -> str:
    if (scale := _SCALES.get(spelling(text).removesuffix("scale"))) is None:
        raise ValueError(text)
    return scale


def _number(text: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,15}|[0-9]{1,3}(?:,[0-9]{3}){1,4})(?: ?(?:cr|credits))?", text, re.I)):
        raise ValueError(text)
    return int(match[1].replace(",", ""))


def _label(column: str) -> str:
    return sentence(column.replace("_", " "))
