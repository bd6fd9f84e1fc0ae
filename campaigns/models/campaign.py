from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

import pgtrigger
from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.urls import reverse

from campaigns import games, live, memory
from campaigns.bundle import Bundle, Parts, Slot, refresh
from campaigns.games import GameName
from campaigns.models.chronicle import Adventure, Event
from campaigns.models.member import Member, Role
from campaigns.models.user import User
from campaigns.refusal import Refusal
from d6.house_rules import HouseRules

MOST_CAMPAIGNS = 100


@Bundle
def _lock(campaign: Slot) -> Parts:
    """Nothing else may be read with it. See `Campaign.locked`."""
    return {"campaign": Campaign.objects.select_for_update(no_key=True).filter(pk=campaign)}


@Bundle
def _seat(campaign: Slot, user: Slot) -> Parts:
    return {"seat": Member.objects.filter(campaign=campaign, user=user)}


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def visible_to(self, user: User) -> "CampaignQuerySet":
        return self.filter(members__user=user)

    @transaction.atomic
    def start(
        self, *, by: User, name: str, game: str = GameName.D6, rules: HouseRules | None = None, solo: bool = False
    ) -> "Campaign":
        User.objects.select_for_update(no_key=True).get(pk=by.pk)  # or two requests could both take the last place
        if by.memberships.filter(role=Role.GM).count() >= MOST_CAMPAIGNS:
            raise Refusal(f"An account runs at most {MOST_CAMPAIGNS} campaigns. Delete or leave one first.")
        campaign = self.create(name=name, game=game, solo=solo, house_rules=games.first_rules[game](rules, solo))
        campaign.members.create(user=by, role=Role.GM)
        return campaign


class Campaign(models.Model):
    name = models.CharField(max_length=100)
    game = models.CharField(max_length=20, choices=GameName, default=GameName.D6)
    solo = models.BooleanField(default=False, help_text="One player tracks their own character, as their own GM.")
    day = models.PositiveIntegerField(default=1)
    # Stored whole, so that a later change of default leaves a running campaign as it was.
    house_rules = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    # Two counts of its changes, so that a secret roll leaves the players' count as it was.
    revision = models.PositiveBigIntegerField(default=0)
    gm_revision = models.PositiveBigIntegerField(default=0)
    stamp = models.UUIDField(default=uuid4, help_text="New with each lasting change. See `campaigns.memory`.")

    objects = CampaignQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])

    @property
    def rules(self) -> HouseRules:
        return HouseRules(**self.house_rules)

    def offers(self, route: str) -> bool:
        """Whether its game has the page of this name."""
        return games.offers(self.game, route)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Take the campaign's turn to write, and reload it. If anything is written, its open pages hear on commit.

        Read whatever else the write rests on inside the block: a statement that began before the lock was won
        sees the balance from before the winner spent it.
        """
        memory.note_stamp(self)
        with transaction.atomic():
            if not (rows := _lock(campaign=self.pk)["campaign"]):
                raise PermissionDenied("This campaign has been deleted.")
            refresh(self, rows[0])
            memory.note_stamp(self)
            with live.publishing(self.pk):
                yield

    def has_changed(self) -> bool:
        """Whether this turn has written anything that outlasts a fight. Hold the lock."""
        return live.current_turn(self.pk).lasting

    def keep_secret(self) -> None:
        """Let only the GMs' pages hear of what this turn writes. Hold the lock."""
        live.current_turn(self.pk).secret = True

    def tell_every_page(self) -> None:
        """Whatever this turn keeps secret, it also changes something that the players see. Hold the lock."""
        live.current_turn(self.pk).public = True

    def keep_quiet(self) -> None:
        """Tell no page of this turn: it writes only what no one else can see. Hold the lock."""
        live.current_turn(self.pk).quiet = True

    def revision_for(self, member: Member) -> str:
        """Differs whenever the member's pages might."""
        return f"{member.role}-{self.gm_revision if member.is_gm else self.revision}"

    def announce(self, text: str) -> None:
        """Post a line to the campaign's Discord channel, if it has one, once this transaction has committed."""
        if webhook := memory.remembered(self, "webhook", lambda: getattr(self, "webhook", None)):
            webhook.post(text)

    def tell_gms(self, text: str, *, url: str, unless: User | None = None) -> None:
        for gm in self.members.filter(role=Role.GM).exclude(user=unless):
            gm.tell(text, url=url)

    def member(self, user: User) -> Member:
        if not (seats := _seat(campaign=self.pk, user=user.pk)["seat"]):
            raise PermissionDenied("You are not in this campaign.")
        member: Member = seats[0]
        member.campaign, member.user = self, user
        return member

    def require_gm(self, user: User) -> Member:
        member = self.member(user)
        member.require_gm()
        return member

    def latest_adventure(self) -> Adventure | None:
        return self.adventures.last()

    def running_adventure(self) -> Adventure | None:
        return self.adventures.filter(ended_on=None).first()

    def interval(self) -> int:
        """Which gap between adventures this is: the number of them that have ended."""
        return self.adventures.exclude(ended_on=None).count()

    def chronicle(
        self, kind: Event.Kind, text: str, *, by: User, days: int = 0, adventure: Adventure | None = None
    ) -> Event:
        """Note what happened to the whole table, and move the calendar by the days it took. Hold the lock."""
        if days:
            self.day += days
            self.save(update_fields=["day"])
        return self.events.create(kind=kind, text=text, actor=by, day=self.day, days=days, adventure=adventure)

    def edit(self, *, by: User, name: str) -> None:
        with self.locked():
            self.require_gm(by)
            self.name = name
            self.save(update_fields=["name"])

    def erase(self, *, by: User) -> None:
        """Delete the campaign with its ledgers, past their append-only triggers."""
        with self.locked():
            self.require_gm(by)
            with pgtrigger.ignore():
                self.delete()
