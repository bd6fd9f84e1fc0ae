"""One character or ship of an import: what became of its file's words, its form as it stands, and its saving."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from django.db.models import Model
from django.http import QueryDict
from pydantic import TypeAdapter

from campaigns.web.form_data import Typed, sent, untouched
from characters.creation.draft import Whose
from characters.creation.forms.power_lines import write_new_powers
from characters.creation.numbers import NewPower
from characters.creation.opening import NewSheet
from characters.models import Character, Currency
from d6.dice import code
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import ATTRIBUTES, Kind
from d6.words import counted, listed
from exchange.formats.parsed import WrittenCharacter, WrittenShip
from exchange.formats.readers.node import paragraphs
from exchange.formats.words import printable, quoted
from exchange.importing.forms import MOST_SHOWN, ImportedSheetForm, ImportedShipForm, whose_choices
from exchange.importing.matching.character import LAYOUT, readings_of, recognise
from exchange.importing.matching.remarks import Question, Recognised, RecognisedShip, Remark, Verdict
from exchange.importing.matching.ships import recognise_ship
from exchange.importing.models import ImportedItem

Form = TypeVar("Form", bound=ImportedSheetForm | ImportedShipForm)
_LONGEST_QUOTATION = 300

_CHARACTER = TypeAdapter(WrittenCharacter)
_POINTS = {"character_points": Currency.CP.label, "force_points": Currency.FP.label}

_SHIP = TypeAdapter(WrittenShip)


class CheckedSheet(NamedTuple):
    """What is saved of a valid form. A long import would be slow, and large, if it held all the forms themselves."""

    item: ImportedItem
    sheet: NewSheet
    rows: list[Callable[..., Model]]


class CheckedShip(NamedTuple):
    item: ImportedItem
    form: ImportedShipForm


class Review(ABC, Generic[Form]):
    written: WrittenCharacter | WrittenShip

    def __init__(self, item: ImportedItem, book: Rulebook) -> None:
        self.item, self.book, self.member = item, book, item.batch.member
        if item.kind == ImportedItem.Kind.SHIP:
            self.written = _SHIP.validate_python(item.written)
        else:
            written = _CHARACTER.validate_python(item.written)
            self.written = readings_of(written).get(item.answers.get(LAYOUT), written)

    @property
    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def _remarks(self) -> Sequence[Remark]: ...

    @abstractmethod
    def _form(self, data: QueryDict | None) -> Form: ...

    @abstractmethod
    def checked(self, form: Form) -> CheckedSheet | CheckedShip: ...

    @property
    def unread(self) -> str:
        """In full, to be kept on the sheet. A remark only quotes it."""
        others = [remark.text for remark in self._remarks() if remark.verdict == Verdict.UNREAD]
        lines = [*self.written.unread, *others]
        return "\n".join(["Not read when it was brought in:", *lines]) if lines else ""

    @property
    def secrets(self) -> str:
        """No remark quotes them, since a GM reads the remarks on a player's sheet."""
        return "\n\n".join(self.written.secrets)

    @cached_property
    def remarks(self) -> list[Remark]:
        words = [quoted(text, _LONGEST_QUOTATION) for text in self.written.unread]
        remarks = [*(Remark(Verdict.UNREAD, f"Not read: {text}") for text in words), *self._remarks()]
        return sorted(remarks, key=lambda remark: list(Verdict).index(remark.verdict))

    @property
    def questions(self) -> Sequence[Question]:
        return ()

    def can_unmatch(self, remark: Remark) -> bool:
        return False

    @cached_property
    def _as_read(self) -> Form:
        return self._form(None)

    @property
    def typed(self) -> Typed:
        corrections: Typed = self.item.typed
        return untouched(self._as_read, *self._as_read.parts) | corrections

    def form(self) -> Form:
        """Bound to the corrections so far, so that it shows at once what stands in the way of saving."""
        form = self._form(data := QueryDict(mutable=True))
        sent(untouched(form, *form.parts) | self.item.typed, into=data)  # so that the form is built only once
        return form

    def keep(self, data: QueryDict) -> None:
        shown = (self._as_read, *self._as_read.parts[:MOST_SHOWN])
        as_read = untouched(*shown)
        typed = {name: list(map(printable, data.getlist(name))) for name in as_read}
        self.item.keep(typed={name: values for name, values in typed.items() if values != as_read[name]}, refusal="")


