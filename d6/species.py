"""What a new character starts from: a species, or a template."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from d6.dice import DIE


class Span(NamedTuple):
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class Species:
    name: str
    attribute_dice: int
    attributes: Mapping[str, Span]
    move: Span
    special_abilities: tuple[str, ...] = ()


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

    @property
    def attribute_dice(self) -> int:
        return sum(self.attributes.values()) + DIE * len(self.force_skills)
