"""The rows that a queue is read from, in one query."""

from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Count, Q, Subquery
from django.db.models.functions import Coalesce

from campaigns.bundle import Bundle, Parts, Slot, attach
from campaigns.models import Adventure, Member, User

if TYPE_CHECKING:
    from characters.sheet.character import Character
    from characters.training.models import Training


class QueueRows(NamedTuple):
    steps: list["Training"]  # the open ones
    teachers: list["Character"]  # those that the character can study with today
    asked: set[int]  # the teachers whose players have yet to agree
    finished: list["Training"]  # since the last adventure ended


def queue_rows(character: "Character") -> QueueRows:
    rows = _rows(character=character.pk, campaign=character.campaign_id)
    teachers = {teacher.pk: teacher for teacher in rows["teachers"]}
    owners = {owner.pk: owner for owner in rows["owners"]}
    for owner in owners.values():
        attach(owner, user=[user for user in rows["users"] if user.pk == owner.user_id])
    for teacher in teachers.values():
        teacher.owner = owners.get(teacher.owner_id)
        attach(teacher, stat_rows=[row for row in rows["stats"] if row.character_id == teacher.pk])
    for step in rows["steps"]:
        step.character, step.teacher = character, teachers.get(step.teacher_id)
    asked = {bond.teacher_id for bond in rows["offers"]}
    return QueueRows(rows["steps"], [teachers[bond.teacher_id] for bond in rows["bonds"]], asked, rows["finished"])


@Bundle
def _rows(character: Slot, campaign: Slot) -> Parts:
    from characters.sheet.character import Character
    from characters.sheet.holdings import StatValue
    from characters.training.apprenticeship import Apprenticeship
    from characters.training.models import Training

    steps = Training.objects.filter(character=character)
    bonds = Apprenticeship.objects.open_for_study().filter(student=character)
    teachers = bonds.order_by().values("teacher").union(steps.open().order_by().values("teacher"))
    ended = Adventure.objects.filter(~Q(ended_on=None), campaign=campaign).order_by()
    interval = Coalesce(Subquery(ended.values("campaign").annotate(count=Count("pk")).values("count")), 0)
    return {
        "steps": steps.open(),
        "bonds": bonds,
        "offers": Apprenticeship.objects.filter(student=character, state="offered", teacher__status="active"),
        "teachers": Character.objects.filter(pk__in=teachers).order_by(),
        "stats": StatValue.objects.filter(character__in=teachers),
        "owners": Member.objects.filter(campaign=campaign),
        "users": User.objects.filter(memberships__campaign=campaign),
        "finished": steps.filter(finished_in=interval),
    }
