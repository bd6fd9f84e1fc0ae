"""Says what each row of a spreadsheet would do to a campaign's powers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from characters.rules.own_powers import Rewrite
from d6.powers import Power, spelling
from d6.rulebook import Rulebook
from d6.words import listed, sentence
from exchange.formats.words import one_line
from exchange.importing.matching.names import Names
from exchange.importing.matching.spellings import POWER_ALIASES
from exchange.importing.spreadsheets.columns import Cells
from exchange.importing.spreadsheets.notation import VARIES, read_names
from exchange.importing.spreadsheets.row_to_form import RowToForm
from exchange.importing.spreadsheets.writing import cells_of
from powers.own import SOURCE
from powers.own.catalogue import AmendedCatalogue, blank, chain_between
from powers.own.values import Values, as_set, power_from, values_of

AS_WRITTEN = "as_written"  # among a row's cells, once the GM has said that its name is no misspelling


class Outcome(StrEnum):
    UNREADABLE = "can't be read"
    NEW = "new"
    CHANGES = "would change"
    SAME = "no change"


class Change(NamedTuple):
    heading: str
    before: str
    after: str


@dataclass
class PowerRow:
    cells: Cells
    name: str  # as the campaign has it, if it does
    existing: Power | None = None
    guessed: bool = False  # whether that is by a near spelling
    values: Values = field(default_factory=dict)
    secret: bool = False
    changes: list[Change] = field(default_factory=list)
    conversions: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @property
    def outcome(self) -> Outcome:
        if self.faults:
            return Outcome.UNREADABLE
        return Outcome.NEW if not self.existing else Outcome.CHANGES if self.changes else Outcome.SAME

    @property
    def can_be_saved(self) -> bool:
        return self.outcome in (Outcome.NEW, Outcome.CHANGES)

    @property
    def is_suggested(self) -> bool:
        """A built-in power has tables that one cell can't match, so changing it is for the GM to ask."""
        return self.can_be_saved and not self.guessed and (not self.existing or self.existing.source == SOURCE)

    @property
    def summary(self) -> str:
        """What was read of a new power."""
        if self.outcome != Outcome.NEW:
            return ""
        rolls = [f"{skill} {roll['base'] or VARIES.lower()}" for skill, roll in self.values["rolls"].items()]
        requires = [f"requires {listed(self.values['requires'])}"] if self.values["requires"] else []
        marks = {"kept up": self.values["kept_up"], "dark": self.values["dark_side_points"]}
        return " · ".join((*rolls, *requires, *filter(marks.get, marks)))

    @property
    def changed(self) -> list[str]:
        """The headings of what changes, with a roll's details under its skill."""
        return list(dict.fromkeys(change.heading.partition(":")[0] for change in self.changes))

    @property
    def rewrite(self) -> Rewrite:
        return Rewrite(self.name, self.values, self.secret)


def compare(written: Sequence[Cells], amended: AmendedCatalogue, book: Rulebook) -> list[PowerRow]:
    aliases = POWER_ALIASES | {alias: name for name, power in amended.powers.items() for alias in power.aliases}
    existing = Names(amended.powers, aliases)
    rows = [_named(cells, existing, amended) for cells in written]
    everything = Names([*amended.powers, *(row.name for row in rows if row.name)], aliases)
    seen: set[str] = set()
    for row in rows:
        if not (key := spelling(row.name)):
            row.faults.append("It has no name.")
        elif key in seen:
            row.faults.append(f"An earlier row is {row.name} too.")
        else:
            _read(row, everything, amended, book)
        seen.add(key)
    _check_links(rows, amended)
    return rows


def _named(cells: Cells, existing: Names, amended: AmendedCatalogue) -> PowerRow:
    name = one_line(cells["name"])
    match = existing.find(name)
    if not match:
        return PowerRow(cells, name)
    power = amended.powers[match.name]
    guessed = not match.exact and spelling(name) not in map(spelling, power.aliases)
    if guessed and cells.get(AS_WRITTEN):
        return PowerRow(cells, name)
    row = PowerRow(cells, power.name, power, guessed)
    if not match.exact:
        row.remarks.append(f"Matched “{name}” as {power.name}.")
    if power.name not in amended.catalogue:
        row.remarks.append("It is hidden or switched off in this campaign, and stays so.")
    return row


def _read(row: PowerRow, everything: Names, amended: AmendedCatalogue, book: Rulebook) -> None:
    power, was_secret = row.existing or blank(row.name), row.name in amended.secrets
    filled = RowToForm(row.cells, power, book, secret=was_secret)
    row.conversions = filled.conversions
    row.remarks += filled.remarks
    row.faults += filled.faults
    requires = _requires(row, everything) if "requires" in row.cells else power.requires
    if row.faults:
        return
    row.values, row.secret = filled.form.values | {"requires": as_set(requires)}, filled.secret
    try:
        after = power_from(row.values, amended.original(row.name) if row.existing else power)
    except ValueError as error:
        row.faults.append(f"{sentence(str(error))}.")
        return
    if row.existing and (values_of(after), row.secret) != (values_of(power), was_secret):
        old = cells_of(power, book, secret=was_secret, fields=filled.before)
        new = cells_of(after, book, secret=row.secret)
        pairs = ((heading, old.get(key, ""), new.get(key, "")) for key, heading in filled.headings.items())
        row.changes = [Change(*pair) for pair in pairs if pair[1] != pair[2]]


def _requires(row: PowerRow, everything: Names) -> list[str]:
    cell = row.cells["requires"]
    names = []
    # A name may itself hold a semicolon or a bar, though never a comma.
    for part in cell.split(","):
        whole = everything.find(part)
        for text in [part] if whole and whole.exact else read_names(part):
            if not (match := everything.find(text)):
                row.faults.append(f"It requires “{text[:60]}”, which is neither in this campaign nor in this file.")
                continue
            if not match.exact:
                row.remarks.append(f"Matched the required “{text}” as {match.name}.")
            names.append(match.name)
    return names


def _check_links(rows: list[PowerRow], amended: AmendedCatalogue) -> None:
    links = {row.name: () for row in rows} | {name: power.requires for name, power in amended.powers.items()}
    links |= {row.name: tuple(row.values["requires"]) for row in rows if row.is_suggested}
    readable = [row for row in rows if row.can_be_saved]
    for row in readable:
        if loop := next(filter(None, (chain_between(links, name, row.name) for name in row.values["requires"])), None):
            row.faults.append(f"Its prerequisites run in a circle: {' → '.join((row.name, *loop))}.")
    usable = {*amended.powers, *(row.name for row in readable if not row.faults)}
    while blocked := [row for row in readable if not row.faults and not usable.issuperset(row.values["requires"])]:
        for row in blocked:
            row.faults.append(f"It requires {min(row.values['requires'].keys() - usable)}, whose row can't be read.")
        usable -= {row.name for row in blocked if not row.existing}
