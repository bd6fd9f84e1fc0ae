"""Everything that changes a character's numbers is an entry, and what an entry says is never changed."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pgtrigger
from django.db import models
from django.db.models import Q
from django.dispatch import Signal

from campaigns import batch
from campaigns.models import Adventure, Event, User
from campaigns.refusal import Code, Refusal, require_reason
from campaigns.writes import Audience, Extent
from characters.sheet.character import Character
from characters.sheet.holdings import (
    Amounts,
    Balance,
    Currency,
    StatValue,
    balances_of,
    currencies_by_game,
    stats_of,
    stored_stat,
)
from d6.dark_side import MOST_FORCE_POINTS, room_for_force_points
from d6.stats import HELD, Kind, Stat

darkened = Signal()  # an `entry` gave someone who has not fallen Dark Side Points: so many `gained`, and their `total`

# The journal's entries, which have an index of their own. Days are in it only if they were logged with a note.
IN_THE_JOURNAL = Q(kind__in=["opening", "gain", "failed_roll", "fall", "atonement", "redemption", "rank"]) | (
    Q(kind="days") & ~Q(reason="")
)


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
        if self.is_one_more_pick:
            return f"+ a pick towards {stat.name} ({self.after} so far)"
        if not self.before and stat.kind != Kind.PICKS:
            return f"{stat} {stat.show(self.after)}"
        return f"{stat} {stat.show(self.before)} → {stat.show(self.after)}"

    @property
    def is_one_more_pick(self) -> bool:
        return self.stat.kind == Kind.PICKS and self.after == self.before + 1


class EntryQuerySet(models.QuerySet["Entry"]):
    def standing(self) -> "EntryQuerySet":
        """The history that counts: without what was undone, or the entries that undid it."""
        # Not `undone_by=None`, which PostgreSQL plans badly: it doesn't see that as an anti-join.
        standing = self.filter(undoes=None, undone_by__undoes=None)
        return standing.exclude(pk__in=ids) if (ids := being_undone()) else standing

    def unsettled_force_points(self) -> "EntryQuerySet":
        """The spendings that wait to be judged at an adventure's end."""
        spent = self.standing().filter(kind=Entry.Kind.PLAY, lines__currency=Currency.FP, lines__amount__lt=0)
        standing = Entry.objects.standing()
        settled = models.Exists(standing.filter(kind=Entry.Kind.SETTLEMENT, cause=models.OuterRef("pk")))
        # Redemption takes every Force Point, those still to come back too.
        later = standing.filter(character=models.OuterRef("character"), pk__gt=models.OuterRef("pk"))
        return spent.exclude(models.Exists(later.filter(kind=Entry.Kind.REDEMPTION))).exclude(settled)

    def record(
        self,
        character: Character,
        kind: "Entry.Kind",
        summary: str,
        *,
        by: User,
        amounts: Amounts | None = None,
        values: Mapping[Stat, int] | None = None,
        days_ago: int = 0,
        **details: object,
    ) -> "Entry":
        """Append an entry, and move the balances and stats to match. The caller holds the campaign's lock.

        Downtime moves the calendar in one leap, and `days_ago` dates what happened in the course of it.
        `details` are the entry's other fields.
        """
        campaign, amounts, values = character.campaign, Counter(amounts or {}), values or {}
        with batch.collect():
            darkening = max(amounts[Currency.DSP], 0) if kind not in RESTATEMENTS else 0
            if darkening and character.sheet().fallen:
                amounts[Currency.CP] += darkening  # which is all the award that the fallen get
                darkening = 0
            if amounts[Currency.FP] > 0 and kind not in RESTATEMENTS:
                _require_room(character, amounts[Currency.FP], values)
            _require_funds(character, amounts)
            if isinstance(cause := details.get("cause"), Entry) and not cause.pk:
                batch.flush()

            end = ledger_ends([character.pk])[character.pk]
            end.sequence += 1
            end.day = min(campaign.day, max(end.day, campaign.day - days_ago))  # a ledger reads in order
            entry = Entry(character=character, kind=kind, summary=summary, actor=by, **details)
            entry.sequence, entry.day, entry.adventure = end.sequence, end.day, campaign.latest_adventure()
            batch.save(entry)
            _move_balances(entry, amounts)
            _change_stats(entry, values)

            # A teacher's ratings show on their students' pages.
            secret = character.kind != Character.Kind.PLAYER and not entry.raw_changes
            extent = Extent.POINTS if _moves_only_points(entry, amounts) else Extent.SHEETS
            batch.then(lambda: campaign.write.changed(character.pk, audience=Audience.of(secret=secret), extent=extent))
            if darkening:
                total = character.balances()[Currency.DSP]
                batch.then(lambda: darkened.send(Entry, entry=entry, gained=darkening, total=total))
                batch.flush()  # whatever comes next must know of a roll to fall
        return entry

    def move_credits(self, character: Character, amount: int, *, by: User, note: str = "") -> "Entry":
        """Receive credits, or with a negative amount spend them. A player needs nobody's approval for this."""
        with character.locked(by) as member:
            character.campaign.write.changed(character.pk, extent=Extent.POINTS)
            character.require_manager(member)
            character.require_accepted()
            if not amount:
                raise Refusal("Enter how many credits.", field="credits")
            summary, amounts = "Received credits" if amount > 0 else "Spent credits", {Currency.CREDITS: amount}
            return self.record(character, Entry.Kind.CREDITS, summary, by=by, amounts=amounts, reason=note)

    def adjust(self, character: Character, amounts: Amounts, *, by: User, reason: str) -> "Entry":
        with character.changing(by) as member:
            member.require_gm()
            character.require_accepted()
            require_reason(reason)
            if not any(amounts.values()):
                raise Refusal("Enter an amount to add or to take away.", code=Code.INVALID)
            if amounts.get(Currency.WITHHELD):
                text = "What is withheld comes and goes with the roll to fall. Settle that, or undo the award."
                raise Refusal(text, code=Code.UNSETTLED)
            summary = "Adjusted by the GM"
            entry = self.record(character, Entry.Kind.ADJUSTMENT, summary, by=by, amounts=amounts, reason=reason)
            character.tell(f"{character}: {', '.join(map(str, entry.lines.all()))}. {reason}", unless=by)
            return entry

    def refile(self, adventure: Adventure | None) -> None:
        """The one change that an entry ever sees: the adventure that it was written under has been called off."""
        with pgtrigger.ignore("characters.Entry:append_only"):
            self.update(adventure=adventure)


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
        FAILED_ROLL = "failed_roll", "Failed roll"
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
        RANK = "rank"
        UNDO = "undo"

    character = models.ForeignKey(Character, models.CASCADE, related_name="entries")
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
        indexes = [
            models.Index(fields=["character", "id"], condition=IN_THE_JOURNAL, name="journal_entries"),
            models.Index(fields=["character", "kind"], name="entries_of_a_kind"),
        ]
        triggers = [append_only()]

    def __str__(self) -> str:
        return self.qualify(self.summary)

    def qualify(self, words: str) -> str:
        """A step's own words name its power, even if this gain was only a pick towards it."""
        for change in self.changes if self.kind == self.Kind.GAIN else ():
            if change.is_one_more_pick:
                return words.replace(change.stat.name, f"a pick towards {change.stat.name}", 1)
        return words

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
                raise Refusal("That is not an award of Character Points, or it has been undone.", code=Code.INVALID)
            if standing.filter(cause=self, kind=Entry.Kind.ADJUSTMENT).exists():
                text = f"That award is being taken out of {character}'s next one already."
                raise Refusal(text, code=Code.ALREADY_DONE)
            summary = f"Award #{self.sequence} was a mistake, and its {points} CP come out of the next"
            character.tell(f"{character}: {summary}.", unless=by)
            owed = {Currency.OWED: points}
            return Entry.objects.record(character, Entry.Kind.ADJUSTMENT, summary, by=by, amounts=owed, cause=self)

    def reverse(self, by: User, reason: str) -> "Entry":
        """Append its opposite. The caller holds the campaign's lock, and has seen to what rests on it."""
        return Entry.objects.record(
            self.character,
            Entry.Kind.UNDO,
            f"Undid #{self.sequence}: {self}",
            by=by,
            amounts={currency: -amount for currency, amount in self.amounts.items()},
            values={change.stat: change.before for change in self.changes},
            reason=reason,
            training_id=self.training_id,
            undoes=self,
        )


