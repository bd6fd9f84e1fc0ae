"""The numbers as they stand. Only `Entry.objects.record` writes them, and `characters.audit` proves it."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from django.db import models

from campaigns import batch
from d6.stats import Stat
from d6.words import counted

MOST_POINTS = 9_999
MOST_DAYS = 36_500


class Currency(models.TextChoices):
    CP = "cp", "Character Points"
    DAYS = "days", "Training days"
    FP = "fp", "Force Points"
    DSP = "dsp", "Dark Side Points"
    CREDITS = "credits", "Credits"
    OWED = "owed", "CP owed from the next award"
    WITHHELD = "withheld", "CP withheld for a roll to fall"
    XP = "xp", "Experience points"

    def amount(self, number: int) -> str:
        match self:
            case Currency.DAYS:
                return counted(number, "day")
            case Currency.CREDITS:
                return f"{number:,} credit{'' if abs(number) == 1 else 's'}"
            case Currency.OWED:
                return f"{number} CP owed"
            case Currency.WITHHELD:
                return f"{number} CP withheld"
        return f"{number} {self.name}"


Amounts = Mapping[Currency, int]

# `characters.sheet.game.register` fills these in.
currencies_by_game: dict[str, Sequence[Currency]] = {}
stat_types: dict[str, type[Stat]] = {}


@lru_cache(maxsize=4096)
def stored_stat(kind: str, name: str) -> Stat:
    """A stat as the database holds it, able to write itself in its own game's way."""
    return stat_types.get(kind, Stat)(kind, name)


class Balance(models.Model):
    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="balance_rows")
    currency = models.CharField(max_length=10, choices=Currency)
    amount = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "currency"], name="one_balance_a_currency")]

    def __str__(self) -> str:
        return Currency(self.currency).amount(self.amount)


class StatValue(models.Model):
    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="stat_rows")
    kind = models.CharField(max_length=20)
    name = models.CharField(max_length=120)
    value = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "kind", "name"], name="one_value_a_stat")]

    def __str__(self) -> str:
        return f"{self.stat} {self.stat.show(self.value)}"

    @property
    def stat(self) -> Stat:
        return stored_stat(self.kind, self.name)


def stats_of(characters: Collection[int]) -> dict[int, dict[Stat, int]]:
    def read(ids: list[int]) -> dict[int, dict[Stat, int]]:
        stats: dict[int, dict[Stat, int]] = {pk: {} for pk in ids}
        rows = StatValue.objects.filter(character__in=ids)
        for pk, kind, name, value in rows.values_list("character", "kind", "name", "value"):
            stats[pk][stored_stat(kind, name)] = value
        return stats

    return batch.cached_each("stats", characters, read)


def balances_of(characters: Collection[int]) -> dict[int, dict[Currency, int]]:
    def read(ids: list[int]) -> dict[int, dict[Currency, int]]:
        nothing = dict.fromkeys(Currency, 0)
        balances = {pk: nothing.copy() for pk in ids}
        rows = Balance.objects.filter(character__in=ids)
        for pk, currency, amount in rows.values_list("character", "currency", "amount"):
            balances[pk][Currency(currency)] = amount
        return balances

    return batch.cached_each("balances", characters, read)
