from collections.abc import Iterator
from contextlib import contextmanager

from django.db import models
from django.urls import reverse

from campaigns.models import Member, User
from campaigns.refusal import Code, Refusal
from characters.sheet import referee
from characters.sheet.character import Character
from characters.training.apprenticeship import Apprenticeship

LONGEST_WISH = 500
SEARCH_CHANGED = "That search has been answered, changed or withdrawn since you opened it."


class TeacherSearchQuerySet(models.QuerySet["TeacherSearch"]):
    def waiting_for(self, member: Member) -> "TeacherSearchQuerySet":
        if not member.is_gm:
            return self.none()
        alive = ~referee.appointed().is_dead("character")
        return self.filter(alive, character__campaign=member.campaign_id, character__status=Character.Status.ACTIVE)

    def named(self, key: str, member: Member) -> "TeacherSearch | None":
        """The one whose id is in an address, if it still waits."""
        return next((search for search in self.waiting_for(member) if str(search.pk) == key), None)

    def begin(self, student: Character, wish: str, *, by: User) -> "TeacherSearch":
        """It replaces any earlier search, so an answer to that one is refused."""
        with student.changing(by) as member:
            student.require_manager(member)
            student.require_active()
            referee.require_alive(student)
            if not student.is_living:
                raise Refusal(f"A {student.kind} takes no lessons.", code=Code.INVALID)
            self.filter(character=student).delete()
            search = self.create(character=student, wish=wish)
            student.campaign.write.asked(search, f"{student} looks for a teacher: {wish}")
            return search

    def withdraw(self, student: Character, *, by: User) -> None:
        with student.changing(by) as member:
            student.require_manager(member)
            if not self.filter(character=student).delete()[0]:
                raise Refusal("That search has been answered or withdrawn already.", code=Code.ALREADY_DONE)
            student.tell(f"The GM withdrew {student}'s search for a teacher.", unless=by)


class TeacherSearch(models.Model):
    """What a character is looking for in a teacher. It is deleted once the GM has answered."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="teacher_search")
    wish = models.CharField(max_length=LONGEST_WISH)

    objects = TeacherSearchQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.character}'s search for a teacher"

    def answer(self, teacher: Character, *, by: User, note: str = "") -> Apprenticeship:
        """With a stranger, or with one who teaches the student already."""
        student = self.character
        with self._closing(by):
            bond = student.apprenticeships.unended().filter(teacher=teacher).first()
            bond = bond or Apprenticeship.objects.arrange(teacher=teacher, student=student, by=by)
            if bond.state == Apprenticeship.State.ACTIVE:
                news, url = f"{self} has led to {teacher}.", reverse("teacher", args=[student.pk, teacher.pk])
            else:
                news, url = f"{self} has led to {teacher}, whose player is asked to agree.", ""
            student.tell(f"{news} {note}".strip(), unless=by, url=url)
            return bond

    def decline(self, *, by: User, note: str) -> None:
        with self._closing(by):
            if not note.strip():
                raise Refusal("Tell the player why, or where to look next.", field="note")
            self.character.tell(f"{self} has found nobody. {note}", unless=by)

    @contextmanager
    def _closing(self, by: User) -> Iterator[None]:
        with self.character.changing(by) as member:
            member.require_gm()
            if not TeacherSearch.objects.filter(pk=self.pk).delete()[0]:
                raise Refusal(SEARCH_CHANGED, code=Code.STALE)
            yield
