from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from django.db import models
from django.urls import reverse

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Refusal, require_reason
from characters.creation.numbers import Numbers
from characters.creation.under_way import UnderWay
from characters.rules.lore import lore
from characters.rules.own_powers import OwnPowers, Rewrite
from characters.rules.rulebook import rulebook
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
from characters.training.apprenticeship import Apprenticeship
from characters.training.models import Queue, Training
from d6.powers import Catalogue, slugify
from d6.sheet import Sheet
from d6.stats import Kind, Stat
from d6.training.steps import ABOUT_THE_STUDENT, BEYOND_OVERRIDE
from d6.words import counted


class OpeningManager(models.Manager["Opening"]):
    def enter(
        self,
        campaign: Campaign,
        numbers: Numbers,
        details: Mapping[str, str],
        *,
        by: User,
        kind: Character.Kind = Character.Kind.PLAYER,
        kept: bool = False,
        under_way: UnderWay | None = None,
        broken_limits: Sequence[str] = (),
        students: Iterable[Character] = (),
        remarks: Sequence[str] = (),
    ) -> Character:
        """Bring in a character as it stands today. A player's waits for the GM; a GM's is accepted at once.

        Only a GM enters other kinds, a sheet that is `kept` for a player with no account, or a teacher of `students`.
        """
        with campaign.locked():
            member = campaign.member(by)
            if kept or kind != Character.Kind.PLAYER:
                member.require_gm()
            Character.objects.require_room(member)
            owner = member if kind == Character.Kind.PLAYER and not kept else None
            character = Character(campaign=campaign, kind=kind, owner=owner)
            character.describe({**details, "player_name": str(owner)} if owner else details)
            opening = self.create(character=character, remarks=list(remarks))
            opening.submit(numbers, {}, by=by, under_way=under_way, broken_limits=broken_limits)
            for student in students:
                Apprenticeship.objects.arrange(teacher=character, student=student, by=by)
            return character


