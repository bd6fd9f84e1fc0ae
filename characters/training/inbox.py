"""What is waiting for one member of a campaign."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.memory import remembered
from campaigns.models import Member
from campaigns.refusal import Refusal
from characters.game import game_of
from characters.models import Apprenticeship, Character, Training
from characters.rules.rulebook import rulebook_for
from characters.training.queue import Place, Queue


@dataclass(frozen=True)
class Lesson:
    """A step, with the queue that it must be read in."""

    queue: Queue
    place: Place

    @property
    def training(self) -> Training:
        return self.place.training

    @cached_property
    def picks(self) -> list[str]:
        return self.queue.picks_for(self.place)


class Inbox:
    def __init__(self, member: Member) -> None:
        self.member = member
        self._characters = Character.objects.filter(campaign=member.campaign_id)
        self._steps = Training.objects.open().filter(character__in=self._characters.active())

    def count(self) -> int:
        """The badge: decisions that wait for this member, and news that they haven't seen."""
        waiting: list[QuerySet[Any]] = [self.member.notices.filter(seen=False), self.consents]
        if self.member.is_gm:
            waiting += [*game_of(self.member.campaign).waiting(self.member.campaign_id), self.sheets, self.claims]
        first, *others = (queryset.order_by().values("pk") for queryset in waiting)
        return first.union(*others, all=True).count()

    @property
    def sheets(self) -> QuerySet[Character]:
        return self._for_gm(self._characters.filter(status=Character.Status.SUBMITTED))

    @property
    def claims(self) -> QuerySet[Character]:
        return self._for_gm(self._characters.exclude(claimant=None))

    @property
    def consents(self) -> QuerySet[Apprenticeship]:
        offered = Apprenticeship.objects.filter(state=Apprenticeship.State.OFFERED, teacher__in=self._characters)
        return offered.filter(self._speaks_for_teacher)

    @cached_property
    def requests(self) -> list[Lesson]:
        return self._lessons(self._steps.filter(state=Training.State.PENDING)) if self.member.is_gm else []

    @cached_property
    def stuck(self) -> list[Lesson]:
        return self._lessons(self._steps.stuck()) if self.member.is_gm else []

    @cached_property
    def open_picks(self) -> list[Lesson]:
        """Steps whose power is this member's to choose: all that a player teaches, or those a GM left empty."""
        taught = self._steps.filter(self._speaks_for_teacher).exclude(teacher=None)
        if self.member.is_gm:
            taught = taught.filter(state=Training.State.APPROVED, power="")
        return [lesson for lesson in self._lessons(taught) if lesson.picks]

    def unused_picks(self) -> list[Lesson]:
        """Approved steps that would end without the power that they could bring."""
        steps = self._steps.filter(state=Training.State.APPROVED, power="").exclude(teacher=None)
        return [lesson for lesson in self._lessons(steps) if lesson.picks]

    def approve(self, terms: Mapping[int, Mapping[str, Any]]) -> tuple[list[Training], list[str]]:
        """Approve these steps in queue order, each on its terms. Returns those approved, and why others weren't."""
        approved, refused = [], []
        campaign = self.member.campaign
        with campaign.locked():
            campaign.require_gm(self.member.user)
            steps = Training.objects.filter(character__campaign=campaign, pk__in=list(terms))
            for training in steps.order_by("character__name", "position"):
                try:
                    training.approve(by=self.member.user, **terms[training.pk])
                except Refusal as refusal:
                    refused.append(f"{training.character}, {training.title}: {refusal}")
                else:
                    approved.append(training)
        return approved, refused

    @property
    def _speaks_for_teacher(self) -> Q:
        if self.member.is_gm:
            return Q(teacher__owner=None) | Q(teacher__owner__role="gm")
        return Q(teacher__owner=self.member)

    def _for_gm(self, characters: QuerySet[Character]) -> QuerySet[Character]:
        return characters.select_related("owner__user", "claimant__user") if self.member.is_gm else characters.none()

    def _lessons(self, steps: Iterable[Training]) -> list[Lesson]:
        wanted = set(steps)
        if not wanted:
            return []
        book = rulebook_for(self.member)
        students = self.member.campaign.characters.filter(pk__in={training.character_id for training in wanted})
        queues = [Queue(student, book) for student in students]
        return [Lesson(queue, place) for queue in queues for place in queue.places if place.training in wanted]


def inbox_count(member: Member) -> int:
    return remembered(member.campaign, ("inbox", member.pk), lambda: Inbox(member).count())
