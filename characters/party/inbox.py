"""What is waiting for one member of a campaign, whatever it plays. `Game.requests` adds the game's own."""

from collections.abc import Sequence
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
        self._characters = Character.objects.filter(campaign=member.campaign_id)

    def decisions(self) -> list[QuerySet[Any]]:
        if not self.member.is_gm:
            return [self.consents]
        sheets_and_claims = self._characters.filter(Q(status=Character.Status.SUBMITTED) | Q(claimant__isnull=False))
        games_own = game_of(self.member.campaign).waiting(self.member.campaign_id)
        return [self.consents, games_own, sheets_and_claims, self.searches]

    def count(self) -> int:
        """The badge: decisions that wait for this member, and unseen news that isn't routine."""
        waiting = [self.member.notices.filter(seen=False), *self.decisions()]
        first, *others = (queryset.order_by().values("pk") for queryset in waiting)
        return len(first.union(*others, all=True))

    @property
    def sheets(self) -> QuerySet[Character]:
        return self._for_gm(self._characters.filter(status=Character.Status.SUBMITTED))

    @property
    def claims(self) -> QuerySet[Character]:
        return self._for_gm(self._characters.exclude(claimant=None))

    @property
    def consents(self) -> QuerySet[Apprenticeship]:
        member, offered = self.member, Apprenticeship.State.OFFERED
        return Apprenticeship.objects.filter(taught_by(member), state=offered, teacher__campaign=member.campaign_id)

    @property
    def searches(self) -> QuerySet[TeacherSearch]:
        return TeacherSearch.objects.waiting_for(self.member).select_related("character")

    @property
    def judgments(self) -> Sequence[object]:
        """They are off the badge, since a GM has either caused each or had news of it."""
        return referee.appointed().open_questions(self.member.campaign) if self.member.is_gm else []

    def _for_gm(self, characters: QuerySet[Character]) -> QuerySet[Character]:
        return characters.select_related("owner__user", "claimant__user") if self.member.is_gm else characters.none()


def inbox_count(member: Member) -> int:
    name = f"inbox:{member.pk}:{member.news_revision}"
    return until_changed(member.campaign, Extent.SHEETS, name, Inbox(member).count)
