from django.db import models


class OwnPower(models.Model):
    """A power that one campaign adds, or what it changes of a built-in one."""

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="own_powers")
    name = models.CharField(max_length=60)
    is_own = models.BooleanField(help_text="Added by the campaign, even if the catalogue later takes the name.")
    # Text, because jsonb would sort the keys, and some are in the order in which the GM wrote them.
    patch = models.TextField(default="{}", help_text="A JSON merge patch on `powers.own.values.values_of`.")
    secret = models.BooleanField(default=False, help_text="Only GMs see it, until the party finds it.")
    hidden = models.BooleanField(default=False, help_text="It is not in this campaign.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="one_own_power_a_name")]

    def __str__(self) -> str:
        return self.name
