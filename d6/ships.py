"""What a hit does to a ship or a vehicle, and the dice that it has left."""

from dataclasses import dataclass, replace
from enum import IntEnum

from d6.dice import DIE
from d6.pools import Pool, Term


class Damage(IntEnum):
    UNDAMAGED = 0
    LIGHTLY_DAMAGED = 1
    HEAVILY_DAMAGED = 2
    SEVERELY_DAMAGED = 3
    DESTROYED = 4

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").lower()


_STARTS = {Damage.LIGHTLY_DAMAGED: 4, Damage.HEAVILY_DAMAGED: 9, Damage.SEVERELY_DAMAGED: 13, Damage.DESTROYED: 16}


@dataclass(frozen=True, slots=True)
class Wear:
    """All but the first are counts of dice."""

    damage: Damage = Damage.UNDAMAGED
    shields_blown: int = 0
    maneuverability_lost: int = 0
    controls_ionized: int = 0

    def __str__(self) -> str:
        return ", ".join(self.marks) or self.damage.label

    @property
    def marks(self) -> list[str]:
        lost = {
            "shields": self.shields_blown,
            "maneuverability": self.maneuverability_lost,
            "controls ionized": self.controls_ionized,
        }
        losses = [f"{what} −{dice}D" for what, dice in lost.items() if dice]
        return [self.damage.label, *losses] if self.damage else losses

    def after_hit(self, margin: int, shields: int) -> "Wear":
        """`margin` is by how much the damage roll beat the hull's, and `shields` the ship's own rating."""
        if margin < 0:
            return self
        hit = max((level for level, least in _STARTS.items() if margin >= least), default=None)
        if hit is None and shields > self.shields_blown * DIE:
            return replace(self, shields_blown=self.shields_blown + 1)
        if hit is None:
            return replace(self, controls_ionized=self.controls_ionized + 1)
        # Light damage never adds up, but on a ship that is worse off any hit does.
        worsened = self.damage + (Damage.HEAVILY_DAMAGED <= self.damage < Damage.DESTROYED)
        return replace(self, damage=Damage(max(hit, worsened)))

    def maneuverability(self, rating: int) -> Term:
        return self._left("maneuverability", rating, self.maneuverability_lost)

    def shields(self, rating: int) -> Term:
        return self._left("shields", rating, self.shields_blown)

    def fire_control(self, rating: int) -> Term:
        return self._left("fire control", rating)

    def weapon(self, rating: int) -> Term:
        return self._left("weapon", rating)

    def _left(self, system: str, rating: int, lost: int = 0) -> Term:
        return Term(system, Pool.of(max(rating - (lost + self.controls_ionized) * DIE, 0)))
