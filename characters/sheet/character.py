from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.urls import reverse

from campaigns.bundle import Bundle, Parts, Slot, refresh
from campaigns.models import Campaign, Member, Role, User
from campaigns.refusal import Refusal
from characters.creation import corrections
from characters.sheet import ownership
from characters.sheet.game import game_of
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Amounts, Entry
from characters.training import requests
from characters.training.models import Training
from characters.training.queue import Queue
from d6.sheet import Sheet
from d6.stats import Kind as StatKind
from d6.training import Step

if TYPE_CHECKING:
    from characters.creation.numbers import Numbers

MOST_CHARACTERS = 5_000
MOST_OF_A_PLAYER = 250


@Bundle
def _reloaded(character: Slot) -> Parts:
    return {"character": Character.objects.filter(pk=character).order_by()}


class CharacterQuerySet(models.QuerySet["Character"]):
    def visible_to(self, user: User | Slot) -> "CharacterQuerySet":
        """A GM sees every sheet. A player sees their own, and the party's once they are accepted."""
        runs_it, owns_it = Q(campaign__members__role=Role.GM), Q(owner=F("campaign__members"))
        in_the_party = Q(kind=Character.Kind.PLAYER, status__in=ACCEPTED)
        return self.filter(Q(campaign__members__user=user), runs_it | owns_it | in_the_party)

    def active(self) -> "CharacterQuerySet":
        return self.filter(status=Character.Status.ACTIVE)

    def party(self) -> "CharacterQuerySet":
        return self.active().filter(kind=Character.Kind.PLAYER)

    def require_room(self, member: Member) -> None:
        """Before this member adds a sheet to their campaign. Hold its lock."""
        sheets = self.filter(campaign=member.campaign_id)
        if sheets.count() >= MOST_CHARACTERS:
            raise Refusal(f"A campaign holds at most {MOST_CHARACTERS:,} characters. Start another campaign.")
        if not member.is_gm and sheets.filter(owner=member).count() >= MOST_OF_A_PLAYER:
            text = f"A player has at most {MOST_OF_A_PLAYER} sheets in one campaign. Discard or hand over some first."
            raise Refusal(text)


