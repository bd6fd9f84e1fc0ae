"""A Mettle sheet, read from the stats that the ledger keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from characters.sheet.character import Character
from d6.stats import Stat

TRAITS = {"Strength": "ST", "Dexterity": "DX", "Intelligence": "IQ", "Mettle": "MT"}
TALENTS = {
    "Melee": "Close fighting, armed or not",
    "Marksmanship": "Anything shot or thrown",
    "Subterfuge": "Locks, pockets, traps, hiding and finding",
    "Survival": "Living off the land, and finding the way",
    "Communication": "Tongues, bargains, lies and threats",
}


class Kind(StrEnum):
    TRAIT = "trait"
    TALENT = "talent"
    SKILL = "speciality"  # named "Subterfuge: Traps". The kind "skill" is D6's.
    SPELL = "spell"


class Trait(Stat):
    def __str__(self) -> str:
        return self.name

    def show(self, value: int) -> str:
        return str(value)


class Ability(Stat):
    """A Talent, a Skill or a Spell."""

    def __str__(self) -> str:
        return self.name.partition(": ")[2] if self.is_skill else self.name

    def show(self, value: int) -> str:
        if not value:
            return "none"
        return f"rank {value}" if self.kind == Kind.SPELL else f"+{value}"

    def at(self, rank: int) -> str:
        return f"{self} {self.show(rank)}"

    @property
    def is_skill(self) -> bool:
        return self.kind == Kind.SKILL

    @property
    def narrows(self) -> str:
        return self.name.partition(": ")[0] if self.is_skill else ""

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.name}"


def trait(name: str) -> Trait:
    return Trait(Kind.TRAIT, name)


def talent(name: str) -> Ability:
    return Ability(Kind.TALENT, name)


def skill(name: str, narrows: str) -> Ability:
    return Ability(Kind.SKILL, f"{narrows}: {' '.join(name.split())}")


def spell(name: str) -> Ability:
    return Ability(Kind.SPELL, " ".join(name.split()))


@dataclass(frozen=True)
class Sheet:
    name: str
    stats: Mapping[Stat, int] = field(default_factory=dict)
    short: ClassVar = TRAITS

    @classmethod
    def of(cls, character: Character) -> "Sheet":
        """As it stands, or as it was sent if the GM has yet to accept it."""
        stats = character.sheet().stats if character.is_accepted else character.opening.numbers.stats
        return cls(character.name, stats)

    def __getitem__(self, stat: Stat) -> int:
        return self.stats.get(stat, 0)

    def with_ranks(self, ranks: Mapping[Stat, int]) -> "Sheet":
        return Sheet(self.name, {**self.stats, **ranks})

    @property
    def traits(self) -> dict[str, int]:
        return {name: self[trait(name)] for name in TRAITS}

    @property
    def talents(self) -> dict[Ability, int]:
        return self._all(Kind.TALENT)

    @property
    def skills(self) -> dict[Ability, int]:
        return self._all(Kind.SKILL)

    @property
    def spells(self) -> dict[Ability, int]:
        return self._all(Kind.SPELL)

    @property
    def abilities(self) -> dict[Ability, int]:
        return self.talents | self.skills | self.spells

    def namesake(self, ability: Ability) -> Ability | None:
        """Another of its kind that a reader would take for it."""
        others = (other for other in self._all(ability.kind) if other != ability)
        return next((other for other in others if str(other).casefold() == str(ability).casefold()), None)

    def _all(self, kind: str) -> dict[Ability, int]:
        held = (Ability(*stat) for stat, rank in self.stats.items() if stat.kind == kind and rank)
        return {ability: self[ability] for ability in sorted(held, key=lambda ability: str(ability).casefold())}
