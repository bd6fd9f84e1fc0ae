from django.db import models

from campaigns.models import Campaign, Event, User
from campaigns.refusal import Refusal

HIGHEST_PRICE = 1_000


class HouseRulesManager(models.Manager["HouseRules"]):
    def of(self, campaign: Campaign) -> "HouseRules":
        return self.filter(campaign=campaign).first() or HouseRules(campaign=campaign)

    def change(self, campaign: Campaign, *, by: User, xp_price: int, automatic_approval: bool) -> None:
        """A request that is waiting keeps the price at which it was made."""
        with campaign.changing_for_all(by):
            if not 1 <= xp_price <= HIGHEST_PRICE:
                raise Refusal(f"A step costs from 1 to {HIGHEST_PRICE:,} XP.", field="xp_price")
            rules = self.of(campaign)
            before = rules.in_words()
            rules.xp_price, rules.automatic_approval = xp_price, automatic_approval
            rules.save()
            for label, now in rules.in_words().items():
                if now != before[label]:
                    text = f"House rule changed. {label}: {before[label]} → {now}."
                    campaign.chronicle(Event.Kind.RULES_CHANGED, text, by=by)


class HouseRules(models.Model):
    """What the game leaves to the table. A campaign with no row has the defaults."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="mettle_rules")
    xp_price = models.PositiveIntegerField(default=1)
    automatic_approval = models.BooleanField(default=False)

    objects = HouseRulesManager()

    class Meta:
        verbose_name_plural = "house rules"

    def __str__(self) -> str:
        return f"{self.campaign}'s house rules"

    def in_words(self) -> dict[str, str]:
        approval = "automatic" if self.automatic_approval else "by the GM"
        return {"Price of a step": f"{self.xp_price} XP", "Approval of spending": approval}
