"""What is waiting for one member of a campaign, whatever it plays. `Game.requests` adds the game's own."""

from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.caching import until_changed
from campaigns.models import Member
from campaigns.writes import Extent
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.game import game_of
from characters.teachers.models import TeacherSearch
from characters.training.apprenticeship import Apprenticeship, taught_by


class Inbox:
    def __init__(self, member: Member) -> None:
        self.member = member

    def decisions(self) -> list[QuerySet[Any]]:
        if not self.member.is_gm:
            return [self.consents]
        games_own = game_of(self.member.campaign).waiting(self.member.campaign_id)
        return [self.consents, games_own, self._sent_in_or_claimed(), self.searches, self._questions()]

    def count(self) -> int:
        """The badge: decisions that wait for this member, and unseen news that isn't routine."""
        waiting = [self.member.notices.filter(seen=False), *self.decisions()]
        first, *others = (queryset.order_by().values("pk") for queryset in waiting)
        return len(first.union(*others, all=True))

    @property
    def sheets(self) -> list[Character]:
        return [character for character in self._characters if character.status == Character.Status.SUBMITTED]

    @property
    def claims(self) -> list[Character]:
        return [character for character in self._characters if character.claimant]

    @property
    def consents(self) -> QuerySet[Apprenticeship]:
        member, offered = self.member, Apprenticeship.State.OFFERED
        return Apprenticeship.objects.filter(taught_by(member), state=offered, teacher__campaign=member.campaign_id)

    @property
    def searches(self) -> QuerySet[TeacherSearch]:
        return TeacherSearch.objects.waiting_for(self.member).select_related("character")

    @property
    def judgments(self) -> list[object]:
        return list(self._questions()) if self.member.is_gm else []

    def _questions(self) -> QuerySet[Any]:
        return referee.appointed().open_questions(self.member.campaign)

    @cached_property
    def _characters(self) -> list[Character]:
        characters = self._sent_in_or_claimed().select_related("owner__user", "claimant__user")
        return list(characters) if self.member.is_gm else []

    def _sent_in_or_claimed(self) -> QuerySet[Character]:
        waits = Q(status=Character.Status.SUBMITTED) | Q(claimant__isnull=False)
        return Character.objects.filter(waits, campaign=self.member.campaign_id)


def inbox_count(member: Member) -> int:
    name = f"inbox:{member.pk}:{member.news_revision}"
    return until_changed(member.campaign, Extent.SHEETS, name, Inbox(member).count)
