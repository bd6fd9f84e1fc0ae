"""Ordinary and advanced skills, and what an advanced one needs first."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from d6.dice import code, parse_rating
from d6.stats import Kind, Stat
from d6.words import listed

_SOME_OF = re.compile(r"(?P<count>[0-9]{1,2}) of:(?P<skills>.+) at (?P<code>\S+)")
# A joining word follows a code. Anywhere else it is part of a name, as in “search and rescue”.
_AND = re.compile(r"(?:(?<=[0-9])|(?<=[0-9]d)) and ")
_OR = re.compile(r"(?:(?<=[0-9])|(?<=[0-9]d)) or ")


@dataclass(frozen=True, slots=True)
class Requirement:
    """At least `count` of these skills, each at its rating or better."""

    options: tuple[tuple[str, int], ...]
    count: int = 1

    def __str__(self) -> str:
        options = listed((f"{skill} {code(rating)}" for skill, rating in self.options), "or")
        return options if self.count == 1 else f"{self.count} of {options}"

    def is_met(self, rating_of: Callable[[str], int]) -> bool:
        return sum(rating_of(skill) >= rating for skill, rating in self.options) >= self.count


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    attribute: str
    advanced: bool = False
    needs: tuple[Requirement, ...] = ()

    @property
    def stat(self) -> Stat:
        return Stat(Kind.ADVANCED if self.advanced else Kind.SKILL, self.name)


def skill_name(text: str) -> str:
    """A skill's or a specialization's name as it is stored: lower case, singly spaced."""
    skill, colon, speciality = (" ".join(part.split()) for part in text.lower().replace("’", "'").partition(":"))
    return f"{skill}: {speciality}" if colon and speciality else skill


def parse_needs(text: str) -> tuple[Requirement, ...]:
    """Read `first aid 5D`, `a 5D or b 5D` and `2 of: a; b; c at 2D`, joined by `and`. Raises ValueError."""
    return tuple(_requirement(clause.strip()) for clause in _AND.split(text.lower()) if clause.strip())


def write_needs(needs: tuple[Requirement, ...]) -> str:
    """The text that `parse_needs` reads back."""
    return " and ".join(
        str(need).replace(", ", " or ")
        if need.count == 1
        else f"{need.count} of: {'; '.join(skill for skill, _ in need.options)} at {code(need.options[0][1])}"
        for need in needs
    )


def _requirement(clause: str) -> Requirement:
    if match := _SOME_OF.fullmatch(clause):
        rating = parse_rating(match["code"])
        return Requirement(
            tuple((skill_name(name), rating) for name in match["skills"].split(";")), int(match["count"])
        )
    options = [option.strip().rpartition(" ") for option in _OR.split(clause)]
    if not all(name for name, _, _ in options):
        raise ValueError(f"“{clause}” should be a skill and a code, like “first aid 5D”.")
    return Requirement(tuple((skill_name(name), parse_rating(rating)) for name, _, rating in options))