# These say what the numbers are, or should have been. Nothing has happened in the story, so no rule follows.
RESTATEMENTS = (Entry.Kind.OPENING, Entry.Kind.CORRECTION, Entry.Kind.UNDO, Entry.Kind.REDEMPTION)


ENDS_A_LESSON = (Entry.Kind.GAIN, Entry.Kind.FAILED_ROLL)


class Line(models.Model):
    """One currency's movement in an entry."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="lines")
    currency = models.CharField(max_length=10, choices=Currency)
    amount = models.BigIntegerField()
    balance = models.PositiveBigIntegerField(help_text="After the entry. The database refuses one below zero.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["entry", "currency"], name="one_line_a_currency")]
        indexes = [models.Index(fields=["entry"], condition=Q(currency="fp", amount__lt=0), name="force_points_spent")]
        triggers = [append_only()]

    def __str__(self) -> str:
        return f"{'−' if self.amount < 0 else '+'}{Currency(self.currency).amount(abs(self.amount))}"


@dataclass
class LedgerEnd:
    """The number and the day of a ledger's last entry."""

    sequence: int
    day: int


def ledger_ends(characters: Collection[int]) -> dict[int, LedgerEnd]:
    def read(ids: list[int]) -> dict[int, LedgerEnd]:
        last = Entry.objects.filter(character=models.OuterRef("pk")).order_by("-sequence")[:1]
        columns = (models.Subquery(last.values(column)) for column in ("sequence", "day"))
        ends = Character.objects.filter(pk__in=ids).order_by().values_list("pk", *columns)
        return {pk: LedgerEnd(sequence or 0, day or 0) for pk, sequence, day in ends}

    return batch.cached_each("ledger's end", characters, read)


