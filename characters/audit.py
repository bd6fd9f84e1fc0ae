"""Replays every ledger against its sheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from campaigns import batch
from campaigns.models import Campaign
from characters.sheet.character import Character
from characters.sheet.holdings import Currency, balances_of, stats_of, stored_stat
from characters.sheet.ledger import Entry, Line
from characters.training.models import Training
from d6.stats import Stat


@dataclass
class Audit:
    campaigns: int = 0
    characters: int = 0
    entries: int = 0
    mismatches: list[str] = field(default_factory=list)


def audit() -> Audit:
    result = Audit()
    for campaign in Campaign.objects.order_by("id"):
        # Locked, so that a write in mid-replay isn't taken for a mismatch.
        with campaign.locked(), batch.collect():
            characters = campaign.characters.in_bulk()
            for preload in (balances_of, stats_of):
                preload(characters)
            result.campaigns += 1
            result.characters += len(characters)
            result.entries += Entry.objects.filter(character__campaign=campaign).count()
            for character in characters.values():
                result.mismatches += [
                    f"{campaign}, {character} (#{character.pk}): {each}" for each in faults(character)
                ]
    return result


def faults(character: Character) -> list[str]:
    """It reads columns and not models, which for a long ledger would take twenty times the size of its export."""
    found = [*_balances(character), *_stats(character), *_steps(character)]
    sequences = list(character.entries.order_by("sequence").values_list("sequence", flat=True))
    if sequences != list(range(1, len(sequences) + 1)):
        found.append("entries are missing from the ledger")
    return found


def _balances(character: Character) -> Iterator[str]:
    replayed: Counter[str] = Counter()
    lines = Line.objects.filter(entry__character=character).order_by("entry__sequence", "pk")
    for sequence, currency, amount, balance in lines.values_list("entry__sequence", "currency", "amount", "balance"):
        replayed[currency] += amount
        if balance != (expected := replayed[currency]):
            yield f"entry {sequence} leaves {Currency(currency).label} at {balance}, but the sum is {expected}"
    for currency, amount in character.balances().items():
        if amount != replayed[currency]:
            yield f"{currency.label}: the sheet has {amount}, the ledger {replayed[currency]}"


def _stats(character: Character) -> Iterator[str]:
    replayed: dict[Stat, int] = {}
    entries = character.entries.exclude(raw_changes=[]).order_by("sequence")
    for sequence, changes in entries.values_list("sequence", "raw_changes"):
        for kind, name, before, after in changes:
            if before != (found := replayed.get(stat := stored_stat(kind, name), 0)):
                yield f"entry {sequence} starts {stat} from {stat.show(before)}, not {stat.show(found)}"
            replayed[stat] = after
    sheet = character.sheet()
    for stat in sorted({*replayed, *sheet.stats}):
        if sheet[stat] != (expected := replayed.get(stat, 0)):
            yield f"{stat}: the sheet has {stat.show(sheet[stat])}, the ledger {stat.show(expected)}"


def _steps(character: Character) -> Iterator[str]:
    """A step that is approved or done has been paid for once, and any other has cost nothing."""
    paid: Counter[int | None] = Counter()
    lines = Line.objects.filter(entry__character=character, entry__training__isnull=False, currency=Currency.CP)
    for step, kind, undone, amount in lines.values_list(
        "entry__training", "entry__kind", "entry__undoes__kind", "amount"
    ):
        if (undone or kind) != Entry.Kind.FORFEIT:
            paid[step] -= amount
    for training in character.trainings.exclude(state=Training.State.FAILED):
        due = training.character_points if training.state in (Training.State.APPROVED, Training.State.DONE) else 0
        if paid[training.pk] != due:
            yield f"“{training.title}” is {training.state} at {due} CP, but the ledger has {paid[training.pk]} paid"
