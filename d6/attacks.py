"""An attack as it is rolled, from the reaction to the wound."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from d6 import reactions
from d6.aims import COVER, THROUGH_COVER, Aim, Attack, Combined, Shot, aim_in
from d6.fighters import Arm, Fighter
from d6.pools import Pool, Term, Working
from d6.power_use import helpless, out_of_actions
from d6.reactions import LIGHTSABER, Option
from d6.refusal import Code, Refusal
from d6.scene import Scene
from d6.strikes import HIT, MISS, Strike, kind_of_ruling, strike
from d6.wounds import Harm

SCATTER = {"point-blank": 1, "short": 1, "medium": 2, "long": 3}
SELF_INJURY_FROM = 10


class Result(NamedTuple):
    target: str
    needed: int
    hit: bool
    harm: str


def obstacle(attacker: Fighter, arm: Arm, *, in_fight: bool) -> Refusal | None:
    """Why they can't attack with it now, if they can't. Only a fight counts the actions down."""
    condition = attacker.condition
    if attacker.actor.helplessness:
        return helpless(attacker.actor)
    if attacker.craft and condition.is_down:
        return Refusal(f"{attacker} is destroyed.", code=Code.CANNOT_ACT)
    if condition.halted or (in_fight and not (condition.actions_left or arm.is_parried or attacker.has_many_hands)):
        return out_of_actions(attacker.name, condition)
    return Refusal(f"{arm.name} is empty. Reload it first.", code=Code.EMPTY) if attacker.shots_left(arm) == 0 else None


def resolve(scene: Scene, attack: Attack) -> list[Result]:
    """A shot whose target has yet to answer spends its action, and goes no further."""
    attack = as_fired(scene, attack)
    return [result for number, shot in enumerate(attack.shots) for result in _fire(scene, attack, shot, str(number))]


def _spend(scene: Scene, attack: Attack, shot: Shot, *, fires: bool = True) -> None:
    attacker, arm = scene[shot.attacker], shot.arm
    if cause := obstacle(attacker, arm, in_fight=scene.in_fight):
        raise cause
    condition = attacker.actor.being(Aim(attack, attacker, arm, attacker, attacker, False).acting).after_concentrating()
    if attack.command and scene.in_fight:  # those who combine may do nothing else but react
        condition = replace(condition, done=condition.actions)
    if fires and attacker.shots_left(arm):
        condition = condition.with_shots(arm.name, dict(condition.fired).get(arm.name, 0) + 1)
    if arm.is_parried:
        scene.change(attacker.key, replace(condition, parried=condition.parried[:-1], turns=condition.turns - 1))
    else:
        scene.change(attacker.key, replace(condition, weapon=arm.name, range=attack.range))


def _fire(scene: Scene, attack: Attack, shot: Shot, slot: str) -> Iterator[Result]:
    attacker, key = scene[shot.attacker], shot.attacker
    first = aim_in(scene, attack, shot, shot.targets[0][0])
    has_fallen = first.target.actor.is_down and not (shot.arm.is_blast or scene.before[first.target.key].actor.is_down)
    _spend(scene, attack, shot, fires=not has_fallen)
    if fault := first.working.pool.fault:
        raise Refusal(f"{attacker}: {first.working}. {fault}", code=Code.BAD_POOL)
    if first.is_tempted and not attack.lure:
        text = f"The dark side offers +{attacker.actor.dark_side_points}D. Accept it or refuse it."
        raise Refusal(text, code=Code.TEMPTED)
    if has_fallen:  # to an earlier shot of this volley
        return
    slots = {target: f"{slot}.{number}" for number, (target, _) in enumerate(shot.targets)}
    absorbing = {}
    for target in slots:
        aim = aim_in(scene, attack, shot, target)
        absorbing[target] = reactions.react(
            scene, f"{slots[target]} reaction", target, aim.defences, attacker, aim.base
        )
    if any(target in scene.waiting for target in slots):
        return
    aims = [replace(aim_in(scene, attack, shot, target, band), attacker=attacker) for target, band in shot.targets]
    total = scene.check(f"{slot} attack", key, first.check, first.working)
    if shot.arm.is_blast:
        needed = _difficulty(scene, slot, aims[0], first.base, COVER.get(attack.cover, 0))
        if total < needed:
            _scatter(scene, slot, key, attack.range, f"{total} against {needed}")
        yield from (_burst(scene, slots[aim.target.key], aim, total, needed, absorbing[aim.target.key]) for aim in aims)
    else:
        yield _shoot(scene, f"{slot}.0", aims[0], total, absorbing[first.target.key])
    if shot.arm.family == LIGHTSABER and shot.arm.damage and total <= first.base - SELF_INJURY_FROM:
        scene.say(key, "fumbles the blade", f"{total} against {first.base}")
        blade = Working((Term("weapon", Pool.of(shot.arm.damage.bands[0])),))
        damage = scene.roll(f"{slot} self damage", key, "own blade", blade)
        strike(scene, f"{slot} self", key, Strike(damage, effect=first.effect))


def _difficulty(scene: Scene, slot: str, aim: Aim, number: int, more_dice: int) -> int:
    dice = sum(aim.situations.values()) + more_dice
    causes = ", ".join(aim.situations) or "difficulty"
    return number + scene.read(
        f"{slot} situation", aim.attacker.key, f"{causes} ({'added' if dice > 0 else 'taken off'})", dice
    )


def _shoot(scene: Scene, slot: str, aim: Aim, total: int, absorbing: Option | None) -> Result:
    key, stands = aim.target.key, reactions.standing(aim.target, aim.defences)
    needed = _difficulty(scene, slot, aim, *aim.to_beat(*stands) if stands else (aim.base, 0))
    clear = needed + scene.read(f"{slot} cover", key, "cover", COVER.get(aim.attack.cover, 0))
    ruling, numbers = scene.inputs.rulings.get(slot), f"{total} against {max(clear, 0)}"
    if stands and (edge := stands[0].edge) < 0:
        numbers = f"{total}, and {-edge} for a weapon on bare hands, against {max(clear - edge, 0)}"
    if ruling not in (None, MISS) or (total >= clear and not ruling):
        return _land(scene, slot, aim, clear, numbers, absorbing)
    if total >= needed and not ruling:
        if (lost := _through_cover(scene, slot, aim)) is not None:
            return _land(scene, slot, aim, clear, f"{numbers}, through the cover", absorbing, lost)
        return _miss(scene, slot, aim, clear, "saved by cover", numbers)
    if stands and stands[0].skill == LIGHTSABER and aim.arm.is_bolt and aim.arm.damage and not stands[1].full:
        condition, bolt = scene[key].condition, (aim.arm.damage.bands[0], aim.effect)
        scene.change(key, replace(condition, parried=(*condition.parried, bolt)))
        return _miss(scene, slot, aim, clear, "parries the bolt", numbers)
    return _miss(scene, slot, aim, clear, "missed", numbers)


def _through_cover(scene: Scene, slot: str, aim: Aim) -> int | None:
    """The dice that the shot loses on the way, if it gets through."""
    if not (aim.attack.cover_strength and aim.arm.damage):
        return None
    damage = scene.check(f"{slot} cover damage", aim.attacker.key, *aim.damage())
    body = Working((Term("", Pool.of(aim.attack.cover_strength)),))
    margin = damage - scene.roll(f"{slot} cover body", aim.target.key, "the cover's body", body)
    lost = min((lost for least, lost in THROUGH_COVER.items() if margin >= least), default=None)
    return lost if lost is not None and aim.damage(lost)[1].pool.dice > 0 else None


def _scatter(scene: Scene, slot: str, key: str, reach: str, numbers: str) -> None:
    direction = scene.read(f"{slot} direction", key, "direction", 1)
    metres = scene.read(f"{slot} distance", key, "distance", SCATTER[reach])
    scene.say(key, f"throws {metres} m wide, at {2 * direction - 2 or 12} o'clock from the mark", numbers)


def _burst(scene: Scene, slot: str, aim: Aim, total: int, needed: int, absorbing: Option | None) -> Result:
    """A dodge doesn't move the blast, but one above the throw gets clear of it."""
    stands, ruling = reactions.standing(aim.target, aim.defences), scene.inputs.rulings.get(slot)
    dodge, dice = aim.to_beat(*stands) if stands else (needed, 0)
    to_catch = max(needed, dodge + scene.read(f"{slot} scale", aim.target.key, "scale", dice))
    if ruling not in (None, MISS) or (total >= to_catch and not ruling):
        return _land(scene, slot, aim, to_catch, f"{total} against {to_catch}", absorbing)
    return _miss(
        scene, slot, aim, to_catch, "gets clear" if total >= needed else "missed", f"{total} against {to_catch}"
    )


