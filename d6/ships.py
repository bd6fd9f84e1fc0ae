"""The state that a ship or a vehicle is in, and the dice that it has left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from d6.dice import DIE
from d6.pools import Pool, Term
from d6.words import Labelled

ARCS = ("front", "back", "left", "right")
# By Moves lost. One more destroys it.
TOP_SPEEDS = ("all-out", "high speed at most", "cruising speed at most", "cautious speed at most", "drives disabled")


class HullDamage(Labelled):
    UNDAMAGED = 0
    LIGHTLY_DAMAGED = 1
    HEAVILY_DAMAGED = 2
    SEVERELY_DAMAGED = 3
    DESTROYED = 4


class Fault(StrEnum):
    """What stays broken until it is repaired, and takes away none of the card's dice."""

    HYPERDRIVE_SLOW = "hyperdrive slow"
    HYPERDRIVE_DAMAGED = "hyperdrive damaged"
    HYPERDRIVE_DISABLED = "hyperdrive disabled"
    NO_POWER = "drives destroyed"
    OVERLOADING = "generator overloading"
    BREAKING_UP = "breaking up"
    CONTROLS_DEAD = "controls dead"


@dataclass(frozen=True, slots=True)
class Wear:
    damage: HullDamage = HullDamage.UNDAMAGED
    shields_blown: int = 0  # dice, as are the next two
    maneuverability_lost: int = 0
    controls_ionized: int = 0
    newly_ionized: int = 0  # those of them that came in this round, and so last through the next
    frozen_for: int = 0  # rounds, counting this one
    moves_lost: int = 0
    faults: tuple[Fault, ...] = ()
    guns_out: tuple[str, ...] = ()  # by name, once for each gun of that name

    def __str__(self) -> str:
        return ", ".join(self.marks) or self.damage.label

    @property
    def marks(self) -> list[str]:
        if self.damage is HullDamage.DESTROYED:
            return [self.damage.label]
        lost = {
            "shields": self.shields_blown,
            "maneuverability": self.maneuverability_lost,
            "controls ionized": self.controls_ionized,
        }
        marks = (
            self.damage and self.damage.label,
            *(dice and f"{what} −{dice}D" for what, dice in lost.items()),
            self.frozen_for and "controls frozen",
            self.moves_lost and TOP_SPEEDS[min(self.moves_lost, len(TOP_SPEEDS) - 1)],
            *self.faults,
            *(f"{gun} out" for gun in self.guns_out),
        )
        return [str(mark) for mark in marks if mark]

    @property
    def is_out_of_control(self) -> bool:
        return bool(self.frozen_for) or Fault.CONTROLS_DEAD in self.faults

    @property
    def can_dodge(self) -> bool:
        return not (self.is_out_of_control or Fault.NO_POWER in self.faults or self.moves_lost >= len(TOP_SPEEDS) - 1)

    def working(self, guns: Sequence[str]) -> list[bool]:
        return [guns[: place + 1].count(gun) > self.guns_out.count(gun) for place, gun in enumerate(guns)]

    def next_round(self) -> "Wear":
        ionized = min(self.newly_ionized, self.controls_ionized)
        return replace(self, controls_ionized=ionized, newly_ionized=0, frozen_for=max(self.frozen_for - 1, 0))

    def after_a_break(self) -> "Wear":
        return replace(self, controls_ionized=0, newly_ionized=0, frozen_for=0)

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
