"""Anything that can attack or be hit: a character, one of a squad, or a ship."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from d6.actor import Actor
from d6.checks import Check, Purpose, scale_term
from d6.condition import Condition
from d6.dice import DIE
from d6.difficulty import Level
from d6.effects import Does
from d6.gear import Damage
from d6.pools import Pool, Term, Working
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.ship_damage import Hull
from d6.ships import Wear
from d6.skill_rolls import weapon_stat
from d6.stats import Kind, Stat, parent_skill

UNSEEN = "Someone unseen"
LARGE = ("capital", "death star")

_MELEE = {"brawling": Level.VERY_EASY, "melee combat": Level.MODERATE, "lightsaber": Level.DIFFICULT}
_BOLTS = frozenset({"blaster", "bowcaster"})
_GUNNERY = frozenset({"blaster artillery", "vehicle blasters", "starship gunnery", "capital ship gunnery"})
_ENERGY = _BOLTS | _GUNNERY | {"lightsaber", "flamethrower"}


@dataclass(frozen=True)
class Arm:
    """A weapon, as it attacks."""

    name: str
    stat: Stat
    damage: Damage | None
    level: Level | None = None  # to hit in melee; None for a weapon that goes by range
    against: str = "energy"  # the armor that counts
    ammo: int | None = None
    fire_control: int = 0
    is_parried: bool = False  # a bolt that a lightsaber sends on

    @classmethod
    def held(
        cls,
        name: str,
        skill: str,
        damage: Damage | None,
        level: int | None,
        ammo: int | None,
        by: Sheet,
        book: Rulebook,
    ) -> Self:
        family = parent_skill(skill)
        stat = weapon_stat(name, skill, by, book) or Stat(Kind.ATTRIBUTE, "dexterity")
        to_hit = _MELEE.get(family) if level is None else Level(level)
        return cls(name, stat, damage, to_hit, "energy" if family in _ENERGY else "physical", ammo)

    @property
    def family(self) -> str:
        return parent_skill(self.stat.name)

    @property
    def scale(self) -> str:
        return self.damage.scale if self.damage else "character"

    @property
    def is_melee(self) -> bool:
        return self.level is not None

    @property
    def is_blast(self) -> bool:
        return self.family == "grenade" or bool(self.damage and self.damage.bands[1:])

    @property
    def is_bolt(self) -> bool:
        return self.is_parried or (self.family in _BOLTS and self.scale == "character" and not self.is_blast)

    @property
    def can_be_set_on_stun(self) -> bool:
        effects = self.damage.effects if self.damage else ()
        return "stun" in effects and len(effects) > 1 if effects else self.family in ("blaster", "brawling")


FISTS = Arm("Brawling", Stat(Kind.SKILL, "brawling"), Damage((0,), adds_strength=True), Level.VERY_EASY, "physical")


def by_name(arms: Iterable[Arm]) -> dict[str, Arm]:
    """Two that differ get different names."""
    named: dict[str, Arm] = {}
    for arm in arms:
        name = arm.name
        while name in named and named[name] != replace(arm, name=name):
            name += "′"
        named[name] = replace(arm, name=name)
    return named


@dataclass(frozen=True)
class Gun:
    name: str
    skill: str
    damage: int
    fire_control: int = 0
    scale: str = ""  # where it is not the ship's
    ion: bool = False

    @property
    def effects(self) -> tuple[str, ...]:
        """A tractor beam, which is known by its name, only holds."""
        return ("entangle",) if re.search(r"\btractor\b", self.name, re.I) else ("ion",) * self.ion


@dataclass(frozen=True)
class Craft:
    """Its codes are ratings, in pips. Its crew are named by their keys; a GM's ship is its own pilot and operator."""

    make: str
    scale: str
    skill: str
    maneuverability: int
    hull: int
    shields: int
    guns: tuple[Gun, ...] = ()
    arcs: tuple[str, ...] = ()  # that the shields are to cover; with none, that of the round's first hit
    pilot: str = ""
    operator: str = ""  # of the shields
    operator_is_free: bool = False  # of any other station, so that the shields take a declared action
    aboard: tuple[str, ...] = ()

    @property
    def shields_skill(self) -> str:
        return "capital ship shields" if self.scale in LARGE else "starship shields"

    def after_shielding(self, operator: Condition) -> Condition:
        return operator.after_acting(extra=not (self.operator_is_free and operator.actions_left), turn=False)

    def working_guns(self, wear: Wear) -> list[Gun]:
        return [
            gun for gun, works in zip(self.guns, wear.working([gun.name for gun in self.guns]), strict=True) if works
        ]

    def arms(self, wear: Wear, gunner: Actor) -> tuple[Arm, ...]:
        return tuple(
            Arm(
                gun.name,
                weapon_stat(gun.name, gun.skill, gunner.sheet, gunner.book) or Stat(Kind.ATTRIBUTE, "mechanical"),
                Damage((wear.weapon(gun.damage).amount.size,), effects=gun.effects, scale=gun.scale or self.scale),
                fire_control=wear.fire_control(gun.fire_control).amount.size,
            )
            for gun in self.working_guns(wear)
            if not wear.is_out_of_control
        )

    def as_hull(self, wear: Wear) -> Hull:
        return Hull(self.scale, self.maneuverability, self.shields, wear)

    def shields_in(self, arc: str, covered: tuple[str, ...], wear: Wear) -> Pool:
        """Whole dice are shared evenly, and the first arc takes what is left over."""
        if arc not in covered:
            return Pool()
        pips = wear.shields(self.shields).amount.size
        each = pips // DIE // len(covered) * DIE
        return Pool.of(pips - each * (len(covered) - 1) if arc == covered[0] else each)


