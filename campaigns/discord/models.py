from django.db import models
from django.dispatch import receiver

from campaigns.caching import until_changed
from campaigns.discord.api import webhook_address
from campaigns.models.campaign import Campaign
from campaigns.models.user import User
from campaigns.outbox.failures import Undelivered
from campaigns.outbox.models import Destination, Message
from campaigns.refusal import Refusal
from campaigns.writes import Audience, Extent, Write, publish, publishing


class WebhookQuerySet(models.QuerySet["Webhook"]):
    def connect(self, campaign: Campaign, address: str, *, by: User) -> "Webhook":
        with campaign.changing(by) as member:
            member.require_gm()
            if not (accepted := webhook_address(address)):
                raise Refusal(
                    "That is not a Discord webhook. Its address begins https://discord.com/api/webhooks/, "
                    "and “Copy Webhook URL” in Discord gives all of it.",
                    field="address",
                )
            self.disconnect(campaign, by=by)
            webhook = self.create(campaign=campaign, address=accepted)
            webhook.messages.create(text=f"Public rolls and finished training from {campaign} will appear here.")
            return webhook

    def disconnect(self, campaign: Campaign, *, by: User) -> None:
        with campaign.changing(by) as member:
            member.require_gm()
            self.filter(campaign=campaign).delete()


class Webhook(Destination):
    """A campaign's Discord channel. Whoever has the address can post there, so no page shows it again."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    address = models.CharField(max_length=300)

    objects = WebhookQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Webhook {self.address.split('/')[-2]}"

    def record(self, outcome: float | Undelivered) -> None:
        """The GM's open pages hear of it only if that is news."""
        super().record(outcome)
        if isinstance(outcome, Undelivered) or self.is_failing or not self.delivered_at:
            publish(self.campaign_id, Audience.GMS)


@receiver(publishing)
def queue_announcements(write: Write, **kwargs: object) -> None:
    if not write.announcements:
        return
    webhooks = Webhook.objects.filter(campaign=write.campaign)
    if write.extent < Extent.SHEETS and not until_changed(write.campaign, Extent.SHEETS, "discord", webhooks.exists):
        return
    if webhook := webhooks.filter(is_gone=False).first():
        Message.objects.bulk_create(Message(webhook=webhook, text=text) for text in write.announcements)
