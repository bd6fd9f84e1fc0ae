"""The party's ships and vehicles. They are shared: anyone at the table may write on a card."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Refusal
from d6.ships import Damage, Wear

MOST_SHIPS = 100
MOST_WEAPONS = 50


class ShipQuerySet(models.QuerySet["Ship"]):
    def visible_to(self, user: User) -> "ShipQuerySet":
        return self.filter(campaign__members__user=user)

    def launch(self, campaign: Campaign, values: Mapping[str, Any], *, by: User) -> "Ship":
        with campaign.locked():
            campaign.member(by)
            if self.filter(campaign=campaign).count() >= MOST_SHIPS:
                raise Refusal(f"A campaign has room for {MOST_SHIPS} ships. Ask the GM to remove one.")
            return self.create(campaign=campaign, **values)


class Ship(models.Model):
    """Its codes are ratings, in pips, as it left the yard. `wear` has what it has lost since."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="ships")
    name = models.CharField(max_length=100)
    craft = models.CharField(max_length=100, blank=True)
    scale = models.CharField(max_length=20)
    skill = models.CharField(max_length=120, help_text="What it is piloted with.")
    maneuverability = models.PositiveSmallIntegerField(default=0)
    hull = models.PositiveSmallIntegerField()
    shields = models.PositiveSmallIntegerField(default=0)
    notes = models.TextField(blank=True)
    raw_wear = models.JSONField(default=dict, db_column="wear")
    last_hit = models.JSONField(null=True, help_text="Its margin and the wear before it, while it can be taken back.")

    objects = ShipQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name"), "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("ship", args=[self.pk])

    @property
    def wear(self) -> Wear:
        return Wear(**self.raw_wear | {"damage": Damage(self.raw_wear.get("damage", Damage.UNDAMAGED))})

    @contextmanager
    def changing(self, by: User) -> Iterator[Member]:
        campaign = self.campaign
        with campaign.locked():
            member = campaign.member(by)
            try:
                self.refresh_from_db()
            except Ship.DoesNotExist:
                raise Refusal(f"{self} has been removed.") from None
            self.campaign = campaign
            yield member

    def change(self, values: Mapping[str, Any], *, by: User) -> None:
        """Set these values, and leave the rest as a crewmate may just have set them."""
        with self.changing(by):
            Ship.objects.filter(pk=self.pk).update(**values)

    def take_hit(self, margin: int, *, by: User) -> None:
        with self.changing(by):
            self.last_hit = {"margin": margin, "before": self.raw_wear}
            self.raw_wear = asdict(self.wear.after_hit(margin, self.shields))
            self.save(update_fields=["raw_wear", "last_hit"])

    def take_back_hit(self, seen: str, *, by: User) -> None:
        """`seen` is the wear that the page showed, so that a crewmate's later hit isn't the one to go."""
        with self.changing(by):
            if not self.last_hit or seen != str(self.wear):
                raise Refusal(f"{self} has changed since that hit. Put it right under “Repair, or set its state”.")
            self.raw_wear, self.last_hit = self.last_hit["before"], None
            self.save(update_fields=["raw_wear", "last_hit"])

    def mark_wear(self, values: Mapping[str, int], *, by: User) -> None:
        """For repairs, and for whatever else the GM rules that a hit has done."""
        with self.changing(by):
            self.raw_wear, self.last_hit = self.raw_wear | values, None
            self.save(update_fields=["raw_wear", "last_hit"])

    def remove(self, *, by: User) -> None:
        with self.changing(by) as member:
            member.require_gm()
            self.delete()

    def mount(self, values: Mapping[str, Any], *, by: User) -> "ShipWeapon":
        with self.changing(by):
            if self.weapons.count() >= MOST_WEAPONS:
                raise Refusal(f"A card has {MOST_WEAPONS} lines for weapons. Put a battery of one kind on one line.")
            return self.weapons.create(**values)


class ShipWeapon(models.Model):
    ship = models.ForeignKey(Ship, models.CASCADE, related_name="weapons")
    name = models.CharField(max_length=100)
    skill = models.CharField(max_length=120)
    scale = models.CharField(max_length=20, blank=True, help_text="Where it is not the ship's.")
    fire_control = models.PositiveSmallIntegerField(default=0)
    damage = models.PositiveSmallIntegerField()
    notes = models.CharField(max_length=200, blank=True)
    working = models.BooleanField(default=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def change(self, values: Mapping[str, Any], *, by: User) -> None:
        with self.ship.changing(by):
            ShipWeapon.objects.filter(pk=self.pk).update(**values)

    def remove(self, *, by: User) -> None:
        with self.ship.changing(by):
            self.delete()