class Order(StrEnum):
    """How one of the GM's reacts, so that nobody has to be asked."""

    REACT = "react"
    FULL = "full"
    NONE = "none"


@dataclass(frozen=True)
class Fighter:
    key: str
    name: str
    actor: Actor  # of a GM's ship, its crew
    weapons: tuple[Arm, ...] = ()
    craft: Craft | None = None
    order: Order | None = None  # with none, its player is asked
    is_party: bool = False  # so its wounds and powers are no secret
    friendly: bool = False  # on the party's side
    hidden: bool = False

    def __str__(self) -> str:
        return self.name

    @property
    def condition(self) -> Condition:
        return self.actor.condition

    def being(self, condition: Condition) -> "Fighter":
        return replace(self, actor=self.actor.being(condition))

    @property
    def alias(self) -> str:
        """Its name for the players."""
        return UNSEEN if self.hidden else self.name

    @property
    def scale(self) -> str:
        return self.craft.scale if self.craft else "character"

    @property
    def has_many_hands(self) -> bool:
        """A large ship's guns and helm have crews of their own, so its actions cost no dice."""
        return self.scale in LARGE and not self.is_party

    @property
    def arms(self) -> dict[str, Arm]:
        """All that it can attack with now, by name."""
        condition = self.condition
        if self.craft:
            arms = self.craft.arms(condition.wear, self.actor) * (not self.is_party)
        else:
            last = condition.parried[-1:] if self.parries_bolts else ()
            bolts = (Damage((pips,), effects=(effect,) * bool(effect)) for pips, effect in last)
            control = Stat(Kind.FORCE, "control")
            arms = (*(Arm("Parried bolt", control, bolt, is_parried=True) for bolt in bolts), *self.weapons, FISTS)
        return by_name(arms)

    @property
    def parries_bolts(self) -> bool:
        """With a lightsaber, and a power that adds to it."""
        guided = any(effect.skill == "lightsaber" for _, effect, _ in self.actor.effects(Does.ADDS_TO_SKILL))
        return guided and any(arm.family == "lightsaber" for arm in self.weapons)

    def is_harmed_by(self, effect: str) -> bool:
        """What any other effect does to it is for the GM to judge."""
        return effect in ("", "ion" if self.craft else "stun")

    def shots_left(self, arm: Arm) -> int | None:
        if not (arm.ammo and self.actor.book.rules.counts_shots):
            return None
        return max(arm.ammo - dict(self.condition.fired).get(arm.name, 0), 0)

    def resistance(self, against: str, scale: str, shields: Pool = Pool()) -> tuple[Check, Working]:  # noqa: B008
        if not self.craft:
            check = replace(Check.resisting(against), other_scale=scale)
            return check, check.working(self.actor)
        size = scale_term(self.scale, scale, favours_bigger=True)
        terms = (Term("hull", Pool.of(self.craft.hull)), *(t for t in (Term("shields", shields), size) if t.amount))
        return Check("hull", Stat(Kind.ATTRIBUTE, "hull"), Purpose.RESISTANCE), Working(terms)
