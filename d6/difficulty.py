"""Difficulty levels, and the amounts that a difficulty is made of: `Easy`, `+5 to +20`, `+1 level`."""

import re
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum

from d6.words import signed

LEVEL_PAST_HEROIC = 10
LEVEL_AGAINST_A_ROLL = 5


class Pick(StrEnum):
    """Which number to offer where the rules give only a level or a span."""

    LOW = "low"
    MIDDLE = "middle"
    TOP = "top"

    def among(self, low: int, high: int) -> int:
        return {Pick.LOW: low, Pick.MIDDLE: (low + high) // 2, Pick.TOP: high}[self]


class Level(IntEnum):
    VERY_EASY = 0
    EASY = 1
    MODERATE = 2
    DIFFICULT = 3
    VERY_DIFFICULT = 4
    HEROIC = 5

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()

    @property
    def lowest(self) -> int:
        return (1, 6, 11, 16, 21, 31)[self]

    @property
    def highest(self) -> int | None:
        """Heroic has no top."""
        return None if self is Level.HEROIC else Level(self + 1).lowest - 1

    def number(self, pick: Pick = Pick.MIDDLE, harder: int = 0) -> int:
        """The number to offer for the level that is `harder` above this one. Nothing is easier than Very Easy."""
        level = Level(min(max(self + harder, Level.VERY_EASY), Level.HEROIC))
        past_heroic = max(self + harder - Level.HEROIC, 0)
        return pick.among(level.lowest, level.highest or level.lowest) + past_heroic * LEVEL_PAST_HEROIC


def a_level_harder(difficulty: int, pick: Pick = Pick.MIDDLE) -> int:
    """A number moves up by as much as its own level's number would."""
    level = max((level for level in Level if level.lowest <= difficulty), default=Level.VERY_EASY)
    return difficulty + level.number(pick, 1) - level.number(pick)


@dataclass(frozen=True)
class Base:
    """Where a difficulty starts: one level, or a span of them for the GM to choose from."""

    low: Level
    high: Level

    def number(self, pick: Pick = Pick.MIDDLE, harder: int = 0) -> int:
        return Level(pick.among(self.low, self.high)).number(pick, harder)

    def __str__(self) -> str:
        return self.low.label if self.low is self.high else f"{self.low.label} to {self.high.label}"


class Unrated(Enum):
    """A start that is no level."""

    NO_ROLL = "no roll"
    GM_SETS = "GM sets"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Modifier:
    """Points added to a difficulty: one number, or a span."""

    low: int
    high: int
    or_more: bool = False

    def number(self, pick: Pick = Pick.MIDDLE) -> int:
        return pick.among(self.low, self.high)

    def __mul__(self, times: int) -> "Modifier":
        return Modifier(self.low * times, self.high * times, self.or_more)

    def __str__(self) -> str:
        span = signed(self.low) if self.low == self.high else f"{signed(self.low)} to {signed(self.high)}"
        return f"{span} or more" if self.or_more else span


@dataclass(frozen=True)
class Shift:
    """Whole levels harder, or easier."""

    levels: int

    def __mul__(self, times: int) -> "Shift":
        return Shift(self.levels * times)

    def __str__(self) -> str:
        return f"{signed(self.levels)} level{'' if abs(self.levels) == 1 else 's'}"


Start = Base | Unrated
Change = Modifier | Shift
Amount = Start | Change

_LEVELS = {level.label: level for level in Level}
_LEVEL = "|".join(_LEVELS)
_NUMBER = "[+-][0-9]{1,4}"


def parse_amount(text: str) -> Amount:
    """The reverse of `str(amount)`."""
    plain = text.replace("−", "-")
    if match := re.fullmatch(f"({_LEVEL})(?: to ({_LEVEL}))?", plain):
        base = Base(_LEVELS[match[1]], _LEVELS[match[2] or match[1]])
        if base.low <= base.high:
            return base
    if match := re.fullmatch(f"({_NUMBER})(?: to ({_NUMBER}))?( or more)?", plain):
        modifier = Modifier(int(match[1]), int(match[2] or match[1]), or_more=bool(match[3]))
        if modifier.low <= modifier.high:
            return modifier
    if match := re.fullmatch(f"({_NUMBER}) levels?", plain):
        return Shift(int(match[1]))
    if plain in (unrated.value for unrated in Unrated):
        return Unrated(plain)
    raise ValueError(
        f"“{text}” is not a difficulty. Write it like Easy, Difficult to Heroic, +5, +5 to +10 or +1 level"
    )
