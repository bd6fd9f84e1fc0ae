from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from django.db import models
from django.urls import reverse

from campaigns import batch
from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal, require_reason
from characters.creation.numbers import Numbers
from characters.creation.under_way import UnderWay
from characters.rules.lore import lore
from characters.rules.own_powers import OwnPowers, Rewrite
from characters.rules.rulebook import rulebook
from characters.sheet.character import DETAILS, Character
from characters.sheet.holdings import Currency, balances_of, stats_of
from characters.sheet.ledger import Entry, ledger_ends
from characters.training.apprenticeship import Apprenticeship
from characters.training.models import Queue, Training
from d6.powers import Catalogue, slugify
from d6.sheet import Sheet
from d6.stats import Kind, Stat
from d6.training.steps import ABOUT_THE_STUDENT, BEYOND_OVERRIDE
from d6.words import counted


class NewSheet(NamedTuple):
    """Only a GM enters other kinds, a sheet that is `kept` for a player with no account, or a teacher of `students`."""

    numbers: Numbers
    details: Mapping[str, str]
    kind: Character.Kind = Character.Kind.PLAYER
    kept: bool = False
    under_way: UnderWay | None = None
    broken_limits: Sequence[str] = ()
    students: Iterable[Character] = ()
    remarks: Sequence[str] = ()
    tags: Sequence[str] = ()

    def opening(self, member: Member) -> "Opening":
        """Neither it nor its character is saved yet."""
        owner = member if self.kind == Character.Kind.PLAYER and not self.kept else None
        if not owner:
            member.require_gm()
        status = Character.Status.ACTIVE if member.is_gm else Character.Status.SUBMITTED
        words = {field: self.details.get(field, "") for field in DETAILS}
        words |= {"player_name": str(owner)} if owner else {}
        character = Character(campaign=member.campaign, kind=self.kind, owner=owner, status=status, **words)
        character.tags = list(self.tags)
        opening = Opening(character=character, remarks=list(self.remarks))
        opening.fill_in(self.numbers, self.under_way, self.broken_limits)
        return opening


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
    ) -> Character:
        sheet = NewSheet(numbers, details, kind, kept, under_way, broken_limits, students)
        return self.enter_all(campaign, [sheet], by=by)[0]

    def enter_all(self, campaign: Campaign, sheets: Sequence[NewSheet], *, by: User) -> list[Character]:
        """Bring in characters as they stand today, all or none. A player's wait for the GM; a GM's are accepted."""
        with campaign.changing(by) as member:
            openings = [sheet.opening(member) for sheet in sheets]
            Character.objects.require_room(member, len(sheets))
            characters = Character.objects.bulk_create(opening.character for opening in openings)
            self.bulk_create(openings)
            campaign.write.changed(*(character.pk for character in characters))
            if member.is_gm:
                self.begin_ledgers(openings, by)
            else:
                for character in characters:
                    campaign.write.asked(character, f"{character}'s sheet waits for you.")
            for teacher, sheet in zip(characters, sheets, strict=True):
                for student in sheet.students:
                    Apprenticeship.objects.arrange(teacher=teacher, student=student, by=by)
            return characters

    def begin_ledgers(self, openings: Sequence["Opening"], by: User) -> None:
        """Each becomes the first entry of a ledger. The caller holds the lock, and has made the characters active."""
        # Before the batch, in which one sheet would not see the skills and powers that another has added.
        numbers = [opening.add_to_the_rules(by) for opening in openings]
        with batch.collect():
            for preload in (ledger_ends, stats_of, balances_of):
                preload([opening.character_id for opening in openings])
            for opening, own in zip(openings, numbers, strict=True):
                opening.record(own, by)
        for opening in openings:
            if under_way := opening.under_way:
                opening.carry_on(under_way, by)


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
        if not name:
            return None
        return (
            self.character.campaign.characters.active().exclude(pk=self.character_id).filter(name__iexact=name).first()
        )

    @contextmanager
    def _changing(self, by: User) -> Iterator[Member]:
        character = self.character
        with character.changing(by) as member:
            self.refresh_from_db()
            self.character = character
            if character.is_accepted:
                text = f"{character}'s sheet is accepted already. From here, a GM corrects it."
                raise Refusal(text, code=Code.ALREADY_DONE)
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
            self.fill_in(numbers, under_way, broken_limits)
            self.save()
            if member.is_gm:
                self._accept(by)
            else:
                character.campaign.write.asked(character, f"{character}'s sheet waits for you.")

    def fill_in(self, numbers: Numbers, under_way: UnderWay | None, broken_limits: Sequence[str]) -> None:
        self.raw_numbers = numbers.to_json()
        self.raw_under_way = under_way.to_json() if under_way else None
        self.broken_limits, self.note = list(broken_limits), ""
        self.revision += 1
        self._check_under_way()

    def accept(self, *, by: User, revision: int | None = None) -> None:
        with self._changing(by) as member:
            member.require_gm()
            self._require_submitted()
            if revision not in (None, self.revision):
                text = f"{self.character}'s sheet changed after you opened it. Look it over again."
                raise Refusal(text, code=Code.STALE)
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
            text = f"{self.character}'s sheet is with its player, who has yet to send it."
            raise Refusal(text, code=Code.NOT_ACCEPTED)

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
        self._check_under_way()
        self.character.status = Character.Status.ACTIVE
        self.character.save()
        if hasattr(self, "draft"):
            self.draft.delete()
        self._tell_its_player(by)
        Opening.objects.begin_ledgers([self], by)

    def record(self, numbers: Numbers, by: User) -> None:
        character, under_way = self.character, self.under_way
        amounts, reason = Counter(numbers.balances), ""
        if under_way:
            # Put in and then spent, so that the ledger can refund or undo this step like any other.
            paid = under_way.quote(self.sheet(), rulebook(character.campaign)).character_points
            amounts.update({Currency.CP: paid, Currency.DAYS: under_way.days_done})
            reason = f"With the {paid} CP and {counted(under_way.days_done, 'day')} already put into training."
        Entry.objects.record(
            character, Entry.Kind.OPENING, "Opening sheet", by=by, amounts=amounts, values=numbers.stats, reason=reason
        )

    def _tell_its_player(self, by: User) -> None:
        character = self.character
        news = f"The GM accepted {character}'s sheet."
        if character.lacks_gear():
            gear = reverse("gear", args=[character.pk])
            character.tell(f"{news} It has no gear yet: add weapons, armor and equipment.", unless=by, url=gear)
        else:
            character.tell(news, unless=by, routine=True)

    def add_to_the_rules(self, by: User) -> Numbers:
        """Its own skills and powers. A power that the campaign has after all goes on the sheet by its right name."""
        numbers, campaign = self.numbers, self.character.campaign
        numbers.add_own_skills(campaign)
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

    def carry_on(self, under_way: UnderWay, by: User) -> None:
        character, sheet, teacher = self.character, self.sheet(), self.named_teacher()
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
