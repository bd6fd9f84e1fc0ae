from django.db import models, transaction
from django.dispatch import receiver
from django.utils import timezone

from campaigns.discord.api import webhook_address
from campaigns.discord.outbox import outbox
from campaigns.models.campaign import Campaign
from campaigns.models.user import User
from campaigns.refusal import Refusal
from campaigns.writes import Audience, Write, publish, publishing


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
            webhook.post(f"Public rolls and finished training from {campaign} will appear here.")
            return webhook

    def disconnect(self, campaign: Campaign, *, by: User) -> None:
        with campaign.changing(by) as member:
            member.require_gm()
            self.filter(campaign=campaign).delete()


class Webhook(models.Model):
    """A campaign's Discord channel. Whoever has the address can post there, so no page shows it again."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    address = models.CharField(max_length=300)
    delivered_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=200, blank=True)

    objects = WebhookQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Webhook {self.address.split('/')[-2]}"

    @property
    def is_failing(self) -> bool:
        return bool(self.failed_at and not (self.delivered_at and self.delivered_at > self.failed_at))

    def post(self, text: str) -> None:
        def hand_over() -> None:
            if not outbox.put(self.address, text, self._report):
                self._report("Too many messages were waiting for Discord, and some were dropped.")

        transaction.on_commit(hand_over, robust=True)

    def _report(self, failure: str) -> None:
        """Note how a post went. The GM's open pages hear of it only if that is news."""
        now = timezone.now()
        for webhook in Webhook.objects.filter(address=self.address):
            outcome = {"failed_at": now, "failure": failure} if failure else {"delivered_at": now}
            Webhook.objects.filter(pk=webhook.pk).update(**outcome)
            if failure or webhook.is_failing or not webhook.delivered_at:
                publish(webhook.campaign_id, Audience.GMS)


@receiver(publishing)
def post_announcements(write: Write, **kwargs: object) -> None:
    if write.announcements and (webhook := Webhook.objects.filter(campaign=write.campaign).first()):
        for text in write.announcements:
            webhook.post(text)
