"""Tests and contests, and their exact odds."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from random import Random

from mettle.sheet import Ability, Sheet

FACES = range(1, 7)
MULTIPLIERS = {"trait": 3, "talent": 4, "skill": 3, "unskilled": 4}
IN_A_CONTEST = 2


def passes(die: int, multiplier: int, target: int) -> bool:
    return die == 1 or (die != 6 and die * multiplier <= target)


def chance(multiplier: int, target: int) -> Fraction:
    """The 1 passes, and so does each face up to the 5 whose multiple fits."""
    return Fraction(min(max(target // multiplier, 1), 5), 6)


@dataclass(frozen=True)
class Side:
    """What one character brings to a test or a contest. `dice` is each throw so far, of which the last counts."""

    who: str
    what: str
    score: int  # the trait and the bonus
    multiplier: int
    dice: tuple[int, ...] = ()

    @classmethod
    def of(cls, sheet: Sheet, trait: str, ability: Ability | None = None, *, unskilled: bool = False) -> "Side":
        """One bonus at most, which is how a Skill replaces its Talent."""
        score = sheet.traits[trait]
        if ability:
            multiplier = MULTIPLIERS["skill" if ability.is_skill else "talent"]
            return cls(sheet.name, f"{trait} with {ability.at(sheet[ability])}", score + sheet[ability], multiplier)
        if unskilled:
            return cls(sheet.name, f"{trait}, unskilled", score, MULTIPLIERS["unskilled"])
        return cls(sheet.name, trait, score, MULTIPLIERS["trait"])

    def thrown(self, dice: Random) -> "Side":
        return replace(self, dice=(*self.dice, dice.randint(1, 6)))

    @property
    def die(self) -> int:
        return self.dice[-1]

    @property
    def chance(self) -> Fraction:
        return chance(self.multiplier, self.score)

    @property
    def passes(self) -> bool:
        return passes(self.die, self.multiplier, self.score)

    def standing(self, die: int) -> tuple[int, int]:
        """In a contest: the total, and then the die, which breaks a tie."""
        return die * IN_A_CONTEST + self.score, die


def contest(first: Side, second: Side, dice: Random) -> tuple[Side, Side]:
    """Both throw, and again for as long as neither total nor die is higher."""
    first, second = (replace(side, multiplier=IN_A_CONTEST) for side in (first, second))
    while not first.dice or first.standing(first.die) == second.standing(second.die):
        first, second = first.thrown(dice), second.thrown(dice)
    return first, second


def chance_to_win(first: Side, second: Side) -> Fraction:
    """A throw that must be made again changes nothing, so only the others count."""
    throws = [(first.standing(ours), second.standing(theirs)) for ours, theirs in product(FACES, FACES)]
    return Fraction(sum(ours > theirs for ours, theirs in throws), sum(ours != theirs for ours, theirs in throws))