def being_undone() -> list[int]:
    """The ids of the entries whose reversals wait in a batch, where no query sees them."""
    return [entry.undoes_id for entry in batch.waiting(Entry) if entry.undoes_id]


def _moves_only_points(entry: Entry, amounts: Amounts) -> bool:
    at_the_table = entry.kind == Entry.Kind.CREDITS or (entry.undoes or entry).kind == Entry.Kind.PLAY
    moved = {currency for currency, amount in amounts.items() if amount}
    return at_the_table and not entry.raw_changes and moved <= {Currency.CP, Currency.FP, Currency.CREDITS}


def _require_funds(character: Character, amounts: Amounts) -> None:
    for currency, amount in amounts.items():
        if amount and currency not in currencies_by_game[character.campaign.game]:
            raise Refusal(f"{character.campaign.get_game_display()} has no {currency.label}.", code=Code.ANOTHER_GAME)
        if amount < 0 and (held := balances_of([character.pk])[character.pk][currency]) + amount < 0:
            text = f"{character} has {currency.amount(held)}, and this takes {-amount}."
            raise Refusal(text, field=currency.value, code=Code.NOT_ENOUGH_POINTS)


def _require_room(character: Character, gained: int, values: Mapping[Stat, int]) -> None:
    sheet, held = character.sheet().with_values(values), character.balances()[Currency.FP]
    if room_for_force_points(sheet, held, gained) < gained:
        text = f"{character} has {held} FP, and someone who isn't Force-sensitive holds at most {MOST_FORCE_POINTS}."
        raise Refusal(f"{text} To break that rule, correct the sheet.", field=Currency.FP.value, code=Code.LIMIT)


def _move_balances(entry: Entry, amounts: Amounts) -> None:
    pk = entry.character_id
    for currency, amount in amounts.items():
        if amount:
            held = balances_of([pk])[pk]
            held[currency] += amount
            batch.save(Line(entry=entry, currency=currency, amount=amount, balance=held[currency]))
            balance = Balance(character_id=pk, currency=currency, amount=held[currency])
            batch.save(balance, unique=("character_id", "currency"))


def _change_stats(entry: Entry, values: Mapping[Stat, int]) -> None:
    pk = entry.character_id
    stats = stats_of([pk])[pk] if values else {}
    for stat, value in values.items():
        if value == (before := stats.get(stat, 0)):
            continue
        entry.raw_changes.append([*stat, before, value])
        row = {"character_id": pk, "kind": stat.kind, "name": stat.name}
        if value:
            stats[stored_stat(*stat)] = value
            batch.save(StatValue(**row, value=value), unique=tuple(row))
        else:
            del stats[stat]
            batch.delete(StatValue, **row)
