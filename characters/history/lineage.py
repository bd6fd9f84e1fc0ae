"""Who taught whom, and what, as far as one member of the campaign may know it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from django.urls import reverse

from campaigns.models import Member
from characters.history.almanac import Almanac
from characters.sheet.character import Character
from characters.sheet.ledger import Entry
from characters.training.apprenticeship import Apprenticeship
from d6.stats import Kind, Stat
from d6.training import Advance


class Person(NamedTuple):
    """A name, and no more than that unless the member may open the sheet."""

    key: int | None  # None for the teachers whom an opening sheet only names
    name: str
    url: str = ""


class Lesson(NamedTuple):
    day: int
    pip: str
    power: str
    whole: bool  # it completed the power, and was not just a pick towards it


@dataclass(eq=False)
class Tie:
    teacher: Person
    student: Person
    lessons: list[Lesson] = field(default_factory=list)
    began: bool = False  # as an apprenticeship that the member may know of
    goes_on: bool = False

    @property
    def powers(self) -> list[str]:
        return [lesson.power for lesson in self.lessons if lesson.whole]


class Lineage:
    """`teachers` and `students` are lists of generations, nearest first. A tie is in one of them at most.

    A character that the member can't see appears only as the name on lessons given to one that they can.
    """

    def __init__(self, character: Character, member: Member, almanac: Almanac) -> None:
        self.character = character
        self._visible = member.campaign.characters.visible_to(member.user).in_bulk()
        self._ties: dict[tuple[int | str | None, int], Tie] = {}
        self._add_past_teachers()
        self._add_lessons(almanac)
        self._add_apprenticeships()

        ties = list(self._ties.values())
        taught_by = [tie for tie in ties if tie.student.key == character.pk]
        taught = [tie for tie in ties if tie.teacher.key == character.pk]
        self._unplaced = [tie for tie in ties if character.pk not in (tie.student.key, tie.teacher.key)]
        self.teachers = self._generations(taught_by, near=attrgetter("student"), far=attrgetter("teacher"))
        self.students = self._generations(taught, near=attrgetter("teacher"), far=attrgetter("student"))
        self._taught_powers = {power for tie in taught_by for power in tie.powers}

    @property
    def other_powers(self) -> list[str]:
        """Those from the opening sheet, from the GM's pen, or from study alone."""
        return [power for power in self.character.sheet().powers if power not in self._taught_powers]

    def _generations(
        self, generation: list[Tie], *, near: Callable[[Tie], Person], far: Callable[[Tie], Person]
    ) -> list[list[Tie]]:
        """Each tie is placed once, so a student who taught their own teacher ends the walk."""
        generations = []
        while generation:
            generations.append(generation)
            reached = {far(tie).key for tie in generation} - {None}
            generation = [tie for tie in self._unplaced if near(tie).key in reached]
            self._unplaced = [tie for tie in self._unplaced if near(tie).key not in reached]
        return generations

    def _add_past_teachers(self) -> None:
        for key, student in self._visible.items():
            names = filter(None, map(str.strip, re.split("[,;]", student.past_teachers)))
            for name in names if student.is_accepted else ():
                self._ties[name, key] = Tie(Person(None, name), self._person(student))

    def _add_lessons(self, almanac: Almanac) -> None:
        gains = Entry.objects.standing().filter(kind=Entry.Kind.GAIN, character__in=list(self._visible))
        for entry in gains.exclude(training__teacher=None).select_related("training__teacher"):
            training = entry.training
            assert training
            assert training.teacher
            pip = "" if training.kind == Advance.POWER else training.title
            whole = any(change.stat == Stat(Kind.POWER, training.power) for change in entry.changes)
            student = self._visible[entry.character_id]
            lesson = Lesson(almanac.day_on_ledger(student, entry.day, entry.created_at), pip, training.power, whole)
            self._tie(training.teacher, student).lessons.append(lesson)

    def _add_apprenticeships(self) -> None:
        bonds = Apprenticeship.objects.filter(teacher__in=list(self._visible), student__in=list(self._visible))
        for bond in bonds.exclude(began_on=None):
            teacher, student = self._visible[bond.teacher_id], self._visible[bond.student_id]
            tie = self._tie(teacher, student)
            tie.began = True
            tie.goes_on = bond.state == Apprenticeship.State.ACTIVE and teacher.is_active and student.is_active

    def _tie(self, teacher: Character, student: Character) -> Tie:
        if (teacher.pk, student.pk) not in self._ties:
            self._ties[teacher.pk, student.pk] = Tie(self._person(teacher), self._person(student))
        return self._ties[teacher.pk, student.pk]

    def _person(self, character: Character) -> Person:
        url = reverse("history", args=[character.pk], fragment="lineage") if character.pk in self._visible else ""
        return Person(character.pk, character.name, url)
