"""Everything that changes a character's numbers is an entry, and what an entry says is never changed."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import pgtrigger
from django.db import models
from django.db.models import Max

from campaigns.models import Adventure, Event, User
from campaigns.refusal import Refusal
from characters.sheet import referee
from characters.sheet.game import game_of, stored_stat
from characters.sheet.holdings import Balance, Currency, StatValue
from d6.dark_side import MOST_FORCE_POINTS, room_for_force_points
from d6.stats import HELD, Stat

if TYPE_CHECKING:
    from characters.sheet.character import Character
    from characters.training.models import Training

Amounts = Mapping[Currency, int]


def append_only() -> pgtrigger.Trigger:
    return pgtrigger.Protect(name="append_only", operation=pgtrigger.Update | pgtrigger.Delete)


class Change(NamedTuple):
    stat: Stat
    before: int
    after: int

    def __str__(self) -> str:
        stat = self.stat
        if stat.kind in HELD:
            return f"{'+' if self.after else '−'} {stat}"
        if not self.before:
            return f"{stat} {stat.show(self.after)}"
        return f"{stat} {stat.show(self.before)} → {stat.show(self.after)}"


class EntryQuerySet(models.QuerySet["Entry"]):
    def standing(self) -> "EntryQuerySet":
        """The history that counts: without what was undone, or the entries that undid it."""
        return self.filter(undoes=None, undone_by=None)

    def record(
        self,
        character: "Character",
        kind: "Entry.Kind",
        summary: str,
        *,
        by: User,
        amounts: Amounts | None = None,
        values: Mapping[Stat, int] | None = None,
        reason: str = "",
        training: "Training | None" = None,
        event: Event | None = None,
        undoes: "Entry | None" = None,
        cause: "Entry | None" = None,
        days_ago: int = 0,
        days_atoned: int = 0,
    ) -> "Entry":
        """Append an entry, and move the balances and stats to match. The caller holds the campaign's lock.

        Downtime moves the calendar in one leap, and `days_ago` dates what happened in the course of it.
        """
        amounts = Counter(amounts or {})
        darkening = max(amounts[Currency.DSP], 0) if kind not in RESTATEMENTS else 0
        fallen = darkening and character.sheet().fallen
        if fallen:
            amounts[Currency.CP] += darkening  # which is all the award that the fallen get
        if amounts[Currency.FP] > 0 and kind not in RESTATEMENTS:
            _require_room(character, amounts[Currency.FP], values or {})
        lines = _lines(character, amounts)
        changes = _changes(character, values or {})
        campaign = character.campaign
        entry = self.create(
            character=character,
            sequence=character.ledger_version() + 1,
            kind=kind,
            summary=summary,
            reason=reason,
            actor=by,
            day=_day(character, days_ago),
            adventure=campaign.latest_adventure(),
            raw_changes=[[*change.stat, change.before, change.after] for change in changes],
            training=training,
            event=event,
            undoes=undoes,
            cause=cause,
            days_atoned=days_atoned,
        )
        for line in lines:
            line.entry = entry
        Line.objects.bulk_create(lines)
        _write_balances(character, lines)
        _write_stats(character, changes)
        if darkening and not fallen:
            total = next(line.balance for line in lines if line.currency == Currency.DSP)
            referee.appointed().darkened(entry, darkening, total)
        return entry

    def refile(self, adventure: Adventure | None) -> None:
        """The one change that an entry ever sees: the adventure that it was written under has been called off."""
        with pgtrigger.ignore("characters.Entry:append_only"):
            self.update(adventure=adventure)

    def last_sequence(self) -> int:
        return self.aggregate(last=Max("sequence"))["last"] or 0


class Entry(models.Model):
    class Kind(models.TextChoices):
        OPENING = "opening", "Opening sheet"
        CORRECTION = "correction"
        ADJUSTMENT = "adjustment"
        AWARD = "award"
        DOWNTIME = "downtime"
        LAPSE = "lapse", "Lapsed days"
        PAYMENT = "payment"
        PURCHASE = "purchase", "Bought with XP"
        RUSH = "rush"
        REFUND = "refund"
        DAYS = "days", "Days trained"
        GAIN = "gain", "Finished training"
        FAILED_ROLL = "failed_roll", "Failed attribute roll"
        TEACHERS_DSP = "teachers_dsp", "Teacher's Dark Side Point"
        CREDITS = "credits", "Credits spent or received"
        PLAY = "play", "Spent or gained in play"
        CALL = "call", "Called on the dark side"
        DARK_SIDE = "dark_side", "Dark Side Point from the GM"
        SETTLEMENT = "settlement", "Force Point settled"
        BEGAN_ATONING = "began_atoning", "Began to atone"
        STOPPED_ATONING = "stopped_atoning", "Stopped atoning"
        ATONEMENT = "atonement"
        FALL = "fall", "Fall to the dark side"
        REDEMPTION = "redemption"
        FORFEIT = "forfeit", "Refund lost to a redemption"
        OVERRIDE = "override"
        UNDO = "undo"

    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="entries")
    sequence = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    summary = models.TextField()
    reason = models.TextField(blank=True, help_text="In the actor's own words.")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    day = models.PositiveIntegerField(help_text="A day of the campaign's calendar.")
    adventure = models.ForeignKey(
        "campaigns.Adventure", models.RESTRICT, null=True, related_name="entries", help_text="The last one begun."
    )
    elsewhere = models.CharField(
        max_length=300, blank=True, help_text="Where and when it was written, if that was in another campaign."
    )
    raw_changes = models.JSONField(default=list, db_column="changes", help_text="[kind, name, before, after] each.")
    training = models.ForeignKey("characters.Training", models.RESTRICT, null=True, related_name="entries")
    event = models.ForeignKey(Event, models.RESTRICT, null=True, related_name="entries")
    undoes = models.OneToOneField("self", models.RESTRICT, null=True, related_name="undone_by")
    cause = models.ForeignKey(
        "self", models.RESTRICT, null=True, related_name="consequences", help_text="Undoing that undoes this."
    )
    days_atoned = models.PositiveSmallIntegerField(default=0, help_text="What an atonement took, under the rule then.")

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["character", "sequence"], name="entries_are_numbered")]
        triggers = [append_only()]

    def __str__(self) -> str:
        return self.summary

    @property
    def changes(self) -> list[Change]:
        return [Change(stored_stat(kind, name), before, after) for kind, name, before, after in self.raw_changes]

    @property
    def amounts(self) -> dict[Currency, int]:
        return {Currency(line.currency): line.amount for line in self.lines.all()}

    @property
    def points_awarded(self) -> int:
        """Of an award: the CP that it gave, with any that went straight to a debt."""
        return self.amounts.get(Currency.CP, 0) - self.amounts.get(Currency.OWED, 0)

    @property
    def is_undone(self) -> bool:
        return hasattr(self, "undone_by")

    @property
    def is_rebate(self) -> bool:
        """Part of an undo: it puts right the sum that its cause took."""
        return self.kind == Entry.Kind.CORRECTION and self.cause_id is not None

    @property
    def can_be_undone(self) -> bool:
        return self.kind not in (Entry.Kind.OPENING, Entry.Kind.UNDO) and not (self.is_rebate or self.is_undone)

    def take_from_next_award(self, *, by: User) -> "Entry":
        """Correct this award without touching what it bought. If it is undone after all, the debt goes with it."""
        character = self.character
        with character.changing(by) as member:
            member.require_gm()
            standing, points = Entry.objects.standing(), self.points_awarded
            if self.kind != Entry.Kind.AWARD or points < 1 or not standing.contains(self):
                raise Refusal("That is not an award of Character Points, or it has been undone.")
            if standing.filter(cause=self, kind=Entry.Kind.ADJUSTMENT).exists():
                raise Refusal(f"That award is being taken out of {character}'s next one already.")
            summary = f"Award #{self.sequence} was a mistake, and its {points} CP come out of the next"
            character.tell(f"{character}: {summary}.", unless=by)
            owed = {Currency.OWED: points}
            return Entry.objects.record(character, Entry.Kind.ADJUSTMENT, summary, by=by, amounts=owed, cause=self)

    def undo(self, *, by: User, reason: str = "", expected: set[int] | None = None) -> list["Entry"]:
        """Reverse this entry and all that depends on it, or nothing. `expected` is what the GM was shown."""
        from characters.undo.undoing import undo

        return undo(self, by=by, reason=reason, expected=expected)


# These say what the numbers are, or should have been. Nothing has happened in the story, so no rule follows.
RESTATEMENTS = (Entry.Kind.OPENING, Entry.Kind.CORRECTION, Entry.Kind.UNDO, Entry.Kind.REDEMPTION)


class Line(models.Model):
    """One currency's movement in an entry."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="lines")
    currency = models.CharField(max_length=10, choices=Currency)
    amount = models.BigIntegerField()
    balance = models.PositiveBigIntegerField(help_text="After the entry. The database refuses one below zero.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["entry", "currency"], name="one_line_a_currency")]
        triggers = [append_only()]

    def __str__(self) -> str:
        return f"{'−' if self.amount < 0 else '+'}{Currency(self.currency).amount(abs(self.amount))}"


def _day(character: "Character", days_ago: int) -> int:
    """Never before the character's last entry, so that a ledger reads in order."""
    today = character.campaign.day
    last = character.entries.last() if days_ago else None
    return min(today, max(last.day, today - days_ago)) if last else today


def _lines(character: "Character", amounts: Amounts) -> list[Line]:
    moved = {currency: amount for currency, amount in amounts.items() if amount}
    balances = character.balances() if moved else {}
    for currency, amount in moved.items():
        if currency not in game_of(character.campaign).currencies:
            raise Refusal(f"{character.campaign.get_game_display()} has no {currency.label}.")
        if balances[currency] + amount < 0:
            has = currency.amount(balances[currency])
            raise Refusal(f"{character} has {has}, and this takes {-amount}.", field=currency.value)
    return [Line(currency=currency, amount=n, balance=balances[currency] + n) for currency, n in moved.items()]


def _require_room(character: "Character", gained: int, values: Mapping[Stat, int]) -> None:
    sheet, held = character.sheet().with_values(values), character.balances()[Currency.FP]
    if room_for_force_points(sheet, held, gained) < gained:
        text = f"{character} has {held} FP, and someone who isn't Force-sensitive holds at most {MOST_FORCE_POINTS}."
        raise Refusal(f"{text} To break that rule, correct the sheet.", field=Currency.FP.value)


def _changes(character: "Character", values: Mapping[Stat, int]) -> list[Change]:
    if not values:
        return []
    sheet = character.sheet()
    return [Change(stat, sheet[stat], value) for stat, value in values.items() if value != sheet[stat]]


def _write_balances(character: "Character", lines: list[Line]) -> None:
    Balance.objects.bulk_create(
        [Balance(character=character, currency=line.currency, amount=line.balance) for line in lines],
        update_conflicts=True,
        unique_fields=["character", "currency"],
        update_fields=["amount"],
    )


def _write_stats(character: "Character", changes: list[Change]) -> None:
    StatValue.objects.bulk_create(
        [StatValue(character=character, kind=stat.kind, name=stat.name, value=after) for stat, _, after in changes],
        update_conflicts=True,
        unique_fields=["character", "kind", "name"],
        update_fields=["value"],
    )
    if not all(change.after for change in changes):
        character.stat_rows.filter(value=0).delete()
