"""What a new character starts from: a species, or a template."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from d6.dice import DIE, parse_rating
from d6.stats import ATTRIBUTES

BONUS_TARGETS = ("initiative", "physical", "energy", *(f"{name} skills" for name in ATTRIBUTES))  # besides a skill
_BONUSES = re.compile(r"\[(\+[^\[\]]*)\]$")
_BONUS = re.compile(r"\+([0-9]{1,2}D(?:\+[12])?|[12]) +(?:to +)?(\S.*)", re.IGNORECASE)


class Span(NamedTuple):
    low: int
    high: int


class Bonus(NamedTuple):
    ability: str
    to: str
    pips: int


def parse_bonuses(abilities: Iterable[str]) -> Iterator[Bonus]:
    """An ability's line may end with what it always adds: `Scales: A hard hide. [+2D physical, +1 energy]`."""
    for line in abilities:
        if listed := _BONUSES.search(line):
            name = line[: listed.start()].partition(":")[0].strip()
            for match in filter(None, (_BONUS.fullmatch(part.strip()) for part in listed[1].split(","))):
                yield Bonus(name, match[2].lower(), parse_rating(f"+{match[1]}" if match[1].isdecimal() else match[1]))


@dataclass(frozen=True, slots=True)
class Species:
    name: str
    attribute_dice: int
    attributes: Mapping[str, Span]
    move: Span
    special_abilities: tuple[str, ...] = ()  # each is a name, and after a colon what it does
    bonuses: tuple[Bonus, ...] = ()

    @property
    def ability_names(self) -> list[str]:
        return [line.partition(":")[0] for line in self.special_abilities]


class Sensitivity(StrEnum):
    YES = "yes"
    NO = "no"
    CHOICE = "choice"


@dataclass(frozen=True, slots=True)
class Template:
    """A ready-made character, lacking only a name and its skill dice. Each Force skill is at 1D."""

    name: str
    species: str  # blank where the player names one
    attributes: Mapping[str, int]
    force_skills: tuple[str, ...]
    force_sensitive: Sensitivity
    move: int
    credits: int
    dark_side_points: int
    extra_skill_dice: int  # on top of the campaign's budget, as a droid has in place of attributes
    suggested_skills: tuple[str, ...]
    equipment: tuple[str, ...] = ()  # a name for each piece

    @property
    def attribute_dice(self) -> int:
        return sum(self.attributes.values()) + DIE * len(self.force_skills)
