"""What happens to the whole table: adventures, and the events that mark the calendar."""

from collections.abc import Iterator

from django.db import models
from django.db.models import Q, Sum


class Adventure(models.Model):
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="adventures")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=100, blank=True)
    summary = models.TextField(blank=True, help_text="What happened, for the chronicle.")
    started_on = models.PositiveIntegerField(help_text="A day of the campaign's calendar.")
    ended_on = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="adventures_are_numbered"),
            models.UniqueConstraint(fields=["campaign"], condition=Q(ended_on=None), name="one_adventure_at_a_time"),
        ]

    def __str__(self) -> str:
        return _name(self.number, self.title)

    @staticmethod
    def choices(adventures: "models.QuerySet[Adventure]", key: str) -> Iterator[tuple[int, str]]:
        """For a menu, which may have thousands. They are read only if it is drawn."""
        for value, number, title in adventures.values_list(key, "number", "title"):
            yield value, _name(number, title)

    @property
    def is_running(self) -> bool:
        return self.ended_on is None

    def took(self) -> int:
        """Its days, with any correction."""
        return self.events.aggregate(days=Sum("days"))["days"] or 0


def _name(number: int, title: str) -> str:
    return f"Adventure {number}: {title}" if title else f"Adventure {number}"


class Event(models.Model):
    """A line of the campaign's chronicle. The ledger entries that it caused are undone together."""

    class Kind(models.TextChoices):
        ADVENTURE_STARTED = "adventure_started"
        ADVENTURE_ENDED = "adventure_ended"
        ADVENTURE_CORRECTED = "adventure_corrected"
        ADVENTURE_CALLED_OFF = "adventure_called_off"
        ADVENTURE_REOPENED = "adventure_reopened"
        AWARD = "award"
        DARK_SIDE = "dark_side"
        DOWNTIME = "downtime"
        JOINED = "joined"
        LEFT = "left"
        RETIREMENT = "retirement"
        RULES_CHANGED = "rules_changed"
        UNDO = "undo"

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="events")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    adventure = models.ForeignKey(
        Adventure,
        models.SET_NULL,
        null=True,
        related_name="events",
        help_text="The one that it starts, ends or corrects.",
    )
    actor = models.ForeignKey("campaigns.User", models.PROTECT, related_name="+")
    day = models.PositiveIntegerField()
    days = models.IntegerField(default=0, help_text="How far it moved the calendar.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.actor} {self.text}" if self.is_about_its_actor else self.text

    @property
    def is_about_its_actor(self) -> bool:
        """Its text then follows their name and doesn't hold it, so that a deleted account leaves no name behind."""
        return self.kind in (Event.Kind.JOINED, Event.Kind.LEFT)
