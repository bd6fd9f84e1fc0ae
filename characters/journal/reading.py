"""The journal as one member may read it. All but the notes is read off the ledger, so an undo removes it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q

from campaigns.models import Member
from characters.history.almanac import Almanac, has_shifted_since
from characters.journal.models import Voice, voices_of
from characters.rules.lore import lore
from characters.sheet.character import Character
from characters.sheet.ledger import ENDS_A_LESSON, IN_THE_JOURNAL, Entry, EntryQuerySet
from characters.sheet.secrets import A_SECRET
from characters.training.models import Training
from d6.stats import FORCE_SENSITIVE, Kind
from d6.training import Advance
from d6.training.force import LOWEST_TEACHER
from d6.words import listed, sentence

TURNS: dict[str, tuple[str, str]] = {
    Entry.Kind.FALL: ("Fell to the dark side", "dark"),
    Entry.Kind.ATONEMENT: ("Atoned for a Dark Side Point", "good"),
    Entry.Kind.REDEMPTION: ("Redeemed from the dark side", "good"),
}


class Milestone(NamedTuple):
    text: str
    tint: str = ""  # a Force skill's name, "dark" or "good"


class Note(NamedTuple):
    voice: Voice
    author: str
    text: str


@dataclass
class Record:
    """One item of the journal."""

    entry: Entry
    title: str = ""
    detail: str = ""
    milestones: list[Milestone] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    lesson: Training | None = None  # that ended here
    voices: list[Voice] = field(default_factory=list)  # in which the reader may write on it
    date: str = ""

    @property
    def chapter(self) -> str:
        return "In an earlier campaign" if self.entry.elsewhere else str(self.entry.adventure or "The beginning")


class Page(NamedTuple):
    records: list[Record]
    has_more: bool


class Journal:
    def __init__(self, character: Character, reader: Member) -> None:
        self.character, self.reader = character, reader

    def page(self, size: int, *, before: int | None = None, after: int | None = None) -> Page:
        """The latest first, or with `after` the earliest. Both are ids of entries, so that no page counts the rest."""
        within = Q(pk__gt=after) if after is not None else Q(pk__lt=before) if before is not None else Q()
        own = self._standing.filter(IN_THE_JOURNAL, within).order_by("-pk" if after is None else "pk")
        ids = [*own.values_list("pk", flat=True)[: size + 1], *self._first_lesson_given()]
        entries = Entry.objects.filter(within, pk__in=ids).select_related("adventure", "training__teacher__owner")
        found = sorted(entries.prefetch_related("training__notes"), key=attrgetter("pk"), reverse=after is None)
        records = [self._record(entry) for entry in found[:size]]
        self._date(records)
        return Page(records, len(found) > size)

    @property
    def _standing(self) -> EntryQuerySet:
        return Entry.objects.standing().filter(character=self.character)

    def first_student(self) -> str:
        """For an export, which leaves the student's ledger behind."""
        student = Character.objects.filter(entries__in=self._first_lesson_given()).first()
        return student.name if student else self._earlier_student

    @property
    def _earlier_student(self) -> str:
        return self.character.first_student if self.character.is_managed_by(self.reader) else ""

    def _first_lesson_given(self) -> list[int]:
        """The id of its gain, if there is one. Other players don't learn of a student who is the GM's."""
        if self._earlier_student:
            return []
        given = Entry.objects.standing().filter(kind=Entry.Kind.GAIN, training__teacher=self.character)
        if not self.character.is_managed_by(self.reader):
            given = given.filter(character__kind=Character.Kind.PLAYER)
        return list(given.order_by("created_at", "pk").values_list("pk", flat=True)[:1])

    @cached_property
    def _first_with_a_power(self) -> int | None:
        """The id of that entry. For someone who began with powers it is the opening sheet."""
        gave_one = self._standing.filter(raw_changes__contains=[[Kind.POWER, 0, 1]])
        return gave_one.order_by("sequence").values_list("pk", flat=True).first()

    def _record(self, entry: Entry) -> Record:
        if entry.character_id != self.character.pk:
            return Record(entry, milestones=[Milestone(f"A first student: {entry.character}")])
        if entry.kind == Entry.Kind.OPENING:
            return self._opening(entry)
        if entry.kind == Entry.Kind.RANK:
            if not entry.reason:
                return Record(entry, entry.summary)
            return Record(entry, milestones=[Milestone(f"A new rank: {entry.reason}")])
        if entry.kind in TURNS:
            return Record(entry, detail=entry.reason, milestones=[Milestone(*TURNS[entry.kind])])
        return self._lesson(entry, entry.training) if entry.training else Record(entry, entry.summary)

    def _opening(self, entry: Entry) -> Record:
        skills = [str(change) for change in entry.changes if change.stat.kind == Kind.FORCE]
        teachers = self.character.past_teachers
        detail = [listed(skills), teachers and f"taught by {teachers}"]
        student = self._earlier_student
        taught = [Milestone(f"A first student, in an earlier campaign: {student}")] if student else []
        return Record(entry, "The journal begins", " · ".join(filter(None, detail)), taught)

    def _lesson(self, entry: Entry, lesson: Training) -> Record:
        lesson.character = student = self.character
        record = Record(entry, sentence(entry.qualify(self._title(lesson))))
        voices = voices_of(self.reader, lesson)
        if entry.kind in ENDS_A_LESSON:
            record.lesson, record.voices, record.milestones = lesson, voices, list(self._milestones(entry, lesson))
            failed = "The roll failed" if entry.kind == Entry.Kind.FAILED_ROLL else ""
            record.detail = " · ".join(filter(None, [failed, lesson.price]))
            written = {Voice(note.voice): note.text for note in lesson.notes.all()}
        else:
            record.detail, written = "During training", {Voice.STUDENT: entry.reason}
        # The rest of the party wasn't there, and may not have met the teacher.
        if voices or student.is_managed_by(self.reader):
            record.notes = [Note(voice, voice.name_on(lesson), written[voice]) for voice in Voice if voice in written]
        return record

    def _title(self, lesson: Training) -> str:
        power = self._named(lesson.power)
        return power if lesson.kind == Advance.POWER else " and ".join(filter(None, [lesson.title, power]))

    def _named(self, power: str) -> str:
        return A_SECRET if power in self._secrets else power

    @cached_property
    def _secrets(self) -> frozenset[str]:
        """A power is secret again once the only step that brought it has been cancelled."""
        return frozenset() if self.reader.is_gm else lore(self.reader.campaign).unspoken

    def _milestones(self, entry: Entry, lesson: Training) -> Iterator[Milestone]:
        for stat, before, after in entry.changes:
            if stat == FORCE_SENSITIVE:
                yield Milestone("Became Force-sensitive")
            if stat.kind == Kind.FORCE and not before:
                yield Milestone(f"A new Force skill: {stat}", stat.name)
            if stat.kind == Kind.FORCE and before < LOWEST_TEACHER <= after:
                yield Milestone(f"Able to teach {stat}", stat.name)
            if stat.kind == Kind.POWER and entry.pk == self._first_with_a_power:
                yield Milestone(f"A first power: {self._named(stat.name)}")
        if entry.kind == Entry.Kind.GAIN and lesson.kind == Advance.LIGHTSABER:
            yield Milestone(f"A lightsaber built: {lesson.subject}")

    def _date(self, records: list[Record]) -> None:
        campaign, entries = self.reader.campaign, [record.entry for record in records]
        shifted = entries and has_shifted_since(campaign, min(entry.created_at for entry in entries))
        almanac = Almanac(campaign) if shifted else None
        for record, entry in zip(records, entries, strict=True):
            day = almanac.day(entry.day, entry.created_at) if almanac else entry.day
            record.date = entry.elsewhere or f"Day {day:,}"
