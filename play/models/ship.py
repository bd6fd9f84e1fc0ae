"""Ships and vehicles. The party's are shared: anyone at the table may write on their cards."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse

from campaigns.models import Campaign, Member, Role, User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from characters.models import Character
from d6.dice import DIE
from d6.fighters import Craft, Gun
from d6.ships import Wear
from play.models.fight import Combatant
from play.models.roll import Roll
from play.models.state import Standing, State, Station

MOST_SHIPS = 500
MOST_WEAPONS = 50
USUAL_CREW = 4 * DIE
GMS_FIELDS = frozenset({"gm_notes", "is_gms", "piloting", "gunnery", "shielding"})


def _require_writer(member: Member, values: Mapping[str, Any]) -> None:
    if GMS_FIELDS & values.keys():
        member.require_gm()


class ShipQuerySet(models.QuerySet["Ship"]):
    def visible_to(self, user: User) -> "ShipQuerySet":
        return self.filter(Q(is_gms=False) | Q(campaign__members__role=Role.GM), campaign__members__user=user)

    def launch(self, campaign: Campaign, values: Mapping[str, Any], *, by: User) -> "Ship":
        with campaign.locked() as write:
            write.played(audience=Audience.of(secret=bool(values.get("is_gms"))))
            _require_writer(campaign.member(by), values)
            if self.filter(campaign=campaign).count() >= MOST_SHIPS:
                raise Refusal(f"A campaign has room for {MOST_SHIPS} ships. Ask the GM to remove one.", code=Code.LIMIT)
            return self.create(campaign=campaign, **values)


class Ship(Standing):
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
    gm_notes = models.TextField(blank=True)
    arcs = models.JSONField(default=list, help_text="That the shields are to cover. With none, whichever is hit first.")

    is_gms = models.BooleanField(default=False, help_text="Then no player sees its card, and its crew has these codes.")
    piloting = models.PositiveSmallIntegerField(default=USUAL_CREW)
    gunnery = models.PositiveSmallIntegerField(default=USUAL_CREW)
    shielding = models.PositiveSmallIntegerField(default=USUAL_CREW)

    objects = ShipQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name"), "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("ship", args=[self.pk])

    @property
    def wear(self) -> Wear:
        return self.condition.wear

    def as_craft(self) -> Craft:
        """With nobody aboard."""
        guns = (
            Gun(gun.name, gun.skill, gun.damage, gun.fire_control, gun.scale, gun.ion) for gun in self.weapons.all()
        )
        return Craft(
            self.craft,
            self.scale,
            self.skill,
            self.maneuverability,
            self.hull,
            self.shields,
            tuple(guns),
            tuple(self.arcs),
        )

    @property
    def guns(self) -> dict["ShipWeapon", bool]:
        """Whether each is in working order."""
        weapons = list(self.weapons.all())
        return dict(zip(weapons, self.wear.working([weapon.name for weapon in weapons]), strict=True))

    @contextmanager
    def changing(self, by: User) -> Iterator[Member]:
        with self.locked(by) as member:
            self.campaign.write.played(audience=Audience.of(secret=self.is_gms), every_sheet=True)
            yield member

    @contextmanager
    def locked(self, by: User) -> Iterator[Member]:
        campaign = self.campaign
        with campaign.locked():
            member = campaign.member(by)
            try:
                self.refresh_from_db()
            except Ship.DoesNotExist:
                raise Refusal(f"{self} has been removed.", code=Code.GONE) from None
            self.campaign = campaign
            if self.is_gms:
                member.require_gm()
            yield member

    def edit(self, values: Mapping[str, Any], *, by: User) -> None:
        """Set these values, and leave the rest as a crewmate may just have set them."""
        with self.changing(by) as member:
            _require_writer(member, values)
            if "is_gms" in values:  # it changes hands
                self.campaign.write.played(every_sheet=True)
                self.crew.update(aboard=None, stations=[])
                Combatant.objects.filter(ship=self).delete()
            Ship.objects.filter(pk=self.pk).update(**values)

    def seat(self, character: Character, stations: Sequence[str] | None, *, by: User) -> None:
        """Put one of the party aboard, or with None ashore. Only one flies it, and only one works its shields."""
        with self.changing(by) as member:
            character.require_manager(member)
            if self.is_gms or not self.campaign.characters.party().contains(character):
                raise Refusal("Only the party takes stations, and only on its own ships.", code=Code.INVALID)
            for other in State.objects.filter(aboard=self):
                other.stations = [at for at in other.stations if at == Station.GUNNER or at not in (stations or ())]
                other.save(update_fields=["stations"])
            seat = {"aboard": None if stations is None else self, "stations": list(stations or ())}
            State.objects.update_or_create(character=character, defaults=seat)

    def mark_wear(self, values: Mapping[str, Any], *, by: User) -> None:
        """For repairs, and for whatever else the GM rules that a hit has done."""
        with self.changing(by):
            was = self.wear
            self.condition = replace(self.condition, wear=replace(was, **values))
            self.save(update_fields=["raw_condition"])
            if self.wear != was:
                Roll.objects.note(
                    self.campaign, self.name, "Set by hand", [f"Now: {self.wear}."], by=by, secret=self.is_gms
                )

    def remove(self, *, by: User) -> None:
        with self.changing(by) as member:
            member.require_gm()
            if Combatant.objects.fighting(self.campaign).filter(ship=self).exists():
                raise Refusal(f"{self} is in the fight. Take it out first.", code=Code.IN_USE)
            self.delete()

    def mount(self, values: Mapping[str, Any], *, by: User) -> "ShipWeapon":
        with self.changing(by):
            if self.weapons.count() >= MOST_WEAPONS:
                text = f"A card has {MOST_WEAPONS} lines for weapons. Put a battery of one kind on one line."
                raise Refusal(text, code=Code.LIMIT)
            return self.weapons.create(**values)


class ShipWeapon(models.Model):
    ship = models.ForeignKey(Ship, models.CASCADE, related_name="weapons")
    name = models.CharField(max_length=100)
    skill = models.CharField(max_length=120)
    scale = models.CharField(max_length=20, blank=True, help_text="Where it is not the ship's.")
    fire_control = models.PositiveSmallIntegerField(default=0)
    damage = models.PositiveSmallIntegerField()
    notes = models.CharField(max_length=200, blank=True)
    ion = models.BooleanField(default=False)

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