class Opening(models.Model):
    """A sheet as its player entered it. Once the GM accepts it, it is the ledger's first entry."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="opening")
    raw_numbers = models.JSONField(default=dict, db_column="numbers")
    raw_under_way = models.JSONField(null=True, db_column="under_way")
    broken_limits = models.JSONField(default=list, help_text="The limits on a new character that it goes past.")
    remarks = models.JSONField(default=list, help_text="What was matched, assumed or not read, if it was imported.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts changes, so that a GM accepts what they saw.")
    note = models.TextField(blank=True, help_text="Why it was sent back.")

    objects = OpeningManager()

    def __str__(self) -> str:
        return f"{self.character}'s opening sheet"

    @property
    def numbers(self) -> Numbers:
        return Numbers.from_json(self.raw_numbers)

    @property
    def under_way(self) -> UnderWay | None:
        return UnderWay.from_json(self.raw_under_way) if self.raw_under_way else None

    def sheet(self) -> Sheet:
        return Sheet(self.character.name, self.numbers.stats, self.character.species)

    def named_teacher(self) -> Character | None:
        """The campaign's character that the training under way names as its teacher."""
        name = self.under_way.teacher if self.under_way else ""
        return self.character.campaign.characters.active().filter(name__iexact=name).first() if name else None

    @contextmanager
    def _changing(self, by: User) -> Iterator[Member]:
        character = self.character
        with character.changing(by) as member:
            self.refresh_from_db()
            self.character = character
            if character.is_accepted:
                raise Refusal(f"{character}'s sheet is accepted already. From here, a GM corrects it.")
            yield member

    def submit(
        self,
        numbers: Numbers,
        details: Mapping[str, str],
        *,
        by: User,
        under_way: UnderWay | None = None,
        broken_limits: Sequence[str] = (),
    ) -> None:
        """Put the sheet before the GM, for the first time or changed."""
        with self._changing(by) as member:
            character = self.character
            character.require_manager(member)
            character.status = Character.Status.SUBMITTED
            character.describe(details)
            self.raw_numbers = numbers.to_json()
            self.raw_under_way = under_way.to_json() if under_way else None
            self.broken_limits, self.note = list(broken_limits), ""
            self.revision += 1
            self._check_under_way()
            self.save()
            if member.is_gm:
                self._accept(by)

    def accept(self, *, by: User, revision: int | None = None) -> None:
        with self._changing(by) as member:
            member.require_gm()
            self._require_submitted()
            if revision not in (None, self.revision):
                raise Refusal(f"{self.character}'s sheet changed after you opened it. Look it over again.")
            self._accept(by)

    def send_back(self, *, by: User, reason: str) -> None:
        with self._changing(by) as member:
            member.require_gm()
            self._require_submitted()
            require_reason(reason)
            self.note = reason
            self.save()
            self.character.status = Character.Status.DRAFT
            self.character.save()
            self.character.tell(f"The GM sent {self.character}'s sheet back: {reason}", unless=by)

    def discard(self, *, by: User) -> None:
        """Delete a character that never had a ledger."""
        with self._changing(by) as member:
            self.character.require_manager(member)
            self.character.delete()

    def _require_submitted(self) -> None:
        if self.character.status != Character.Status.SUBMITTED:
            raise Refusal(f"{self.character}'s sheet is with its player, who has yet to send it.")

    def _check_under_way(self) -> None:
        if not (under_way := self.under_way):
            return
        quoted = under_way.quote(self.sheet(), self.numbers.extend(rulebook(self.character.campaign)))
        if senseless := [reason.text for reason in quoted.reasons if reason.rule in BEYOND_OVERRIDE]:
            raise Refusal(*senseless, field="under_way")
        if under_way.days_done >= quoted.days:
            text = f"That takes {counted(quoted.days, 'day')}, so it is finished. Enter its result instead."
            raise Refusal(text, field="days_done")

    def _accept(self, by: User) -> None:
        """It becomes the first entry of a ledger."""
        self._check_under_way()
        character, under_way = self.character, self.under_way
        self.numbers.add_own_skills(character.campaign)
        numbers = self._with_own_powers_added(by)
        teacher = self.named_teacher()  # before the character is active, and could be found itself
        character.status = Character.Status.ACTIVE
        character.save()
        if hasattr(self, "draft"):
            self.draft.delete()

        amounts, reason = Counter(numbers.balances), ""
        if under_way:
            # Put in and then spent, so that the ledger can refund or undo this step like any other.
            paid = under_way.quote(self.sheet(), rulebook(character.campaign)).character_points
            amounts.update({Currency.CP: paid, Currency.DAYS: under_way.days_done})
            reason = f"With the {paid} CP and {counted(under_way.days_done, 'day')} already put into training."
        Entry.objects.record(
            character, Entry.Kind.OPENING, "Opening sheet", by=by, amounts=amounts, values=numbers.stats, reason=reason
        )
        self._tell_its_player(by)
        if under_way:
            self._carry_on(under_way, teacher, by)

    def _tell_its_player(self, by: User) -> None:
        character = self.character
        news = f"The GM accepted {character}'s sheet."
        if character.lacks_gear():
            gear = reverse("gear", args=[character.pk])
            character.tell(f"{news} It has no gear yet: add weapons, armor and equipment.", unless=by, url=gear)
        else:
            character.tell(news, unless=by, routine=True)

    def _with_own_powers_added(self, by: User) -> Numbers:
        """One that the campaign has after all, secret or added since, goes on the sheet by its right name."""
        numbers, campaign = self.numbers, self.character.campaign
        if not numbers.own_powers:
            return numbers
        amended, in_the_party = lore(campaign).amended, self.character.kind == Character.Kind.PLAYER
        stats, existing, new = dict(numbers.stats), Catalogue(amended.powers.values()), []
        for power in numbers.own_powers:
            if found := existing.find(power.name):
                if in_the_party and found.name not in amended.catalogue:
                    text = f"{found.name} is hidden or switched off here. Bring it back, or take it off the sheet."
                    raise Refusal(text, field="own_powers")
                stats[Stat(Kind.POWER, found.name)] = stats.pop(Stat(Kind.POWER, power.name), 1)
            else:
                # What only one of the GM's characters knows is not yet the party's to see.
                new.append(Rewrite(power.name, power.values, secret=not in_the_party))
        if new:
            OwnPowers(campaign).load(new, by=by)
        for power_name, *_ in new:
            news = f"{self.character} brought a new power, {power_name}. Write its rules."
            campaign.member(by).tell(news, url=reverse("edit_power", args=[campaign.pk, slugify(power_name)]))
        return replace(numbers, stats=stats)

    def _carry_on(self, under_way: UnderWay, teacher: Character | None, by: User) -> None:
        character, sheet = self.character, self.sheet()
        book = rulebook(character.campaign)
        if not teacher and (least := under_way.least_teacher(sheet, book)):
            teacher = Opening.objects.enter(
                character.campaign, Numbers(least.stats), {"name": least.name}, by=by, kind=Character.Kind.GM
            )
            news = f"{teacher} is a new teacher, with only the ratings that {character}'s training needs. Fill them in."
            character.campaign.member(by).tell(news, url=teacher.get_absolute_url())
        if teacher:
            Apprenticeship.objects.arrange(teacher=teacher, student=character, by=by)
        quoted = under_way.quote(sheet, book)
        waived = sorted({reason.rule for reason in quoted.reasons} & ABOUT_THE_STUDENT)
        training = Training(character=character, teacher=teacher, waived=waived)
        training.step = under_way.step
        training.take_terms(quoted, behind_attribute=False)
        training.save()
        training.pay(Queue(character, book), by)
        if under_way.days_done:
            training.spend_days(under_way.days_done, by)