class CharacterReview(Review[ImportedSheetForm]):
    written: WrittenCharacter

    @cached_property
    def read(self) -> Recognised:
        read = recognise(replace(self.written, unread=[]), self.book, self.item.answers)
        # A power can't be without a skill. Failing the file's word, it takes one that the character has.
        likely = next(
            (skill for skill in self.book.force_skills if Sheet("", read.numbers.stats).force(skill)), "alter"
        )
        own = tuple(each._replace(skills=each.skills or (likely,)) for each in read.own_powers)
        assumed = [
            Remark(Verdict.ASSUMED, f"The file gives no skill for {quoted(each.name)}, so it uses {likely}.")
            for each in read.own_powers
            if not each.skills
        ]
        return replace(read, numbers=replace(read.numbers, own_powers=own), remarks=(*read.remarks, *assumed))

    @property
    def questions(self) -> Sequence[Question]:
        return self.read.questions

    @property
    def uses_the_force(self) -> bool:
        return any(stat.kind in (Kind.FORCE, Kind.POWER) for stat in self.read.numbers.stats)

    @property
    def summary(self) -> str:
        read, sheet = self.read, Sheet("", self.read.numbers.stats)
        counts = {
            "skill": sum(len(sheet.all(kind)) for kind in (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED)),
            "power": len(sheet.powers) + len(read.own_powers),
            "item": len(read.gear),
        }
        force = [f"{skill} {code(sheet.force(skill))}" for skill in self.book.force_skills if sheet.force(skill)]
        held = [counted(count, thing) for thing, count in counts.items() if count]
        kinds = dict.fromkeys(("Creature" if read.is_creature else read.species, read.template))
        return " · ".join(filter(None, (*kinds, *force, *held)))

    @property
    def whose(self) -> str:
        asked = self.item.batch.whose
        if asked not in whose_choices(self.member):
            asked = Character.Kind.GM.value
        if asked != Character.Kind.GM:
            return asked
        if self.read.is_creature:
            return Character.Kind.CREATURE.value
        return Character.Kind.HOLOCRON.value if self.read.is_holocron else asked

    def _remarks(self) -> Sequence[Remark]:
        remarks = [
            Remark(Verdict.OWN, f"Kept {quoted(remark.written)} as written, and not as {remark.meant}.")
            if remark.written in self.item.unmatched
            else remark
            for remark in self.read.remarks
        ]
        return [*remarks, *self._points_not_given()]

    def _points_not_given(self) -> Iterator[Remark]:
        """A book's stat blocks seldom give them, and only the party would miss them."""
        given = vars(self.written) | self.item.answers
        lacking = [label for key, label in _POINTS.items() if given[key] is None]
        if lacking and not self.questions and (not self.member.is_gm or self.whose not in Character.Kind.values):
            yield Remark(Verdict.ASSUMED, f"The file gives no {listed(lacking, 'or')}, so they were read as 0.")

    def can_unmatch(self, remark: Remark) -> bool:
        return _as_written(remark, self.typed, self.book) is not None

    def unmatch(self, written: str) -> None:
        for remark in self.remarks:
            if remark.written == written and (typed := _as_written(remark, self.typed, self.book)):
                self.item.keep(typed=self.item.typed | typed, unmatched=[*self.item.unmatched, written])

    def _form(self, data: QueryDict | None) -> ImportedSheetForm:
        notes = paragraphs(self.secrets, self.unread)
        return ImportedSheetForm(
            data, member=self.member, book=self.book, read=self.read, unread=notes, whose=self.whose
        )

    def checked(self, form: ImportedSheetForm) -> CheckedSheet:
        data, remarks = form.cleaned_data, [remark.text for remark in self.remarks]
        kept, students = data.get("whose") == Whose.KEPT, data.get("students", ())
        sheet = NewSheet(form.numbers, form.details, form.kind, kept, students=students, remarks=remarks)
        return CheckedSheet(self.item, sheet, list(form.rows()))


def _as_written(remark: Remark, typed: Typed, book: Rulebook) -> Typed | None:
    """The fields that change to put the file's own name in place of the rules'. None if there are none."""
    written, meant = " ".join(re.sub("[,;:()]", " ", remark.written).split()), remark.meant
    if not written:
        return None
    if meant in typed["powers"] and meant in book.powers:
        if book.powers.find(written):
            return None
        lines = [*typed["own_powers"], write_new_powers([NewPower(written, book.powers[meant].skills)])]
        others = [name for name in typed["powers"] if name != meant]
        return {"powers": others, "own_powers": ["\n".join(filter(None, lines))]}
    # A weapon's name by itself is matched as a specialization. Any other skill takes its specializations along.
    skill = re.escape(meant.removeprefix("the specialization "))
    line = re.compile(rf"^(\(A\) )?{skill}(?=:| [0-9])", re.MULTILINE)
    fields = {
        field: [line.sub(lambda found: f"(new) {found[1] or ''}{written.lower()}", text) for text in typed[field]]
        for field in (f"{attribute}_skills" for attribute in ATTRIBUTES)
    }
    return {field: texts for field, texts in fields.items() if texts != typed[field]} or None


class ShipReview(Review[ImportedShipForm]):
    written: WrittenShip

    @cached_property
    def read(self) -> RecognisedShip:
        return recognise_ship(replace(self.written, unread=[]), self.book)

    @property
    def summary(self) -> str:
        return f"A ship's card · {self.read.values['scale']} scale"

    def _remarks(self) -> Sequence[Remark]:
        if self.secrets and not self.member.is_gm:
            left_off = "What the file marks as secret is left off, since the whole table reads a ship's card."
            return [Remark(Verdict.ASSUMED, left_off), *self.read.remarks]
        return self.read.remarks

    def _form(self, data: QueryDict | None) -> ImportedShipForm:
        form = ImportedShipForm(
            data, member=self.member, book=self.book, read=self.read, unread=self.unread, secrets=self.secrets
        )
        form.initial["is_gms"] = self.item.batch.whose == Character.Kind.GM
        return form

    def checked(self, form: ImportedShipForm) -> CheckedShip:
        return CheckedShip(self.item, form)
