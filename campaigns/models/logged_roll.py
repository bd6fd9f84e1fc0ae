"""What a roll of any game has, so that one log, one flash and one Discord channel serve them all."""

from typing import Self, TypeVar

from django.db import models
from django.db.models import Q

from campaigns.models.campaign import Campaign
from campaigns.models.member import Member, Role
from campaigns.models.user import User
from campaigns.writes import Audience

R = TypeVar("R", bound="LoggedRoll")


class LogQuerySet(models.QuerySet[R]):
    def visible_to(self, user: User) -> Self:
        run_by_user = Q(campaign__in=user.memberships.filter(role=Role.GM).values("campaign"))
        return self.filter(run_by_user | Q(campaign__in=user.memberships.values("campaign"), secret=False))

    def read_by(self, member: Member) -> Self:
        """One campaign's log."""
        return self.filter(Q() if member.is_gm else Q(secret=False), campaign=member.campaign_id)


class LoggedRoll(models.Model):
    """A game's own model adds the dice, and for the flash a `total` and the rest `in_brief`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="%(app_label)s_rolls")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    who = models.TextField(help_text="A character's name, a ship's, or the GM's.")
    label = models.TextField()
    secret = models.BooleanField(default=False, help_text="Only GMs see it.")
    taken_back = models.BooleanField(default=False)

    class Meta:
        abstract = True

    def publish(self) -> None:
        self.campaign.write.played(audience=Audience.of(secret=self.secret))
        if not self.secret:
            self.campaign.announce(str(self))
