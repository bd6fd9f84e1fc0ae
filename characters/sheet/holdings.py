"""The numbers as they stand. Only `Entry.objects.record` writes them, and `characters.audit` proves it."""

from django.db import models

from characters.sheet.game import stored_stat
from d6.stats import Stat
from d6.words import counted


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


MOST_POINTS = 9_999

MOST_DAYS = 36_500
