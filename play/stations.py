"""What can be rolled aboard a ship: a crew member's skill with the ship's dice added, or the ship's dice alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

from campaigns.models import User
from campaigns.refusal import Code, Refusal
from characters.models import Character
from d6.actor import Actor
from d6.checks import Check, Purpose, scale_term
from d6.pools import Pool, Term, Working
from d6.ships import HullDamage
from d6.skill_rolls import weapon_stat
from play.actors import actor_in
from play.models import DICE, Roll, Ship, State
from play.moves import rolling


@dataclass(frozen=True)
class Situation:
    against: str = ""  # the other side's scale, where it is not the ship's
    modifier: Pool = field(default_factory=Pool)
    difficulty: int | None = None


@dataclass(frozen=True)
class ShipRoll:
    key: str
    label: str
    working: Working
    check: Check | None = None  # a crew member's


def stations(ship: Ship, crew: Actor | None, situation: Situation) -> dict[str, ShipRoll]:
    if ship.wear.damage is HullDamage.DESTROYED:
        return {}
    manned = _manned(ship, crew, situation) if crew else ()
    return {station.key: station for station in (*manned, *_unmanned(ship, situation))}


def roll_at(
    ship: Ship, key: str, crew: Character | None, situation: Situation, *, by: User, dice: Random = DICE
) -> Roll:
    with ship.locked(by):
        if crew and ship.is_gms:
            raise Refusal(f"{ship} has its own crew. Roll for them on the GM's screen.", code=Code.INVALID)
        actor = actor_in(crew, State.of(crew).condition) if crew else None
        if not (station := stations(ship, actor, situation).get(key)):
            raise Refusal(f"That can't be rolled aboard {ship} now. Look at its card again.", code=Code.STALE)
        if crew and station.check:
            check = replace(station.check, label=f"{station.label} ({ship})")
            return rolling.roll(crew, check, by=by, difficulty=situation.difficulty, dice=dice)
        return Roll.objects.record(
            ship.campaign, ship.name, station.label, station.working, by=by, dice=dice, secret=ship.is_gms
        )


def _manned(ship: Ship, crew: Actor, situation: Situation) -> Iterator[ShipRoll]:
    wear, handling = ship.wear, (ship.wear.maneuverability(ship.maneuverability),)

    def station(
        key: str, label: str, skill: str, purpose: Purpose, extra: tuple[Term, ...], speciality: str, scale: str
    ) -> Iterator[ShipRoll]:
        if stat := weapon_stat(speciality, skill, crew.sheet, crew.book):
            # Size counts only in attacking and dodging.
            other = scale if purpose is Purpose.ACTION else situation.against or ship.scale
            check = Check(
                label, stat, purpose, scale=scale, other_scale=other, extra=extra, modifier=situation.modifier
            )
            yield ShipRoll(key, label, check.working(crew), check)

    yield from station("pilot", "piloting", ship.skill, Purpose.ACTION, handling, ship.craft, ship.scale)
    if wear.can_dodge:
        yield from station("dodge", "dodge", ship.skill, Purpose.DEFENCE, handling, ship.craft, ship.scale)
    for weapon, works in ship.guns.items():
        if works and not wear.is_out_of_control:
            aim, scale = (wear.fire_control(weapon.fire_control),), weapon.scale or ship.scale
            yield from station(f"fire:{weapon.pk}", weapon.name, weapon.skill, Purpose.ATTACK, aim, weapon.name, scale)


def _unmanned(ship: Ship, situation: Situation) -> Iterator[ShipRoll]:
    def station(key: str, label: str, scale: str, first: Term, *rest: Term) -> ShipRoll:
        size = scale_term(scale, situation.against or ship.scale, favours_bigger=True)
        others = (*rest, size, Term("modifier", situation.modifier))
        return ShipRoll(key, label, Working((first, *(term for term in others if term.amount))))

    hull, shields = Term("hull", Pool.of(ship.hull)), ship.wear.shields(ship.shields)
    yield station("hull", "hull", ship.scale, hull)
    if shields.amount and not ship.wear.is_out_of_control:
        yield station("shielded", "hull and shields", ship.scale, hull, shields)
    for weapon, works in ship.guns.items():
        if works:
            damage = ship.wear.weapon(weapon.damage)
            yield station(f"damage:{weapon.pk}", f"{weapon} damage", weapon.scale or ship.scale, damage)
