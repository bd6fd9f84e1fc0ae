"""Replays every ledger against its sheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from campaigns.models import Campaign
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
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
        with campaign.locked():
            result.campaigns += 1
            for character in campaign.characters.all():
                result.characters += 1
                result.entries += character.entries.count()
                result.mismatches += [
                    f"{campaign}, {character} (#{character.pk}): {each}" for each in faults(character)
                ]
    return result


def faults(character: Character) -> list[str]:
    entries = list(character.entries.order_by("sequence").select_related("undoes").prefetch_related("lines"))
    found = [*_balances(character, entries), *_stats(character, entries), *_steps(character, entries)]
    if [entry.sequence for entry in entries] != list(range(1, len(entries) + 1)):
        found.append("entries are missing from the ledger")
    return found


def _balances(character: Character, entries: list[Entry]) -> Iterator[str]:
    replayed: Counter[str] = Counter()
    for entry in entries:
        for line in entry.lines.all():
            replayed[line.currency] += line.amount
            if line.balance != (expected := replayed[line.currency]):
                label = Currency(line.currency).label
                yield f"entry {entry.sequence} leaves {label} at {line.balance}, but the sum is {expected}"
    for currency, amount in character.balances().items():
        if amount != replayed[currency]:
            yield f"{currency.label}: the sheet has {amount}, the ledger {replayed[currency]}"


def _stats(character: Character, entries: list[Entry]) -> Iterator[str]:
    replayed: dict[Stat, int] = {}
    for entry in entries:
        for stat, before, after in entry.changes:
            if before != (found := replayed.get(stat, 0)):
                yield f"entry {entry.sequence} starts {stat} from {stat.show(before)}, not {stat.show(found)}"
            replayed[stat] = after
    sheet = character.sheet()
    for stat in sorted({*replayed, *sheet.stats}):
        if sheet[stat] != (expected := replayed.get(stat, 0)):
            yield f"{stat}: the sheet has {stat.show(sheet[stat])}, the ledger {stat.show(expected)}"


def _steps(character: Character, entries: list[Entry]) -> Iterator[str]:
    """A step that is approved or done has been paid for once, and any other has cost nothing."""
    paid: Counter[int | None] = Counter()
    for entry in entries:
        if (entry.undoes or entry).kind != Entry.Kind.FORFEIT:
            paid[entry.training_id] -= entry.amounts.get(Currency.CP, 0)
    for training in character.trainings.exclude(state=Training.State.FAILED):
        due = training.character_points if training.state in (Training.State.APPROVED, Training.State.DONE) else 0
        if paid[training.pk] != due:
            yield f"“{training.title}” is {training.state} at {due} CP, but the ledger has {paid[training.pk]} paid"
