"""The teachers whom a character has met. To its player, no other teacher exists."""

from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from characters.sheet import referee
from characters.sheet.character import Character


class Acquaintance(NamedTuple):
    teacher: Character
    teaches: bool  # still. Of a former teacher, nothing is told of what they know today.


def teachers_met(student: Character) -> list[Acquaintance]:
    met = student.campaign.characters.filter(mentorships__student=student, mentorships__began_on__isnull=False)
    is_open = Q(~referee.appointed().is_dead(), status=Character.Status.ACTIVE, mentorships__state="active")
    bonds: QuerySet[Any] = met.select_related("portrait").defer("portrait__image").annotate(is_open=is_open)
    present = {teacher for teacher in bonds if teacher.is_open}  # they may have parted, and begun again
    return [Acquaintance(teacher, teacher in present) for teacher in dict.fromkeys(bonds)]