class Character(models.Model):
    """Whoever has a sheet and a ledger: a player's character, the GM's, or a holocron that only teaches."""

    class Kind(models.TextChoices):
        PLAYER = "player", "Player's character"
        GM = "gm", "GM character"
        CREATURE = "creature"
        HOLOCRON = "holocron"
        TEXT = "text"

    class Status(models.TextChoices):
        DRAFT = "draft"
        SUBMITTED = "submitted", "Waiting for the GM"
        ACTIVE = "active"
        RETIRED = "retired"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PLAYER)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    name = models.CharField(max_length=100)
    template = models.CharField("type", max_length=100, blank=True, help_text="Any words: no rule rests on them.")
    species = models.CharField(max_length=50, blank=True)
    past_teachers = models.CharField(max_length=300, blank=True, help_text="From before the opening sheet.")
    owner = models.ForeignKey(
        Member, models.SET_NULL, null=True, related_name="characters", help_text="With none, the GM keeps the sheet."
    )
    player_name = models.CharField(max_length=150, blank=True, help_text="Who plays it, while the GM keeps the sheet.")
    claimant = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="claims")
    used_skills = models.JSONField(default=list, help_text="The names of those used in the last adventure.")
    cleared_skills = models.JSONField(default=list, help_text="Those ticked before it began, in case it is called off.")
    arrived_at = models.DateTimeField(null=True, help_text="When it came with a ledger from another campaign.")

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name"), "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.pk])

    # What it is

    @property
    def is_accepted(self) -> bool:
        return self.status in ACCEPTED

    @property
    def is_active(self) -> bool:
        return self.status == Character.Status.ACTIVE

    @property
    def is_living(self) -> bool:
        return self.kind not in (Character.Kind.HOLOCRON, Character.Kind.TEXT)

    @property
    def billing(self) -> str:
        """Its type and species, as far as they are given: "Failed Jedi · Human". A Wookiee's are one word."""
        return " · ".join(filter(None, dict.fromkeys((self.template, self.species))))

    @property
    def player(self) -> Member | None:
        """Its owner, unless that is a GM: the one whose consent and choices a GM can't give for them."""
        return self.owner if self.owner and not self.owner.is_gm else None

    def sheet(self) -> Sheet:
        return Sheet(self.name, {row.stat: row.value for row in self.stat_rows.all()}, self.species)

    def balances(self) -> dict[Currency, int]:
        return dict.fromkeys(Currency, 0) | {Currency(row.currency): row.amount for row in self.balance_rows.all()}

    def ledger_version(self) -> int:
        return Entry.objects.filter(character=self).last_sequence()

    def lacks_gear(self) -> bool:
        """One of the party who carries nothing at all, as after creation: the templates list no equipment."""
        may_carry = self.kind == Character.Kind.PLAYER and self.campaign.offers("gear")
        return may_carry and not (self.weapons.exists() or self.armors.exists() or self.items.exists())

    def is_known_to(self, member: Member) -> bool:
        """Whether its points, wounds and powers may be shown. Those of the GM's characters are secret."""
        return member.is_gm or self.kind == Character.Kind.PLAYER

    def is_managed_by(self, member: Member) -> bool:
        return member.is_gm or member.pk == self.owner_id

    def is_spoken_for_by(self, member: Member) -> bool:
        """Its player makes its choices. Where it has none, any GM does."""
        return member == self.player if self.player else member.is_gm

    # What every write shares

    @contextmanager
    def changing(self, by: User) -> Iterator[Member]:
        """Lock the campaign, reload, and yield the actor's seat. Afterwards, let the game settle."""
        campaign = self.campaign
        with campaign.locked():
            if not (rows := _reloaded(character=self.pk)["character"]):
                raise Refusal(f"{self} has been discarded.")
            refresh(self, rows[0])
            self.campaign = campaign
            yield campaign.member(by)
            if campaign.has_changed():
                game_of(campaign).settle(campaign, by)

    def require_manager(self, member: Member) -> None:
        if not self.is_managed_by(member):
            raise PermissionDenied(f"Only {self}'s player or a GM can do that.")

    def require_accepted(self) -> None:
        if not self.is_accepted:
            raise Refusal(f"{self}'s sheet hasn't been accepted by the GM yet.")

    def require_active(self) -> None:
        self.require_accepted()
        if not self.is_active:
            raise Refusal(f"{self} is retired. Bring them back first.")

    def tell(self, text: str, *, unless: User | None = None, url: str = "", routine: bool = False) -> None:
        """Leave news for the owner, unless they brought it about themselves. It leads to the sheet, or to `url`."""
        if self.owner and self.owner.user != unless:
            self.owner.tell(text, url=url or self.get_absolute_url(), routine=routine)

    # Training

    def request_training(
        self,
        step: Step,
        *,
        by: User,
        teacher: "Character | None" = None,
        paused: bool = False,
        exception: str = "",
        price: str | None = None,
        waive_dark_side: bool = False,
    ) -> Training:
        """Queue a step. A GM's own request is approved in the same action.

        `exception` is why a rule should bend: a GM's overrides it, and a player's puts it to the GM.
        `price` is the quote that the asker saw.
        """
        with self.changing(by) as member:
            self.require_manager(member)
            self.require_active()
            training = Training(character=self, teacher=teacher, paused=paused, plea=exception.strip())
            requests.ask(training, step, member, price_seen=price, waive_dark_side=waive_dark_side)
        training.refresh_from_db()
        return training

    def agree_to_prices(self, prices: Mapping[int, str], *, by: User) -> tuple[list[Training], list[str]]:
        """Ask again for these steps, at the prices that the asker saw. Returns those asked, and why others weren't."""
        with self.changing(by) as member:
            self.require_manager(member)
            self.require_active()
            return requests.ask_again_for_each(self, prices)

    def tick_used(self, skill: str, *, by: User, used: bool = True) -> None:
        """Tick or untick one skill, so that a page which is out of date can't undo the other ticks."""
        with self.changing(by) as member:
            self.require_manager(member)
            self.require_active()
            if used and not self._can_use(skill):
                raise Refusal(f"{self} has no such skill to tick. Reload the page.")
            others = set(self.used_skills) - {skill}
            self.used_skills = sorted(others | {skill} if used else others)
            self.save(update_fields=["used_skills"])

    def _can_use(self, skill: str) -> bool:
        queue = Queue(self)
        specializations = queue.final_sheet.all(StatKind.SPECIALIZATION)
        return skill in specializations or (skill in queue.book.skills and not queue.book.skills[skill].advanced)

    def move_credits(self, amount: int, *, by: User, note: str = "") -> Entry:
        """Receive credits, or with a negative amount spend them. A player needs nobody's approval for this."""
        with self.changing(by) as member:
            self.require_manager(member)
            self.require_accepted()
            if not amount:
                raise Refusal("Enter how many credits.", field="credits")
            summary = "Received credits" if amount > 0 else "Spent credits"
            amounts = {Currency.CREDITS: amount}
            return Entry.objects.record(self, Entry.Kind.CREDITS, summary, by=by, amounts=amounts, reason=note)

    # The GM's pen

    def adjust(self, amounts: Amounts, *, by: User, reason: str) -> Entry:
        with self.changing(by) as member:
            member.require_gm()
            self.require_accepted()
            return corrections.adjust(self, amounts, reason, by)

    def correct(
        self, numbers: "Numbers", details: Mapping[str, str], *, by: User, reason: str, version: int | None = None
    ) -> None:
        """Make the sheet read as given. `version` is the ledger's length when the GM opened the form."""
        with self.changing(by) as member:
            member.require_gm()
            self.require_accepted()
            corrections.correct(self, numbers, details, reason, version, by)

    def describe(self, details: Mapping[str, str]) -> None:
        """Save the words that head a sheet. The caller holds the lock and has checked the actor."""
        for field in DETAILS:
            setattr(self, field, details.get(field, getattr(self, field)))
        self.save()

    # Whose it is, and whether it is in play

    def claim(self, *, by: User) -> None:
        """Ask for a sheet that the GM keeps. The GM confirms by handing it over."""
        with self.changing(by) as member:
            ownership.claim(self, member)

    def refuse_claim(self, *, by: User, seen: str | None = None) -> None:
        """`seen` is the id of the claimant that the GM was shown."""
        with self.changing(by) as member:
            member.require_gm()
            if seen not in (None, str(self.claimant_id)):
                raise Refusal(f"That claim to {self} has been answered already. Reload the page.")
            ownership.refuse_claim(self)

    def hand_to(self, owner: Member | None, *, by: User) -> None:
        """Give the character to a member, or with None to the GM's keeping."""
        with self.changing(by) as member:
            self.require_manager(member)
            ownership.hand_to(self, owner, by)

    def retire(self, *, by: User) -> list[Training]:
        """Take it out of play, whether dead, lost or resting. Returns the lessons that it leaves unfinished."""
        with self.changing(by) as member:
            self.require_manager(member)
            self.require_accepted()
            return ownership.retire(self, by)

    def bring_back(self, *, by: User) -> None:
        with self.changing(by) as member:
            self.require_manager(member)
            self.require_accepted()
            ownership.bring_back(self, by)


ACCEPTED = (Character.Status.ACTIVE, Character.Status.RETIRED)
DETAILS = ("name", "template", "species", "past_teachers", "player_name")
