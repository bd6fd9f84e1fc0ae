"""The steps that wait for one member's word: D6's part of the inbox."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from typing import Any

from django.db.models import F, Q, Value

from campaigns.models import Member
from characters.rules.rulebook import rulebook_for
from characters.sheet import referee
from characters.training.apprenticeship import taught_by
from characters.training.lookahead import Place
from characters.training.models import Queue, Training, is_stuck
from d6.training.limits import darkens_teacher


@dataclass(frozen=True)
class QueuedStep:
    """A step, with the queue that it must be read in."""

    queue: Queue
    place: Place[Training]

    @property
    def training(self) -> Training:
        return self.place.training

    @cached_property
    def picks(self) -> list[str]:
        return self.queue.picks_for(self.place)

    @property
    def needs_override(self) -> bool:
        """A power that can't be taught needs none: the GM picks another while approving."""
        return any(reason.about != "power" for reason in self.place.reasons)

    @property
    def is_blocked(self) -> bool:
        return self.place.repriced or self.needs_override

    @property
    def is_next(self) -> bool:
        """Steps are approved in order."""
        return self.queue.pending[0].training == self.training

    @property
    def may_darken_teacher(self) -> bool:
        training = self.training
        return training.darkens_teacher if training.is_approved else training.risks_teacher(self.queue)

    @property
    def darkens_as_picked(self) -> bool:
        training, place = self.training, self.place
        pick = training.pick_on(place.sheet, self.queue.book)
        return self.may_darken_teacher and darkens_teacher(training.step, place.quote.start, pick)


class WaitingSteps:
    def __init__(self, member: Member) -> None:
        self.member = member
        self._queues: dict[int, Queue] = {}

    @cached_property
    def pending(self) -> list[QueuedStep]:
        return self._queued(lambda step: self.member.is_gm and not step.is_paid)

    @property
    def approvable(self) -> list[QueuedStep]:
        """The pending steps that need neither an override nor a new agreement, nor wait behind one that does."""
        queues = (steps for _, steps in groupby(self.pending, key=lambda queued: queued.queue))
        return [queued for steps in queues for queued in takewhile(lambda each: not each.is_blocked, steps)]

    @cached_property
    def stuck(self) -> list[QueuedStep]:
        """Only its queue shows that a teacher's rating has dropped, so such a lesson is not on the badge."""
        known = {step.id for step in self._steps if step.is_stuck}
        read = self._queued(lambda step: step.is_stuck or (self.member.is_gm and step.is_paid and step.teacher_id))
        return [each for each in read if each.training.pk in known or each.place.teacher_reasons]

    @cached_property
    def open_picks(self) -> list[QueuedStep]:
        """Steps whose power is this member's to choose: all that a player teaches, or those a GM left empty."""
        taught = self._queued(lambda step: step.is_taught and (not self.member.is_gm or _has_no_pick(step)))
        return [queued for queued in taught if queued.picks]

    @cached_property
    def awaiting_agreement(self) -> list[Queue]:
        """The queues of this member's characters, or of those that a GM keeps, in which a price has moved."""
        keepers = (self.member.pk, None) if self.member.is_gm else (self.member.pk,)
        theirs = self._queued(lambda step: step.keeper in keepers and not step.is_paid)
        return list(dict.fromkeys(queued.queue for queued in theirs if queued.place.awaits_agreement))

    def unused_picks(self) -> list[QueuedStep]:
        """Approved steps that would end without the power that they could bring."""
        return [queued for queued in self._queued(_has_no_pick) if queued.picks]

    @cached_property
    def _steps(self) -> list[Any]:
        """The few facts of each open step that say whose queues must be read."""
        member, alive = self.member, ~referee.appointed().is_dead("character")
        steps = Training.objects.open().filter(
            alive, character__campaign=member.campaign_id, character__status="active"
        )
        steps = steps.annotate(
            keeper=F("character__owner"),
            is_paid=Q(state=Training.State.APPROVED),
            is_stuck=is_stuck() if member.is_gm else Value(False),
            is_taught=Q(taught_by(member), teacher__isnull=False),
        )
        facts = ("id", "character_id", "teacher_id", "power", "keeper", "is_paid", "is_stuck", "is_taught")
        return list(steps.order_by().values_list(*facts, named=True))

    def _queued(self, matches: Callable[[Any], object]) -> list[QueuedStep]:
        wanted = {step.id: step.character_id for step in self._steps if matches(step)}
        students = set(wanted.values())
        if unread := students - self._queues.keys():
            campaign, book = self.member.campaign, rulebook_for(self.member)
            read = Queue.of_each(
                campaign, campaign.characters.filter(pk__in=unread).select_related("owner__user"), book
            )
            self._queues |= {queue.character.pk: queue for queue in read}
        queues = sorted((self._queues[pk] for pk in students), key=lambda queue: queue.character.name.lower())
        return [QueuedStep(queue, place) for queue in queues for place in queue.places if place.training.pk in wanted]


def _has_no_pick(step: Any) -> bool:
    return bool(step.is_paid and step.teacher_id and not step.power)
