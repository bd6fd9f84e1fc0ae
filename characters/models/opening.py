from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from django.db import models
from django.urls import reverse

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Refusal, require_reason
from characters.models.apprenticeship import Apprenticeship
from characters.models.character import Character
from characters.models.holdings import Currency
from characters.models.ledger import Entry
from characters.models.training import Training
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook
from characters.sheets.numbers import Numbers
from characters.training import transitions
from characters.training.queue import Place, Queue
from characters.training.under_way import UnderWay
from d6.powers import Catalogue, slugify
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import Kind, Stat
from d6.training.limits import darkens_teacher
from d6.training.steps import ABOUT_THE_STUDENT, BEYOND_OVERRIDE, title
from d6.words import counted, listed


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

    def flags(self, book: Rulebook) -> list[str]:
        """What the GM should see before accepting. None of it is a refusal."""
        flags = [*self.broken_limits, *(_fate(power.name, book) for power in self.numbers.own_powers)]
        sheet, book = self.sheet(), self.numbers.extend(book)
        for power, missing in book.missing_prerequisites(sheet).items():
            flags.append(f"Knows {power} without {listed(missing)}, which it requires.")
        for name in filter(book.powers.__contains__, sheet.powers):
            if lacking := [skill for skill in book.powers[name].skills if not sheet.force(skill)]:
                flags.append(f"Knows {name} without {listed(lacking)}, which it uses.")
        if sheet.all(Kind.FORCE) and not sheet.force_sensitive:
            flags.append("Has Force skills without being Force-sensitive, and so can't raise them.")
        flags += [f"“{skill.name}” becomes one of this campaign's own skills." for skill in self.numbers.own_skills]
        if under_way := self.under_way:
            flags += [f"Training under way: {reason.fault}" for reason in under_way.quote(sheet, book).reasons]
            tainted = book.rules.teacher_dark_side and self.numbers.balances.get(Currency.DSP)
            if tainted and under_way.teacher and darkens_teacher(under_way.step, sheet[under_way.step.stat]):
                flags.append(f"When the training under way ends, a living {under_way.teacher} gains a Dark Side Point.")
        return flags

    def describe_under_way(self, book: Rulebook) -> str:
        if not (under_way := self.under_way):
            return ""
        step, quoted = under_way.step, under_way.quote(self.sheet(), self.numbers.extend(book))
        what = title(step, quoted.start, quoted.end)
        pick = f" and {step.power}" if step.power and step.power != what else ""
        teacher = f"with {under_way.teacher}" if under_way.teacher else "alone"
        return f"{what}{pick} {teacher}: day {under_way.days_done} of {quoted.days}, {quoted.character_points} CP paid"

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
        character, under_way = self.character, self.under_way
        self._check_under_way()
        self.numbers.add_own_skills(character.campaign)
        numbers = self._with_own_powers_added(by)
        book = rulebook(character.campaign)
        teacher = self.named_teacher()
        character.status = Character.Status.ACTIVE
        character.save()
        if hasattr(self, "draft"):
            self.draft.delete()

        amounts, reason = Counter(numbers.balances), ""
        if under_way:
            # Put in and then spent, so that the ledger can refund or undo this step like any other.
            paid = under_way.quote(self.sheet(), book).character_points
            amounts.update({Currency.CP: paid, Currency.DAYS: under_way.days_done})
            reason = f"With the {paid} CP and {counted(under_way.days_done, 'day')} already put into training."
        Entry.objects.record(
            character, Entry.Kind.OPENING, "Opening sheet", by=by, amounts=amounts, values=numbers.stats, reason=reason
        )
        character.tell(f"The GM accepted {character}'s sheet.", unless=by)
        if under_way:
            self._carry_on(under_way, teacher, book, by)

    def _with_own_powers_added(self, by: User) -> Numbers:
        """One that the campaign has after all, secret or added since, goes on the sheet by its right name."""
        from characters.rules.own_powers import Rewrite, TablePowers  # which imports this

        numbers, campaign = self.numbers, self.character.campaign
        if not numbers.own_powers:
            return numbers
        edition, in_the_party = lore(campaign).edition, self.character.kind == Character.Kind.PLAYER
        stats, existing, new = dict(numbers.stats), Catalogue(edition.powers.values()), []
        for power in numbers.own_powers:
            if found := existing.find(power.name):
                if in_the_party and found.name not in edition.catalogue:
                    text = f"{found.name} is hidden or switched off here. Bring it back, or take it off the sheet."
                    raise Refusal(text, field="own_powers")
                stats[Stat(Kind.POWER, found.name)] = stats.pop(Stat(Kind.POWER, power.name), 1)
            else:
                # What only one of the GM's characters knows is not yet the party's to see.
                new.append(Rewrite(power.name, power.values, secret=not in_the_party))
        if new:
            TablePowers(campaign).load(new, by=by)
        for power_name, *_ in new:
            news = f"{self.character} brought a new power, {power_name}. Write its rules."
            campaign.member(by).tell(news, url=reverse("edit_power", args=[campaign.pk, slugify(power_name)]))
        return replace(numbers, stats=stats)

    def _carry_on(self, under_way: UnderWay, teacher: Character | None, book: Rulebook, by: User) -> None:
        character, sheet = self.character, self.sheet()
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
        training.take_terms(Place(training, sheet, quoted, behind_attribute=False))
        training.save()
        transitions.pay(training, Queue(character, book), by)
        if under_way.days_done:
            transitions.spend_days(training, under_way.days_done, by)


def _fate(power: str, book: Rulebook) -> str:
    """A player's rulebook has no secrets, so to a player a secret power reads as any unknown one does."""
    if known := book.powers.find(power):
        return f"“{power}” is this campaign's {known.name}. If that is secret, accepting reveals it to the party."
    return f"“{power}” becomes one of this campaign's own powers."
