from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.dispatch import receiver
from django.urls import reverse

from campaigns import batch
from campaigns.models import Campaign, Event, Member, Role, User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience, Write, publishing
from characters.sheet.holdings import Currency
from d6.sheet import Sheet
from d6.stats import Stat

MOST_CHARACTERS = 5_000
MOST_OF_A_PLAYER = 250
MOST_TAGS, LONGEST_TAG = 10, 30
TEACHERS = "teachers"  # the tag that keeps one with no students on the Teachers page


class CharacterQuerySet(models.QuerySet["Character"]):
    def visible_to(self, user: User) -> "CharacterQuerySet":
        """A GM sees every sheet. A player sees their own, and the party's once they are accepted."""
        runs_it, owns_it = Q(campaign__members__role=Role.GM), Q(owner=F("campaign__members"))
        in_the_party = Q(kind=Character.Kind.PLAYER, status__in=ACCEPTED)
        return self.filter(Q(campaign__members__user=user), runs_it | owns_it | in_the_party)

    def active(self) -> "CharacterQuerySet":
        return self.filter(status=Character.Status.ACTIVE)

    def living(self) -> "CharacterQuerySet":
        """Without those that only teach."""
        return self.exclude(kind__in=(Character.Kind.HOLOCRON, Character.Kind.TEXT))

    def party(self) -> "CharacterQuerySet":
        return self.active().filter(kind=Character.Kind.PLAYER)

    def require_room(self, member: Member, more: int = 1) -> None:
        """Before this member adds sheets to their campaign. Hold its lock."""
        sheets = self.filter(campaign=member.campaign_id)
        if sheets.count() + more > MOST_CHARACTERS:
            text = f"A campaign holds at most {MOST_CHARACTERS:,} characters. Start another campaign."
            raise Refusal(text, code=Code.LIMIT)
        if not member.is_gm and sheets.filter(owner=member).count() + more > MOST_OF_A_PLAYER:
            text = f"A player has at most {MOST_OF_A_PLAYER} sheets in one campaign. Discard or hand over some first."
            raise Refusal(text, code=Code.LIMIT)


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
    first_student = models.CharField(max_length=100, blank=True, help_text="If that was in an earlier campaign.")
    owner = models.ForeignKey(
        Member, models.SET_NULL, null=True, related_name="characters", help_text="With none, the GM keeps the sheet."
    )
    player_name = models.CharField(max_length=150, blank=True, help_text="Who plays it, while the GM keeps the sheet.")
    claimant = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="claims")
    used_skills = models.JSONField(default=list, help_text="The names of those used in the last adventure.")
    cleared_skills = models.JSONField(default=list, help_text="Those ticked before it began, in case it is called off.")
    tags = models.JSONField(default=list, help_text="For the GM to find it by. No player sees them.")
    arrived_at = models.DateTimeField(null=True, help_text="When it came with a ledger from another campaign.")
    revision = models.PositiveBigIntegerField(default=0, help_text="The campaign's, when players last saw it change.")

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name"), "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.pk])

    @property
    def training_url(self) -> str:
        """Where news of points and days leads. In a game with no training, that is the sheet."""
        return reverse("training_home" if self.campaign.offers("training_home") else "sheet", args=[self.pk])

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
    def subtitle(self) -> str:
        """Its type and species, as far as they are given: "Failed Jedi · Human". A Wookiee's are one word."""
        return " · ".join(filter(None, dict.fromkeys((self.template, self.species))))

    @property
    def player(self) -> Member | None:
        """Its owner, unless that is a GM: the one whose consent and choices a GM can't give for them."""
        return self.owner if self.owner and not self.owner.is_gm else None

    def sheet(self) -> Sheet:
        def read() -> dict[Stat, int]:
            return {row.stat: row.value for row in self.stat_rows.all()}

        return Sheet(self.name, dict(batch.cached(("stats", self.pk), read)), self.species)

    def balances(self) -> dict[Currency, int]:
        def read() -> dict[Currency, int]:
            return dict.fromkeys(Currency, 0) | {Currency(row.currency): row.amount for row in self.balance_rows.all()}

        return dict(batch.cached(("balances", self.pk), read))

    def ledger_version(self) -> int:
        return self.entries.order_by("sequence").values_list("sequence", flat=True).last() or 0

    def lacks_gear(self) -> bool:
        """One of the party who carries nothing at all, as when made from a species or typed in."""
        may_carry = self.kind == Character.Kind.PLAYER and self.campaign.offers("gear")
        return may_carry and not (self.weapons.exists() or self.armors.exists() or self.items.exists())

    def is_visible_to(self, member: Member) -> bool:
        """As `CharacterQuerySet.visible_to` has it."""
        return self.is_managed_by(member) or (self.kind == Character.Kind.PLAYER and self.is_accepted)

    def has_taken_on(self, member: Member) -> bool:
        """Whether it is, or once was, the teacher of one of this member's characters."""
        return self.mentorships.filter(student__owner=member).exclude(began_on=None).exists()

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
    def locked(self, by: User) -> Iterator[Member]:
        """Take the campaign's lock, reload, and yield the actor's membership. The caller declares what it changes."""
        campaign = self.campaign
        with campaign.locked() as write:
            write.by = by
            try:
                write.reload(self)
            except Character.DoesNotExist:
                raise Refusal(f"{self} has been discarded.", code=Code.GONE) from None
            self.campaign = campaign
            yield campaign.member(by)

    @contextmanager
    def changing(self, by: User) -> Iterator[Member]:
        """The same, for a change to this character that is no secret."""
        with self.locked(by) as member:
            self.campaign.write.changed(self.pk)
            yield member

    def require_manager(self, member: Member) -> None:
        if not self.is_managed_by(member):
            raise PermissionDenied(f"Only {self}'s player or a GM can do that.")

    def require_accepted(self) -> None:
        if not self.is_accepted:
            raise Refusal(f"{self}'s sheet hasn't been accepted by the GM yet.", code=Code.NOT_ACCEPTED)

    def require_active(self) -> None:
        self.require_accepted()
        if not self.is_active:
            raise Refusal(f"{self} is retired. Bring them back first.", code=Code.RETIRED)

    def tell(self, text: str, *, unless: User | None = None, url: str = "", routine: bool = False) -> None:
        """Leave news for the owner, unless they brought it about themselves. It leads to the sheet, or to `url`."""
        if self.owner and not (unless and unless.pk == self.owner.user_id):
            self.owner.tell(text, url=url or self.get_absolute_url(), routine=routine)

    def describe(self, details: Mapping[str, str]) -> None:
        """Save the words that head a sheet. The caller holds the lock and has checked the actor."""
        for field in DETAILS:
            setattr(self, field, details.get(field, getattr(self, field)))
        self.save()

    def set_tags(self, tags: Iterable[str], *, by: User) -> None:
        with self.campaign.changing(by, audience=Audience.GMS) as member:
            member.require_gm()
            self.tags = list(dict.fromkeys(tags))
            Character.objects.filter(pk=self.pk).update(tags=self.tags)

    # Whose it is, and whether it is in play

    def claim(self, *, by: User) -> None:
        """Ask for a sheet that the GM keeps. The GM confirms by handing it over."""
        with self.changing(by) as member:
            if self.owner_id or self.kind != Character.Kind.PLAYER or not self.is_accepted:
                raise Refusal(f"{self} is not waiting for a player.", code=Code.INVALID)
            if self.claimant not in (None, member):
                raise Refusal(f"{self.claimant} has claimed {self} already. Ask the GM.", code=Code.ALREADY_DONE)
            self.claimant = member
            self.save(update_fields=["claimant"])
            self.campaign.write.asked(self, f"A player asks to play {self}.")

    def refuse_claim(self, *, by: User, seen: str | None = None) -> None:
        """`seen` is the id of the claimant that the GM was shown."""
        with self.changing(by) as member:
            member.require_gm()
            if seen not in (None, str(self.claimant_id)):
                text = f"That claim to {self} has been answered already. Reload the page."
                raise Refusal(text, code=Code.ALREADY_DONE)
            if self.claimant:
                self.claimant.tell(f"The GM keeps {self}'s sheet for now.", url=self.get_absolute_url())
            self.claimant = None
            self.save(update_fields=["claimant"])

    def hand_to(self, owner: Member | None, *, by: User) -> None:
        """Give the character to a member, or with None to the GM's keeping."""
        with self.changing(by) as member:
            self.require_manager(member)
            if owner and not self.campaign.members.filter(pk=owner.pk).exists():
                raise Refusal(f"{owner} is not in this campaign.", field="owner")
            if not self.is_living:
                raise Refusal(f"Nobody plays a {self.kind}.", field="owner")
            if owner != self.owner:
                self.share_links.all().delete()  # whether the sheet is public is for its new player to say
                if owner and not owner.is_gm:
                    self._ask_whether_it_still_teaches(owner, by)
                for bond in self.mentorships.filter(state="offered"):
                    bond.ask_consent()
            self.owner, self.claimant = owner, None
            if owner:
                self.kind, self.player_name = Character.Kind.PLAYER, str(owner)
            self.save(update_fields=["owner", "claimant", "kind", "player_name"])
            self.tell(f"{self} is yours to play now.", unless=by)

    def _ask_whether_it_still_teaches(self, player: Member, by: User) -> None:
        """Only a player who comes back to a sheet, and agreed while they had it, isn't asked again."""
        bonds = self.mentorships.filter(state="active").exclude(agreed_by=player.user)
        for bond in bonds:
            news = f"{self} has changed hands, so {player} must agree before teaching {bond.student} goes on."
            bond.student.tell(news, unless=by)
        bonds.update(state="offered")

    def retire(self, *, by: User) -> int:
        """Take it out of play, whether dead, lost or resting. Returns how many lessons that holds up."""
        with self.changing(by) as member:
            self.require_manager(member)
            self.require_accepted()
            if not self.is_active:
                return 0
            held_up = self.tell_students_it_is_gone()
            self._set_status(Character.Status.RETIRED, f"{self} is out of play.", by)
            return held_up

    def tell_students_it_is_gone(self) -> int:
        lessons = self.lessons.open()
        for lesson in lessons:
            lesson.character.tell(lesson.teacher_gone_news)
        return len(lessons)

    def bring_back(self, *, by: User) -> None:
        with self.changing(by) as member:
            self.require_manager(member)
            self.require_accepted()
            if not self.is_active:
                self._set_status(Character.Status.ACTIVE, f"{self} is back in play.", by)

    def _set_status(self, status: "Character.Status", news: str, by: User) -> None:
        self.status = status
        self.save(update_fields=["status"])
        # The players read the chronicle, so it names only those whom they all know of: a paid lesson names its teacher.
        taught_the_party = self.lessons.filter(character__kind=Character.Kind.PLAYER).exclude(entries=None)
        if self.kind == Character.Kind.PLAYER or taught_the_party.exists():
            self.campaign.chronicle(Event.Kind.RETIREMENT, news, by=by)


ACCEPTED = (Character.Status.ACTIVE, Character.Status.RETIRED)
DETAILS = ("name", "template", "species", "past_teachers", "player_name")


@receiver(publishing)
def _mark_redrawn(write: Write, **_: object) -> None:
    """An open sheet is drawn again only if its revision has passed the page's."""
    if not (write.all_redrawn or write.redrawn or write.redrawn_with_students):
        return
    sheets = Character.objects.filter(campaign=write.campaign.pk, kind=Character.Kind.PLAYER)
    if not write.all_redrawn:
        named = Q(pk__in=write.redrawn | write.redrawn_with_students)
        if teachers := write.redrawn_with_students:
            named |= Q(apprenticeships__teacher__in=teachers)
        sheets = sheets.filter(named)
    sheets.update(revision=write.campaign.revision + 1)
