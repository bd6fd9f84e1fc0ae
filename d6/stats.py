"""A stat is one numbered thing on a sheet. A stat that a character lacks is 0."""

import re
from enum import StrEnum
from typing import NamedTuple

from d6.dice import code

ATTRIBUTES = ("dexterity", "knowledge", "mechanical", "perception", "strength", "technical")


class Kind(StrEnum):
    # Ratings, in pips. A skill's is its total, as on paper.
    ATTRIBUTE = "attribute"
    SKILL = "skill"
    SPECIALIZATION = "specialization"  # named "blaster: blaster rifle"
    ADVANCED = "advanced"
    FORCE = "force"
    DAMAGE = "damage"  # a lightsaber's, which its weapon holds and no sheet does
    # Counts
    MOVE = "move"
    PICKS = "picks"  # towards a power that takes several
    # 1 where held
    POWER = "power"
    LIFE_WEB = "life_web"  # named for the species
    MARK = "mark"


RATINGS = frozenset({Kind.ATTRIBUTE, Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED, Kind.FORCE})
HELD = frozenset({Kind.POWER, Kind.LIFE_WEB, Kind.MARK})
_MODEL_NUMBER = re.compile(r"\b[a-z]{1,4}-?[0-9]+")  # names are stored in lower case, but a YT-1300 isn't shown so


class Stat(NamedTuple):
    kind: str
    name: str

    def __str__(self) -> str:
        match self.kind:
            case Kind.ATTRIBUTE | Kind.MOVE:
                return self.name.title()
            case Kind.SPECIALIZATION:
                return _MODEL_NUMBER.sub(lambda model: model[0].upper(), self.name)
            case Kind.ADVANCED:
                return f"(A) {self.name}"
            case Kind.PICKS:
                return f"picks towards {self.name}"
            case Kind.LIFE_WEB:
                return f"Life Web: {self.name}"
            case Kind.DAMAGE:
                return f"{self.name}'s damage"
        return "Force-sensitive" if self == FORCE_SENSITIVE else self.name

    def show(self, value: int) -> str:
        if self.kind in RATINGS or self.kind == Kind.DAMAGE:
            return code(value) if value else "none"
        if self.kind in (Kind.MOVE, Kind.PICKS):
            return str(value)
        return "yes" if value else "no"


MOVE = Stat(Kind.MOVE, "move")
FORCE_SENSITIVE = Stat(Kind.MARK, "force_sensitive")
FALLEN = Stat(Kind.MARK, "fallen")


def parent_skill(specialization: str) -> str:
    return specialization.partition(":")[0].strip()
