"""What damage does to whatever it reaches: a wound, or a ship's damage and its passengers'."""

from dataclasses import dataclass, replace

from d6.checks import Check
from d6.difficulty import Level
from d6.fighters import Craft, Fighter
from d6.pools import Pool, Term, Working
from d6.reactions import Option
from d6.scene import Answer, Scene
from d6.ship_damage import MARGINS, PASSENGERS_TAKE, Breakage, Silences
from d6.ships import HullDamage, Wear
from d6.stats import Kind, Stat
from d6.words import clause, listed
from d6.wounds import Harm, harm_from

MISS, HIT = "miss", "hit"
# What a GM may rule, by the kind of result.
RULINGS = {
    "harm": {harm.label: harm.value for harm in Harm},
    "damage": {level.label: MARGINS.get(level, -1) for level in HullDamage},
}


@dataclass(frozen=True)
class Strike:
    """Damage on its way, already rolled."""

    total: int
    against: str = "energy"
    scale: str = "character"
    effect: str = ""  # "stun", "ion" or "entangle"
    arc: str = "front"
    secret: bool = False  # its numbers are a hidden attacker's


def kind_of_ruling(target: Fighter) -> str:
    return "damage" if target.craft else "harm"


def strike(scene: Scene, slot: str, key: str, blow: Strike, absorbing: Option | None = None) -> str:
    """Roll to resist it, and apply the result, whose name is returned."""
    if _is_ruled_a_miss(scene, slot, key):
        return Harm.UNHARMED.label
    if absorbing and _absorbs(scene, slot, key, blow, absorbing):
        return Harm.UNHARMED.label
    craft = scene[key].craft
    shields = _shields(scene, slot, key, craft, blow.arc) if craft and not blow.effect else Pool()
    typed = (
        scene.inputs.answers.get(key, Answer()).resist
        if scene[key].condition.wound is scene.before[key].condition.wound
        else None
    )
    resisted = scene.check(f"{slot} resist", key, *scene[key].resistance(blow.against, blow.scale, shields), typed)
    margin, numbers = blow.total - resisted, f"damage {blow.total} against {resisted}"
    if not scene[key].is_harmed_by(blow.effect) and scene.inputs.rulings.get(slot, HIT) == HIT:
        cause, rulings = f"{blow.effect} {numbers}", kind_of_ruling(scene[key])
        scene.say(key, "for the GM to judge", cause, secret=blow.secret, slot=slot, rulings=rulings)
        return (HullDamage.UNDAMAGED if craft else Harm.UNHARMED).label
    if craft:
        return _damage(scene, slot, key, craft, blow, margin, numbers)
    harm = harm_from(margin, 0, scene.rules, on_stun=blow.effect == "stun")
    return suffer(scene, slot, key, harm, numbers, blow.secret)


def _is_ruled_a_miss(scene: Scene, slot: str, key: str) -> bool:
    if missed := scene.inputs.rulings.get(slot) == MISS:
        scene.say(key, "missed", "by the GM's ruling", slot=slot, rulings=kind_of_ruling(scene[key]))
    return missed


def suffer(scene: Scene, slot: str, key: str, harm: Harm, cause: str = "", secret: bool = False) -> str:
    if _is_ruled_a_miss(scene, slot, key):
        return Harm.UNHARMED.label
    if (ruled := RULINGS["harm"].get(scene.inputs.rulings.get(slot, ""))) is not None:
        harm, cause, secret = Harm(ruled), "by the GM's ruling", False
    actor = scene[key].actor
    scene.change(key, now := actor.after_harm(harm, scene.day))
    scene.say(key, harm.label, cause, secret=secret, slot=slot, rulings="harm")
    for more in actor.harm_in_words(harm, now):
        scene.confide(key, clause(more))
    return harm.label


def _absorbs(scene: Scene, slot: str, key: str, blow: Strike, option: Option) -> bool:
    typed = scene.inputs.answers.get(key, Answer()).reaction
    scene.change(key, option.condition)
    total = scene.check(f"{slot} reaction", key, option.defence.check, option.working, typed)
    if scene.inputs.rulings.get(slot, HIT) != HIT:
        return False
    numbers = f"{total} against {(needed := option.to_absorb + blow.total)}"
    if total >= needed:
        scene.say(key, "absorbs it", numbers, secret=blow.secret, slot=slot, rulings="harm")
    else:
        scene.say(key, "fails to absorb it", numbers, secret=blow.secret)
    return total >= needed


def _shields_roll(craft: Craft, operator: Fighter) -> tuple[Check, Working]:
    check, condition = Check("shields", Stat(Kind.SKILL, craft.shields_skill)), operator.condition
    acting = condition if operator.has_many_hands else craft.after_shielding(condition)
    return check, check.working(operator.actor.being(acting))


