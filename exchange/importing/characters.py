from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from django.http import QueryDict
from pydantic import TypeAdapter

from characters.creation.draft import Whose
from characters.models import Character, Currency, Opening, Profile
from characters.sheet.story import Story
from d6.dice import code
from d6.sheet import Sheet
from d6.stats import Kind
from d6.words import counted, listed
from exchange.formats.parsed import WrittenCharacter
from exchange.formats.readers.node import paragraphs
from exchange.formats.words import quoted
from exchange.importing import unmatching
from exchange.importing.forms.sheet import ImportedSheetForm, whose_choices
from exchange.importing.matching import Question, Recognised, Remark, Verdict, recognise
from exchange.importing.reviews import Review

_WRITTEN = TypeAdapter(WrittenCharacter)
_POINTS = {"character_points": Currency.CP.label, "force_points": Currency.FP.label}


class CharacterReview(Review[ImportedSheetForm]):
    @cached_property
    def read(self) -> Recognised:
        written = replace(_WRITTEN.validate_python(self.item.written), unread=[])
        read = recognise(written, self.book, self.item.answers)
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
        has_body = any(stat.kind is Kind.ATTRIBUTE for stat in self.read.numbers.stats)
        is_holocron = not has_body and "holocron" in f"{self.read.name} {self.read.template}".lower()
        return Character.Kind.HOLOCRON.value if is_holocron else asked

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
        given = self.item.written | self.item.answers
        lacking = [label for key, label in _POINTS.items() if given[key] is None]
        if lacking and not self.questions and (not self.member.is_gm or self.whose not in Character.Kind.values):
            yield Remark(Verdict.ASSUMED, f"The file gives no {listed(lacking, 'or')}, so they were read as 0.")

    def can_unmatch(self, remark: Remark) -> bool:
        return unmatching.unmatched(remark, self.typed, self.book) is not None

    def unmatch(self, written: str) -> None:
        for remark in self.remarks:
            if remark.written == written and (typed := unmatching.unmatched(remark, self.typed, self.book)):
                self.item.keep(typed=self.item.typed | typed, unmatched=[*self.item.unmatched, written])

    def _form(self, data: QueryDict | None) -> ImportedSheetForm:
        notes = paragraphs(self.secrets, self.unread)
        return ImportedSheetForm(data, member=self.member, read=self.read, unread=notes, whose=self.whose)

    def _create(self, form: ImportedSheetForm) -> str:
        data = form.cleaned_data
        character = Opening.objects.enter(
            self.member.campaign,
            form.numbers,
            form.details,
            by=self.member.user,
            kind=form.kind,
            kept=data.get("whose") == Whose.KEPT,
            students=data.get("students", ()),
            remarks=[remark.text for remark in self.remarks],
        )
        Profile.objects.create(character=character, **{passage.name: data[passage.name] for passage in form.passages})
        if data["unread"]:
            Story(character, self.member).write(form.notes, data["unread"])
        for part in form.parts:
            if part.is_taken:
                part.piece_for(character).save()
        return character.get_absolute_url()
