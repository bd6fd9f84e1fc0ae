"""A Roll20 sheet is a flat list of named values. This finds them by name, and knows which were never asked for."""

import re

from d6.dice import DIE, code
from exchange.formats import limits
from exchange.formats.readers.node import Node

# The sheet's own switches and running totals, which say nothing of the character.
_SETTINGS = re.compile(
    r"_reporder|version$|wilddie|whisper|options-flag|numactions|force_up|force_emptiness|painresist|cp_spent"
    r"|credit_spent|(?:wound|dex|dexpip)mod$|(?:control|sense|alter)poweractive"
)
# A row's id is usually 20 characters. One that a script made may have underscores, and so may a field's name.
_IN_A_ROW = re.compile(r"repeating_([^_]*+)_(?:(-[\w-]{19})_(.*)|(.*?)_((?:cp|credit|weapon|armor)_.*|[^_]*+))", re.I)


class Fields:
    def __init__(self) -> None:
        self._values: dict[str, Node] = {}
        self._asked: set[str] = set()
        self.sections: dict[str, dict[str, Fields]] = {}

    @classmethod
    def of(cls, attribs: Node) -> "Fields":
        sheet = cls()
        for attrib in attribs.each(limits.MOST_FIELDS):
            name, holder = attrib["name"].line(), sheet
            if in_row := _IN_A_ROW.fullmatch(name):
                section, row, name = (part for part in in_row.groups() if part is not None)
                rows = sheet.sections.setdefault(section.lower(), {})
                holder = rows.setdefault(row.lower(), cls())
            holder._put(name, attrib["current"].at(name))
            if attrib["max"]:
                attrib["max"].at(f"the maximum of {name}").leave_unread()
        limits.require_at_most(limits.MOST_ENTRIES, sum(map(len, sheet.sections.values())), "rows", "This sheet")
        return sheet

    def _put(self, name: str, value: Node) -> None:
        """Roll20 can hold a name twice, and then uses the first."""
        first = self._values.get(name.lower())
        if first is None or first.value is None:
            self._values[name.lower()] = value
        elif first.shown() != value.shown():
            value.at(f"a second {name}").leave_unread()

    @property
    def names(self) -> set[str]:
        return set(self._values)

    def __getitem__(self, name: str) -> Node:
        self._asked.add(name)
        return self._values.get(name, Node(None))

    def rows(self, section: str) -> list["Fields"]:
        return list(self.sections.get(section, {}).values())

    def number(self, name: str, untouched: int | None = None) -> int | None:
        return untouched if self[name].value is None else self[name].number()

    def rating(self, dice_name: str, pips_name: str, untouched: int = 0) -> int | None:
        """In pips. `untouched` is the dice that the sheet shows until someone changes them."""
        dice, pips = self.number(dice_name, untouched), self.number(pips_name, 0)
        if dice is None and pips:
            self[pips_name].leave_unread()
        return None if dice is None or pips is None else dice * DIE + pips

    def code(self, dice_name: str, pips_name: str, untouched: int = 0) -> str:
        """Blank if neither half was ever changed."""
        pips = self.rating(dice_name, pips_name, untouched) if self.touched(dice_name, pips_name) else 0
        return code(pips) if pips else ""

    def touched(self, *names: str) -> bool:
        return any(self[name].value is not None for name in names)

    def ranges(self, nearest: str, *bands: str) -> str:
        reaches = [self[band].line() for band in bands]
        return "-".join(filter(None, (self[nearest].line(), "/".join(reaches) if any(reaches) else "")))

    def rest(self) -> str:
        """All that says something and hasn't been asked for."""
        left = [
            f"{value.path}: {value.shown()}"
            for name, value in self._values.items()
            if value and name not in self._asked and not name.endswith("switch") and not _SETTINGS.match(name)
        ]
        self._asked |= self.names
        rows = (row.rest() for section in self.sections.values() for row in section.values())
        return "; ".join(filter(None, (*left, *rows)))
