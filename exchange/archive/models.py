"""An uploaded export, kept until it is imported, declined or discarded."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from functools import cached_property

from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign, Event, Member, Role, User
from campaigns.refusal import Code, Refusal, require_reason
from characters.models import Character
from d6.words import listed
from exchange.archive.compatibility import DryRun, new_rules, remarks_on_rules, remarks_on_sheet
from exchange.archive.document import Archive, Summary
from exchange.archive.importing import import_campaign, place_character, require_same_game
from exchange.archive.reading import read
from exchange.archive.table import Scope

KEPT_FOR = timedelta(days=1)
MOST_PREVIEWS = 5
MOST_WAITING = 10


class ArrivalQuerySet(models.QuerySet["Arrival"]):
    def visible_to(self, user: User) -> "ArrivalQuerySet":
        run_by_user = Q(waiting=True, seat__campaign__in=user.memberships.filter(role=Role.GM).values("campaign"))
        return self.filter(run_by_user | Q(uploader=user))

    def receive(self, archive: Archive, *, by: User, campaign: Campaign | None = None) -> "Arrival":
        """Keep a file for its preview. `campaign` is where a character is to go, if that is known."""
        previews = self.filter(waiting=False)
        previews.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        previews.filter(pk__in=previews.filter(uploader=by).order_by("-id").values("id")[MOST_PREVIEWS - 1 :]).delete()
        arrival = Arrival(uploader=by, name=archive.subject["name"], raw_summary=asdict(Summary.of(archive)))
        packer = zlib.compressobj(1)
        arrival.content = b"".join((*map(packer.compress, archive.chunks()), packer.flush()))
        if campaign and archive.kind == Scope.CHARACTER:
            require_same_game(archive, campaign)
            arrival.seat = campaign.member(by)
        arrival.save()
        return arrival


class Arrival(models.Model):
    uploader = models.ForeignKey(User, models.CASCADE, related_name="+")
    seat = models.ForeignKey(
        Member,
        models.CASCADE,
        null=True,
        related_name="arrivals",
        help_text="The uploader's, where a character is to go.",
    )
    name = models.CharField(max_length=100)
    content = models.BinaryField(help_text="The file, compressed.")
    raw_summary = models.JSONField(db_column="summary")
    waiting = models.BooleanField(default=False, help_text="A player has put it before the GM.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ArrivalQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("arrival", args=[self.pk])

    @property
    def summary(self) -> Summary:
        return Summary(**self.raw_summary)

    @cached_property
    def archive(self) -> Archive:
        return read(zlib.decompress(self.content))

    def start_campaign(self, *, by: User) -> Campaign:
        archive = self.archive
        with self._changing(by):
            if archive.kind != Scope.CAMPAIGN:
                raise Refusal(f"Choose a campaign for {self} first.", code=Code.INVALID)
            campaign = import_campaign(archive, by=by)
            FormerMember.objects.bulk_create(
                FormerMember(campaign=campaign, name=member["name"], role=member["role"]) for member in archive.members
            )
            self.delete()
            return campaign

    def send_to(self, campaign: Campaign, *, by: User) -> None:
        """Say where a character is to go."""
        with self._changing(by):
            if self.seat or self.archive.kind != Scope.CHARACTER:
                raise Refusal(f"It is settled already where {self} goes.", code=Code.ALREADY_DONE)
            require_same_game(self.archive, campaign)
            self.seat = campaign.member(by)
            self.save(update_fields=["seat"])

    @contextmanager
    def dry_run(self) -> Iterator[DryRun]:
        """Bring the character in and roll it back, so that what a GM is shown can't differ from what will happen."""
        seat = self._seat()
        with transaction.atomic():
            with seat.campaign.locked():
                remarks = list(remarks_on_rules(self.archive, seat.campaign))
                added = new_rules(self.archive, seat.campaign)
                character = place_character(self.archive, seat)
                yield DryRun(character, [*remarks, *remarks_on_sheet(character)], added)
            transaction.set_rollback(True)

    def ask(self, *, by: User) -> None:
        """Ask the GM to accept the character."""
        with self._changing(by):
            seat = self._seat()
            if self.waiting:
                raise Refusal(f"{self} is with the GM already.", code=Code.ALREADY_DONE)
            if seat.arrivals.filter(waiting=True).count() >= MOST_WAITING:
                text = f"You have {MOST_WAITING} characters waiting, which is the limit. Withdraw one first."
                raise Refusal(text, code=Code.LIMIT)
            with self.dry_run():  # so that it is the player who hears of a fault in the file
                pass
            self.waiting = True
            self.save(update_fields=["waiting"])
            for gm in seat.campaign.members.filter(role=Role.GM):
                gm.tell(f"A player asks to bring in {self}.", url=reverse("inbox", args=[seat.campaign_id]))

    def accept(self, *, by: User, kept: bool = False) -> Character:
        """The character is its uploader's, unless a GM's own upload is `kept` for a player."""
        with self._changing(by):
            seat, archive = self._seat(), self.archive
            campaign = seat.campaign
            campaign.require_gm(by)
            added = [
                row["name"] for rows in new_rules(archive, campaign).values() for row in rows if not row.get("secret")
            ]
            character = place_character(archive, seat, kept=kept and seat.is_gm)
            if added and character.kind == Character.Kind.PLAYER:
                campaign.chronicle(Event.Kind.RULES_CHANGED, f"With {character} came {listed(added)}.", by=by)
            with character.changing(by):  # which moves its queue on, under this campaign's rules
                character.tell(f"The GM accepted {character}, with their ledger.", unless=by)
            self.delete()
            return character

    def decline(self, *, by: User, reason: str) -> None:
        with self._changing(by):
            seat = self._seat()
            seat.campaign.require_gm(by)
            require_reason(reason)
            seat.tell(f"The GM declined to bring in {self}: {reason}", url=seat.campaign.get_absolute_url())
            self.delete()

    def discard(self, *, by: User) -> None:
        with self._changing(by):
            if by != self.uploader:
                raise PermissionDenied("Only whoever sent it can withdraw it. Decline it instead.")
            self.delete()

    def _seat(self) -> Member:
        if not self.seat:
            raise Refusal(f"Choose a campaign for {self} first.", code=Code.INVALID)
        return self.seat

    @contextmanager
    def _changing(self, by: User) -> Iterator[None]:
        """Locked, so that two GMs, or two tabs, can't each bring it in."""
        with self.seat.campaign.locked() if self.seat else transaction.atomic():
            if self.seat:
                self.seat.campaign.write.changed()
            mine = Arrival.objects.visible_to(by).filter(pk=self.pk).select_for_update(of=["self"])
            if not (current := mine.values("waiting", "seat").first()) or current["seat"] != self.seat_id:
                raise Refusal(f"{self} has been dealt with meanwhile.", code=Code.STALE)
            self.waiting = current["waiting"]
            yield


class FormerMember(models.Model):
    """A member of the campaign that this one was exported from. Only a name, for the GM to know whom to invite."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="former_members")
    name = models.CharField(max_length=150)
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
