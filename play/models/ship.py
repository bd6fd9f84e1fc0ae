"""The party's ships and vehicles. They are shared: anyone at the table may write on a card."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from random import Random
from typing import Any

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Refusal
from d6.pools import Pool, Term, Working
from d6.ship_damage import PASSENGERS_TAKE, Breakage, Silences, Target
from d6.ships import Damage, Fault, Wear
from d6.words import listed
from play.models.roll import DICE, Roll

MOST_SHIPS = 100
MOST_WEAPONS = 50


def _wear(raw: Mapping[str, Any]) -> Wear:
    typed = {"damage": Damage(raw.get("damage", 0)), "faults": tuple(map(Fault, raw.get("faults", ())))}
    values: dict[str, Any] = {**raw, **typed}
    return Wear(**values)


def _require_writer(member: Member, values: Mapping[str, Any]) -> None:
    if "gm_notes" in values:
        member.require_gm()


class ShipQuerySet(models.QuerySet["Ship"]):
    def visible_to(self, user: User) -> "ShipQuerySet":
        return self.filter(campaign__members__user=user)

    def launch(self, campaign: Campaign, values: Mapping[str, Any], *, by: User) -> "Ship":
        with campaign.locked() as write:
            write.played()
            _require_writer(campaign.member(by), values)
            if self.filter(campaign=campaign).count() >= MOST_SHIPS:
                raise Refusal(f"A campaign has room for {MOST_SHIPS} ships. Ask the GM to remove one.")
            return self.create(campaign=campaign, **values)

    def let_pass(self, campaign: Campaign, time: Callable[[Wear], Wear]) -> None:
        """For what wears off by itself. The caller holds the campaign's lock."""
        for ship in self.filter(campaign=campaign):
            if (wear := time(ship.wear)) != ship.wear:
                if ship.last_hit:
                    ship.last_hit["before"] = asdict(time(_wear(ship.last_hit["before"])))
                ship.raw_wear = asdict(wear)
                ship.save(update_fields=["raw_wear", "last_hit"])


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
    gm_notes = models.TextField(blank=True)
    raw_wear = models.JSONField(default=dict, db_column="wear")
    last_hit = models.JSONField(null=True, help_text="Its margin and the wear before it, while it can be taken back.")
    hit_roll = models.ForeignKey(Roll, models.SET_NULL, null=True, related_name="+", help_text="That hit, in the log.")

    objects = ShipQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name"), "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("ship", args=[self.pk])

    @property
    def wear(self) -> Wear:
        return _wear(self.raw_wear)

    @contextmanager
    def changing(self, by: User) -> Iterator[Member]:
        with self.locked(by) as member:
            self.campaign.write.played()
            yield member

    @contextmanager
    def locked(self, by: User) -> Iterator[Member]:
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
        with self.changing(by) as member:
            _require_writer(member, values)
            Ship.objects.filter(pk=self.pk).update(**values)

    def take_hit(
        self, margin: int, *, by: User, ion: bool = False, face: int | None = None, dice: Random = DICE
    ) -> None:
        """Where the chart calls for a die, it is rolled, unless `face` is that of a real one."""
        with self.changing(by):
            target = Target(self.scale, self.maneuverability, self.shields, self.wear)
            hit: dict[str, Any] = {"margin": margin, "before": self.raw_wear}
            breakage = roll = None
            if not ion and (chart := target.chart(margin)):
                if not face:
                    roll = self._roll_for_the_system(by, dice)
                    # The same roll made again must hit the same weapon.
                    face, dice = roll.total, Random(roll.thrown_at.isoformat())
                breakage = chart[face - 1]
                hit |= self._break(breakage, face, target.damage_from(margin), dice)
            self.raw_wear = asdict(target.after_ion_hit(margin) if ion else target.after_hit(margin, breakage))
            summary, outcome = f"Hit by {margin}", [f"Now: {self.wear}."]
            if roll:
                roll.conclude([f"{summary}.", *outcome])
            self.last_hit = hit
            self.hit_roll = roll or Roll.objects.note(self.campaign, self.name, summary, outcome, by=by)
            self.save(update_fields=["raw_wear", "last_hit", "hit_roll"])

    def _roll_for_the_system(self, by: User, dice: Random) -> Roll:
        one_die, key = Working((Term("", Pool(1)),)), f"ship {self.pk}: system"
        return Roll.objects.record(
            self.campaign, self.name, "the system hit", one_die, by=by, wild=False, dice=dice, key=key
        )

    def _break(self, breakage: Breakage, face: int, damage: Damage, dice: Random) -> dict[str, Any]:
        """Put weapons out of action. It gives their places on the card, and what happened in words."""
        weapons = list(self.weapons.all())
        places = [place for place, weapon in enumerate(weapons) if weapon.working]
        if breakage.silences is Silences.NO_WEAPON:
            places = []
        elif breakage.silences is Silences.ONE_WEAPON and places:
            places = [dice.choice(places)]
        self.weapons.filter(pk__in=[weapons[place].pk for place in places]).update(working=False)
        outcome = [f"The die shows {face}. {breakage.words}"]
        if breakage.silences is not Silences.NO_WEAPON:
            names = listed([weapons[place].name for place in places])
            outcome.append(f"Out of action: {names}." if places else "It had none in working order.")
        if not breakage.destroys:
            outcome.append(f"Anyone aboard whom the GM says it reaches takes {PASSENGERS_TAKE[damage]}D.")
        return {"weapons": places, "outcome": outcome}

    def take_back_hit(self, roll_id: int, *, by: User) -> None:
        """`roll_id` is that of the hit that the page showed, so that a crewmate's later hit isn't the one to go."""
        with self.changing(by) as member:
            if not self.last_hit or roll_id != self.hit_roll_id:
                raise Refusal(f"{self} has changed since that hit. Put it right under “Repair, or set its state”.")
            places = self.last_hit.get("weapons", ())
            silenced = [weapon.pk for place, weapon in enumerate(self.weapons.all()) if place in places]
            self.weapons.filter(pk__in=silenced).update(working=True)
            Roll.objects.filter(pk=roll_id).update(taken_back=True)
            if not member.is_gm:
                Roll.objects.filter(pk=roll_id).keep()
            self.raw_wear, self.last_hit = self.last_hit["before"], None
            self.save(update_fields=["raw_wear", "last_hit"])

    def mark_wear(self, values: Mapping[str, Any], *, by: User) -> None:
        """For repairs, and for whatever else the GM rules that a hit has done."""
        with self.changing(by):
            was = self.wear
            self.raw_wear, self.last_hit = self.raw_wear | values, None
            self.save(update_fields=["raw_wear", "last_hit"])
            if self.wear != was:
                Roll.objects.note(self.campaign, self.name, "Set by hand", [f"Now: {self.wear}."], by=by)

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
            if self.ship.last_hit and self.ship.last_hit.get("weapons"):  # whose places have just moved
                Ship.objects.filter(pk=self.ship_id).update(last_hit=None)
