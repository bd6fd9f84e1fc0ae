"""Giving one of the party a secret power as a pick reveals it. If the pick comes to nothing, it is secret again."""

from typing import TYPE_CHECKING

from django.db.models import Value
from django.db.models.functions import Replace

from campaigns.models import Notice, Role
from characters.rules.lore import lore

if TYPE_CHECKING:
    from characters.training.models import Training


def hide_again(training: "Training", power: str) -> None:
    """After a step has lost this pick, or left the queue. Only a ledger, which is never rewritten, still names it."""
    campaign = training.character.campaign
    if not power or power not in lore(campaign).unfound:
        return
    news = Notice.objects.filter(member__campaign=campaign, member__role=Role.PLAYER, text__contains=power)
    news.filter(created_at__gte=training.created_at).update(text=Replace("text", Value(power), Value("a secret power")))
    if training.power == power and not training.entries.exists():
        training.power = ""
        training.save(update_fields=["power"])