def _why_unshielded(craft: Craft, wear: Wear, operator: Fighter, arc: str) -> str:
    """What keeps its shields from being rolled against a hit on this arc, if anything does."""
    causes = {
        "it has no dice of them left": not craft.shields_in(arc, (arc,), wear),
        "nobody is at that station": not craft.operator,
        "the controls don't answer": wear.is_out_of_control,
        f"{operator} is {operator.actor.helplessness}": operator.actor.helplessness,
        f"{operator} has no more actions": operator.condition.halted,
        f"{operator} has less than 1D to roll": _shields_roll(craft, operator)[1].pool.fault,
        f"they are not set to cover the {arc}": not craft.shields_in(arc, craft.arcs or (arc,), wear),
    }
    return next((cause for cause, holds in causes.items() if holds), "")


def shields_check(ship: Fighter, operator: Fighter, arc: str) -> tuple[tuple[str, ...], Check, Working] | None:
    """The arcs to cover and the roll for them, if that can be made now, and would help against this arc."""
    craft, condition = ship.craft, ship.condition
    if not craft or condition.shielded is not None or _why_unshielded(craft, condition.wear, operator, arc):
        return None
    return craft.arcs or (arc,), *_shields_roll(craft, operator)


def _shields(scene: Scene, slot: str, key: str, craft: Craft, arc: str) -> Pool:
    """They are a reaction, rolled at the round's first hit that they could help against."""
    operator = scene[craft.operator or key]
    if due := shields_check(scene[key], operator, arc):
        arcs, check, working = due
        if not operator.has_many_hands:
            scene.change(operator.key, craft.after_shielding(operator.condition))
        total = scene.check(f"{slot} shields", operator.key, check, working)
        are_up = total >= (needed := Level(len(arcs)).number(scene.rules.pick))
        scene.change(key, replace(scene[key].condition, shielded=arcs * are_up))
        scene.say(
            key, f"shields up to the {listed(arcs)}" if are_up else "no shields this round", f"{total} against {needed}"
        )
    elif craft.shields and scene[key].condition.shielded is None:
        scene.confide(key, f"no shields ({_why_unshielded(craft, scene[key].condition.wear, operator, arc)})")
    condition = scene[key].condition
    return craft.shields_in(arc, condition.shielded or (), condition.wear)


def _damage(scene: Scene, slot: str, key: str, craft: Craft, blow: Strike, margin: int, cause: str) -> str:
    secret = blow.secret
    if (ruled := RULINGS["damage"].get(scene.inputs.rulings.get(slot, ""))) is not None:
        margin, cause, secret = ruled, "by the GM's ruling", False
    condition = scene[key].condition
    hull, is_ion, breakage = craft.as_hull(condition.wear), blow.effect == "ion" and ruled is None, None
    level = HullDamage.UNDAMAGED if is_ion else hull.damage_from(margin)
    if level and (chart := hull.chart(margin)):
        breakage = chart[(scene.read(f"{slot} system", key, "the system hit", 1) - 1) % len(chart)]
    wear = hull.after_ion_hit(margin) if is_ion else hull.after_hit(margin, breakage)
    if breakage:
        wear = replace(wear, guns_out=(*wear.guns_out, *_silenced(scene, slot, key, craft, breakage)))
    scene.change(key, replace(condition, wear=wear))
    level = wear.damage if wear.damage is HullDamage.DESTROYED and level else level
    ionized = wear.controls_ionized > condition.wear.controls_ionized or (is_ion and margin >= 0)
    result = level.label if level or margin < 0 else "ionized" if ionized else "shields blown"
    scene.say(key, result, cause, secret=secret, slot=slot, rulings="damage")
    if wear != condition.wear and level is not HullDamage.DESTROYED:
        scene.confide(key, f"{clause(breakage.words)}; now {wear}" if breakage else f"now {wear}")
    # Those aboard a wreck took their damage when it was destroyed.
    for number, passenger in enumerate(craft.aboard if level and not condition.is_down else ()):
        each, dice = f"{slot} aboard {number}", Working((Term("", Pool(PASSENGERS_TAKE[level])),))
        strike(scene, each, passenger, Strike(scene.roll(f"{each} damage", key, "damage aboard", dice), "physical"))
    return result


def _silenced(scene: Scene, slot: str, key: str, craft: Craft, breakage: Breakage) -> list[str]:
    names = [gun.name for gun in craft.working_guns(scene[key].condition.wear)]
    if breakage.silences is Silences.ONE_WEAPON and names:
        return [names[scene.pick(f"{slot} gun", len(names))]]
    return names if breakage.silences is Silences.EVERY_WEAPON else []
