"""What a character has gained since one reader last looked."""

from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from django.db import models
from django.utils import timezone

from campaigns.models import Member
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry, EntryQuerySet
from d6.stats import Kind
from d6.training.steps import Advance, Blade

GOOD_NEWS = (Entry.Kind.AWARD, Entry.Kind.DOWNTIME, Entry.Kind.GAIN)
ONE_VISIT = timedelta(minutes=30)  # news stays in sight this long after the last look, so that a reload can't lose it
MOST_ENTRIES = 300  # so that news costs the same however long ago anyone looked


class LastLook(models.Model):
    """How far down a ledger one member has seen."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    seen = models.PositiveIntegerField(help_text="The last entry's number.")
    shown_after = models.PositiveIntegerField(help_text="What was seen before the present visit.")
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "member"], name="one_last_look_each")]

    def __str__(self) -> str:
        return f"{self.member} has seen {self.character}'s ledger to #{self.seen}"


class Gain(NamedTuple):
    entry: Entry
    power: str  # that it completed, if any
    is_unseen: bool

    @property
    def blade(self) -> Blade | None:
        """Of the lightsaber that it built."""
        training = self.entry.training
        built = training and self.entry.kind == Entry.Kind.GAIN and training.step.kind == Advance.LIGHTSABER
        return training.step.blade if training and built else None


class News:
    def __init__(self, character: Character, member: Member) -> None:
        self.character, self.member = character, member

    @cached_property
    def _look(self) -> LastLook:
        """Someone who has never looked is told of the latest adventure on."""
        whose = {"character": self.character, "member": self.member}
        if look := LastLook.objects.filter(**whose).first():
            if timezone.now() - look.at > ONE_VISIT:
                look.shown_after = look.seen
            return look
        lately = self.character.entries.filter(adventure=self.character.campaign.latest_adventure(), elsewhere="")
        first = lately.order_by("sequence").values_list("sequence", flat=True).first()
        seen = first - 1 if first else self.character.ledger_version()
        return LastLook(**whose, seen=seen, shown_after=seen)

    def _after(self, sequence: int, *kinds: Entry.Kind) -> EntryQuerySet:
        later = Entry.objects.filter(character=self.character, sequence__gt=sequence, kind__in=kinds)
        return later.standing().order_by("-sequence")[:MOST_ENTRIES]

    @cached_property
    def unseen(self) -> list[Entry]:
        """The latest first."""
        return list(self._after(self._look.seen, *GOOD_NEWS))

    @cached_property
    def entries(self) -> list[Entry]:
        entries = self._after(self._look.shown_after, *GOOD_NEWS, Entry.Kind.LAPSE, Entry.Kind.FAILED_ROLL)
        return list(entries.select_related("training").prefetch_related("lines"))

    @cached_property
    def gains(self) -> list[Gain]:
        def power(entry: Entry) -> str:
            return next((stat.name for stat, _, after in entry.changes if stat.kind == Kind.POWER and after), "")

        gains = (entry for entry in self.entries if entry.kind in (Entry.Kind.GAIN, Entry.Kind.FAILED_ROLL))
        return [Gain(entry, power(entry), entry.sequence > self._look.seen) for entry in gains]

    def total(self, kind: Entry.Kind, currency: Currency) -> int:
        return abs(sum(entry.amounts.get(currency, 0) for entry in self.entries if entry.kind == kind))

    def mark_seen(self, *, put_away: bool = False) -> None:
        """This instance goes on showing what it had."""
        look = self._look
        latest = max([look.seen, *(entry.sequence for entry in self.entries[:1])])
        shown_after = latest if put_away else look.shown_after
        values = {"seen": latest, "shown_after": shown_after, "at": timezone.now()}
        row = LastLook(character=self.character, member=self.member, **values)
        LastLook.objects.bulk_create(
            [row], update_conflicts=True, unique_fields=["character", "member"], update_fields=[*values]
        )
        if latest != look.seen:
            self.member.renew_badges()
        self.unseen = []
