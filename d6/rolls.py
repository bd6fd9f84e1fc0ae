"""Throwing dice."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from d6.pools import Pool


class WildDie(StrEnum):
    """What a 1 on the wild die's first throw does, if there is a wild die."""

    COUNT = "count"
    REMOVE = "remove"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Throw:
    plain: tuple[int, ...]
    wild: tuple[int, ...] = ()  # every throw of the wild die
    pips: int = 0
    removes: bool = False  # whether a wild 1 takes itself and the highest other die away

    @property
    def is_mishap(self) -> bool:
        return self.wild == (1,)

    @property
    def removed(self) -> int | None:
        """The place among the plain dice of the one that a wild 1 took away."""
        return self.plain.index(max(self.plain)) if self.is_mishap and self.removes and self.plain else None

    @property
    def total(self) -> int:
        lost = 1 + max(self.plain, default=0) if self.is_mishap and self.removes else 0
        return sum(self.plain) + sum(self.wild) + self.pips - lost


NO_DICE = Throw(())


def exploding(dice: Random) -> tuple[int, ...]:
    """One die, thrown again on every 6."""
    faces = [dice.randint(1, 6)]
    while faces[-1] == 6:
        faces.append(dice.randint(1, 6))
    return tuple(faces)


def throw(pool: Pool, dice: Random, wild_die: WildDie = WildDie.COUNT, seen: Throw = NO_DICE) -> Throw:
    """Dice that were `seen` already keep their faces, as many as the pool takes, and only the rest are thrown."""
    has_wild = wild_die is not WildDie.NONE and pool.dice > 0
    plain = tuple(seen.plain[n] if n < len(seen.plain) else dice.randint(1, 6) for n in range(pool.dice - has_wild))
    wild = (seen.wild or exploding(dice)) if has_wild else ()
    return Throw(plain, wild, pool.pips, wild_die is WildDie.REMOVE)


def roll(rating: int, dice: Random, wild_die: WildDie = WildDie.COUNT) -> int:
    """The total of a rating's dice and pips."""
    return throw(Pool.of(rating), dice, wild_die).total
