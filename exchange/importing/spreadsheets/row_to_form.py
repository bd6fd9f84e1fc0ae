"""Fills a power's own form in from a row, so that a spreadsheet can make no power that the form would refuse."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from textwrap import shorten

from campaigns.web.form_data import sent
from d6.circumstances import Counts
from d6.difficulty import Level
from d6.effects import Does
from d6.powers import Power
from d6.rulebook import Rulebook
from d6.words import counted
from exchange.formats.secrets import without_secrets
from exchange.importing.spreadsheets import notation
from exchange.importing.spreadsheets.columns import (
    EFFECT_TERMS,
    OVERFLOW,
    TICKS,
    Cells,
    all_columns,
    detail_columns,
    roll_column,
)
from exchange.importing.spreadsheets.notation import ALWAYS
from exchange.importing.spreadsheets.writing import fields_of
from powers.own.fields import is_start
from powers.own.forms import PowerForm
from powers.own.part_forms import MOST_TABLES

_CHOICES = ("usable_by", "dropped_by", "proximity", "relationship", "counts", "does", "starts", "-on", "-by")
_SPELLED = {does.lower(): does.value for does in Does}
_LONGEST_SUMMARY = 200


class RowToForm:
    """What a row has no column for stays as `power` has it. So do a time and words whose cells are blank."""

    def __init__(self, cells: Cells, power: Power, book: Rulebook, *, secret: bool) -> None:
        self.cells, self.power, self.book, self.secret = cells, power, book, secret
        self.headings = {column: names[0] for column, names in all_columns(book.force_skills).items()}
        self.faults: list[str] = []
        self.remarks: list[str] = []
        self.conversions: list[str] = []  # of the row's bare numbers: "control 15 as Moderate"
        self.before = fields_of(power, book)
        self.fields = self.before | {"name": power.name}
        if overflow := cells.get(OVERFLOW):
            self.faults.append(f"It has more cells than there are headings: “{overflow[:60]}”. Is a comma unquoted?")
        self._details()
        self._rolls()
        self._costs()
        self._words()
        typed = {name: [text] for name, text in self.fields.items() if name != "requires"}
        self.form = PowerForm(sent(typed), power=power, book=book)
        if not self.faults and not self.form.is_valid():
            self.faults += self._errors()

    @contextmanager
    def _reading(self, column: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self.faults.append(f"{self.headings[column]}: {error}")

    def _details(self) -> None:
        for column in detail_columns(self.book.force_skills):
            if column in self.cells and column.endswith(TICKS):
                with self._reading(column):
                    self.fields[column] = "on" * notation.read_yes(self.cells[column])
            elif text := self.cells.get(column, ""):
                self.fields[column] = _SPELLED.get(text.lower(), text.lower()) if column.endswith(_CHOICES) else text
            elif column in self.cells and column in self.fields and not column.endswith("_by"):
                self.fields[column] = ""
            if column.endswith("-does") and self.fields.get(column) != self.before.get(column):
                for key in EFFECT_TERMS:  # they were another effect's
                    self.fields.pop(column.removesuffix("does") + key, None)

    def _rolls(self) -> None:
        cells, skills, named = self.cells, self.book.force_skills, list[str]()
        with self._reading("skills"):
            named = notation.read_skills(cells.get("skills", ""), skills)
        written = {skill: cells[roll_column(skill)] for skill in skills if roll_column(skill) in cells}
        unused = dict.fromkeys(skills if named else (), "")
        written = notation.difficulty_by_skill(unused | written, named, shared := cells.get("difficulty", ""))
        if not notation.is_nothing(shared) and shared not in written.values():
            self.remarks.append(f"Its difficulty of “{shared[:60]}” is for no skill in particular, and was not read.")
        if all(map(notation.is_nothing, written.values())):
            if self.power.skills:
                self.remarks += ["It gives no difficulty, so the rolls stay as they are."] if written else []
            else:
                self.faults.append("It gives no difficulty for any Force skill.")
            return
        for skill, text in written.items():
            with self._reading(roll_column(skill)):
                self._roll(skill, text)

    def _roll(self, skill: str, text: str) -> None:
        fields, roll, difficulty = self.fields, roll_column(skill), notation.read_difficulty(text)
        fields[f"{roll}-uses"] = "on" if difficulty else ""
        if not difficulty:
            return
        for kind in difficulty.modified_by:
            fields[f"{roll}-{kind}"] = fields[f"{roll}-{kind}"] or kind
        # The fields that set the difficulty where no level does.
        starts = [
            f"{roll}-{key}{n}" for n in range(MOST_TABLES) for key in ("ask", "rows") if self._sets_level(roll, n)
        ]
        if fields[f"{roll}-rolls"] and fields[f"{roll}-counts"] in ("", Counts.INSTEAD):
            starts += [] if fields[f"{roll}-only_if"] else [f"{roll}-rolls"]
        needed = {q.when.ask for each in self.power.rolls + self.power.further_rolls for q in each.questions if q.when}
        if difficulty.base and (ask := next((fields[field] for field in starts if fields.get(field) in needed), None)):
            self.remarks.append(f"Its {skill} difficulty stays: “{ask}” sets it, and its other rules depend on that.")
        elif difficulty.base:
            fields[f"{roll}-base"] = str(difficulty.base)
            if not self.before[f"{roll}-base"]:
                fields.update({field: "" for field in starts if field not in self.cells})
            if any(map(str.isdigit, text)):
                self.conversions.append(f"{skill} {text} as {difficulty.base}")
            if difficulty.number > Level.HEROIC.lowest:
                self.remarks.append(f"{difficulty.number} is read as Heroic, which starts at {Level.HEROIC.lowest}.")
        elif starts:
            fields[f"{roll}-base"] = ""
        elif skill not in self.power.skills:
            self.remarks.append(f"It gives no level for {skill}, so {fields[f'{roll}-base']} is assumed.")

    def _sets_level(self, roll: str, table: int) -> bool:
        with suppress(ValueError):  # which the form will put into words
            answers = self.fields.get(f"{roll}-rows{table}", "")
            return bool(answers) and is_start(answers.rpartition(":")[2].strip())
        return False

    def _costs(self) -> None:
        cells, fields = self.cells, self.fields
        if (text := cells.get("kept_up")) is not None:
            with self._reading("kept_up"):
                fields["keeping"] = ALWAYS if text.lower() == ALWAYS else "kept" if notation.read_yes(text) else ""
        if (text := cells.get("secret")) is not None:
            with self._reading("secret"):
                self.secret = notation.read_yes(text)
        for column in ("force_points", "dark_side_points"):
            if (text := cells.get(column)) is not None:
                with self._reading(column):
                    points = notation.read_count(text)
                    # A bare "yes" adds nothing to a power that says already when it is dark.
                    said = column == "dark_side_points" and (self.power.dark_side_points or self.power.dark_side_risks)
                    if not (points and said and not text[0].isdigit()):
                        fields[column] = str(points)

    def _words(self) -> None:
        cells, fields = self.cells, self.fields
        secrets: list[str] = []
        for column in ("summary", "description"):
            if cells.get(column, "") not in ("", fields[column]):
                fields[column] = without_secrets(cells[column], secrets)
        if secrets:
            self.remarks.append("What it marks as secret is left off, since whoever knows a power reads all of it.")
        if not notation.is_nothing(time := cells.get("time_to_use", "")):
            count = re.fullmatch(r"(\d{1,6})(?:[.,]0)?", time) if time != self.power.time_to_use else None
            fields["time_to_use"] = counted(int(count[1]), "round") if count else time
            self.conversions += [f"time {time} as {fields['time_to_use']}"] if count else []
        if not fields["summary"]:
            first, stop, _ = fields["description"][: _LONGEST_SUMMARY * 2].partition(". ")
            fields["summary"] = shorten(first + stop, _LONGEST_SUMMARY, placeholder="…") or f"{self.power.name}."

    def _errors(self) -> list[str]:
        form = self.form
        parts = [form, *(roll for roll in form.rolls if roll["uses"].value()), *form.effects]
        return [
            f"{self.headings.get(bound.html_name.removesuffix('-base'), bound.label)}: {error}"
            for part in parts
            for bound in part
            for error in bound.errors
        ] or list(map(str, form.non_field_errors()))
