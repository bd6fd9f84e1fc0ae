"""The teachers whom a character has met. To its player, no other teacher exists."""

from typing import NamedTuple

from characters.sheet.character import Character


class Acquaintance(NamedTuple):
    teacher: Character
    teaches: bool  # still. Of a former teacher, nothing is told of what they know today.


def teachers_met(student: Character) -> list[Acquaintance]:
    bonds = student.apprenticeships.exclude(began_on=None)
    present = set(bonds.open_for_study().values_list("teacher", flat=True))
    teachers = student.campaign.characters.filter(pk__in=bonds.values("teacher")).prefetch_related("portrait")
    return [Acquaintance(teacher, teacher.pk in present) for teacher in teachers]
