from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import uuid4

import pgtrigger
from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.urls import reverse

from campaigns import batch, games
from campaigns.games import GameName
from campaigns.models.chronicle import Adventure, Event
from campaigns.models.member import Member, Role
from campaigns.models.user import User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience, Write, current_write, open_write, writing
from d6.house_rules import HouseRules

MOST_CAMPAIGNS = 100


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def visible_to(self, user: User) -> "CampaignQuerySet":
        return self.filter(members__user=user)

    @transaction.atomic
    def start(
        self, *, by: User, name: str, game: str = GameName.D6, rules: HouseRules | None = None, solo: bool = False
    ) -> "Campaign":
        User.objects.select_for_update(no_key=True).get(pk=by.pk)  # or two requests could both take the last place
        if by.memberships.filter(role=Role.GM).count() >= MOST_CAMPAIGNS:
            text = f"An account runs at most {MOST_CAMPAIGNS} campaigns. Delete or leave one first."
            raise Refusal(text, code=Code.LIMIT)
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
    cache_revision = models.UUIDField(default=uuid4, help_text="New with each change but a roll, a round or a wound.")
    sheets_revision = models.UUIDField(default=uuid4, help_text="The same, but not when only points are spent.")
    rules_revision = models.UUIDField(default=uuid4, help_text="New whenever its own rules may have changed.")

    objects = CampaignQuerySet.as_manager()

    loaded: Sequence[models.Model] = ()  # the rows that a view has read since this instance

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
    def locked(self) -> Iterator[Write]:
        """Take the campaign's lock, and reload it. Inside another write, this is a savepoint of that one.

        Read whatever else the write rests on inside the block: a statement that began before the lock was won
        sees the balance from before the winner spent it.
        """
        with transaction.atomic():
            outer, seen = open_write(self.pk), (self.gm_revision, self.cache_revision)  # any change moves one of these
            loaded, self.loaded = self.loaded, ()  # for one write only, since a refusal may leave changes on them
            if not outer or outer.campaign is not self:
                try:
                    self.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
                except Campaign.DoesNotExist:
                    raise PermissionDenied("This campaign has been deleted.") from None
            with outer.savepoint(self) if outer else writing(self) as write:
                if not outer and seen == (self.gm_revision, self.cache_revision):
                    write.still_current = loaded
                    write.members = {row.user_id: row for row in loaded if isinstance(row, Member)}
                yield write

    @contextmanager
    def changing(self, by: User, *, audience: Audience = Audience.EVERYONE) -> Iterator[Member]:
        """Lock, to change something that is on no sheet. Yields the actor's membership."""
        with self.locked() as write:
            write.by = by
            write.changed(audience=audience)
            yield self.member(by)

    @contextmanager
    def changing_for_all(self, by: User) -> Iterator[Write]:
        """Lock, for a GM to change the rules, the calendar or the members."""
        with self.locked() as write:
            self.require_gm(by)
            write.by = by
            write.changed_for_all()
            yield write

    @property
    def write(self) -> Write:
        """The one under way. Hold the lock."""
        return current_write(self.pk)

    def revision_for(self, member: Member) -> str:
        """Differs whenever the member's pages might."""
        return f"{member.role}-{self.gm_revision if member.is_gm else self.revision}"

    def announce(self, text: str) -> None:
        """Post a line to the campaign's Discord channel, if it has one, once this write has committed."""
        self.write.announcements.append(text)

    def tell_gms(self, text: str, *, url: str, unless: User | None = None) -> None:
        for gm in self.members.filter(role=Role.GM).exclude(user=unless):
            gm.tell(text, url=url)

    def member(self, user: User) -> Member:
        known = write.members if (write := open_write(self.pk)) else {}
        try:
            member = known[user.pk] = known.get(user.pk) or Member.objects.get(campaign=self, user=user)
        except Member.DoesNotExist:
            raise PermissionDenied("You are not in this campaign.") from None
        member.campaign, member.user = self, user
        return member

    def require_gm(self, user: User) -> Member:
        member = self.member(user)
        member.require_gm()
        return member

    def latest_adventure(self) -> Adventure | None:
        return batch.cached(("adventure", self.pk), self.adventures.last)

    def running_adventure(self) -> Adventure | None:
        latest = self.latest_adventure()
        return latest if latest and latest.is_running else None

    def interval(self) -> int:
        """Which gap between adventures this is: the number of them that have ended."""
        latest = self.latest_adventure()
        return latest.number - latest.is_running if latest else 0

    def chronicle(
        self, kind: Event.Kind, text: str, *, by: User, days: int = 0, adventure: Adventure | None = None
    ) -> Event:
        """Note what happened to the whole table, and move the calendar by the days it took. Hold the lock."""
        self.write.changed()
        if days:
            self.day += days
            self.save(update_fields=["day"])
        return self.events.create(kind=kind, text=text, actor=by, day=self.day, days=days, adventure=adventure)

    def edit(self, *, by: User, name: str) -> None:
        with self.changing_for_all(by):
            self.name = name
            self.save(update_fields=["name"])

    def erase(self, *, by: User) -> None:
        """Delete the campaign with its ledgers, past their append-only triggers."""
        with self.locked() as write:
            self.require_gm(by)
            write.played()  # so that its open pages find it gone
            with pgtrigger.ignore():
                self.delete()