def _tell(scene: Scene, aim: Aim, slot: str, what: str, numbers: str, rulings: str = "") -> None:
    cause = "by the GM's ruling" if slot in scene.inputs.rulings else numbers
    scene.say(
        aim.target.key,
        what,
        cause,
        secret=aim.attacker.hidden,
        slot=slot * bool(rulings),
        rulings=rulings,
    )


def _miss(scene: Scene, slot: str, aim: Aim, needed: int, what: str, numbers: str) -> Result:
    _tell(scene, aim, slot, what, numbers, kind_of_ruling(aim.target))
    return Result(aim.target.key, needed, False, Harm.UNHARMED.label)


def _land(
    scene: Scene, slot: str, aim: Aim, needed: int, numbers: str, absorbing: Option | None, lost: int | None = None
) -> Result:
    key, arm = aim.target.key, aim.arm
    is_harmless = not arm.damage and scene.inputs.rulings.get(slot, HIT) == HIT
    _tell(scene, aim, slot, "hit", numbers, kind_of_ruling(aim.target) * is_harmless)
    if is_harmless:
        return Result(key, needed, True, Harm.UNHARMED.label)
    total = scene.check(f"{slot} damage", aim.attacker.key, *aim.damage(lost or 0)) if arm.damage else 0
    blow = Strike(total, arm.against, arm.scale, aim.effect, aim.attack.arc, aim.attacker.hidden)
    return Result(key, needed, lost is None, strike(scene, slot, key, blow, absorbing))


def as_fired(scene: Scene, attack: Attack) -> Attack:
    """With its shots combined, if it has a leader."""
    if not attack.command:
        return attack
    combined = Combined.of(scene, attack, attack.command)
    leader = combined.leader.key
    total = scene.check("command", leader, combined.check)
    to_hit, to_damage = combined.bonus(total)
    gain = f"{to_hit.signed} to hit and {to_damage.signed} to damage"
    scene.say(leader, f"leads {len(combined.led)}, for {gain}", f"{total} against {attack.command.difficulty}")
    for shot in combined.led[1:]:
        _spend(scene, attack, shot)
    if not combined.takes_part:
        scene.change(leader, scene[leader].condition.after_acting())
    return combined.fired(total)
