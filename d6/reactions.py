"""Dodging and parrying: which reactions apply to an attack, what each costs, and the total that then stands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from d6.checks import Check, Purpose, scale_term
from d6.condition import Condition, Reaction
from d6.dark_side import Lure
from d6.difficulty import Level
from d6.effects import Does
from d6.fighters import Arm, Fighter, Order
from d6.pools import Working
from d6.refusal import Code, Refusal
from d6.scene import Answer, Manner, Scene
from d6.skill_rolls import weapon_stat
from d6.stats import Kind, Stat

DODGE, LIGHTSABER, ABSORB, PARRY = "dodge", "lightsaber", "absorb", "parry"
AGAINST_BARE_HANDS, BARE_HANDED = 5, -10


@dataclass(frozen=True)
class Defence:
    skill: str
    check: Check
    edge: int = 0  # added to its total against this attack


@dataclass(frozen=True)
class Option:
    """A defence in one manner, for whoever makes it: the target, or its pilot."""

    defence: Defence
    manner: Manner
    who: Fighter

    @property
    def answer(self) -> Answer:
        return Answer(self.defence.skill, self.manner, lure=self.lure)

    @property
    def lure(self) -> Lure | None:
        return self.defence.check.lure

    @property
    def to_absorb(self) -> int:
        """The difficulty, before the damage is added to it."""
        return Level.MODERATE.number(self.who.actor.book.rules.pick, harder=int(self.lure is Lure.REFUSED))

    @property
    def label(self) -> str:
        return f"full {self.defence.check.label}" if self.manner is Manner.FULL else self.defence.check.label

    @property
    def is_extra(self) -> bool:
        return self.manner is Manner.EXTRA or not self.who.condition.actions_left

    @property
    def condition(self) -> Condition:
        """Theirs, with the action spent."""
        condition = self.who.condition
        if self.who.has_many_hands:
            return condition
        if self.manner is Manner.FULL:
            return replace(condition, actions=1, done=1, halted=True)
        return condition.after_acting(extra=self.is_extra, turn=False)

    @cached_property
    def working(self) -> Working:
        return self.defence.check.working(self.who.actor.being(self.condition))

    @property
    def has_dice(self) -> bool:
        return not self.working.pool.fault

    def helps(self, base: int) -> bool:
        """Whether, on average, it raises the number that the attack needs. It stands even if it is lower."""
        pool = self.working.pool
        average = 3.5 * pool.dice + pool.pips + self.defence.edge
        return self.defence.skill == ABSORB or average > (0 if self.manner is Manner.FULL else base)


def defences(target: Fighter, pilot: Fighter, arm: Arm) -> Iterator[Defence]:
    """The one that they would reach for comes first. Anything but a ship is its own pilot."""
    sheet, book = pilot.actor.sheet, pilot.actor.book

    def skill(name: str, label: str = "") -> Check:
        return Check(label or name, Stat(Kind.SKILL, name), Purpose.DEFENCE)

    if craft := target.craft:
        stat = weapon_stat(craft.make, craft.skill, sheet, book) or Stat(Kind.ATTRIBUTE, "mechanical")
        handling = (target.condition.wear.maneuverability(craft.maneuverability),)
        check = Check(DODGE, stat, Purpose.DEFENCE, scale=craft.scale, other_scale=arm.scale, extra=handling)
        yield from [Defence(DODGE, check)] * (not arm.is_melee)
        return
    held = {each.family: each for each in reversed(target.weapons) if each.is_melee}
    if LIGHTSABER in held and (arm.is_melee or (arm.is_bolt and target.parries_bolts)):
        yield Defence(LIGHTSABER, Check("lightsaber parry", held[LIGHTSABER].stat, Purpose.DEFENCE))
    if arm.is_melee:
        is_armed = arm.family != "brawling" or bool(arm.damage and arm.damage.bands[0])
        if "melee combat" in held:
            yield Defence("melee parry", skill("melee parry"), 0 if is_armed else AGAINST_BARE_HANDS)
        yield Defence("brawling parry", skill("brawling parry"), BARE_HANDED * is_armed)
    else:
        yield Defence(DODGE, replace(skill(DODGE), other_scale=arm.scale))
        if arm.against == "energy":
            yield from absorbing(target)


def absorbing(target: Fighter) -> Iterator[Defence]:
    for power in filter(None, map(target.actor.book.powers.get, target.actor.sheet.powers)):
        if power.has(Does.ABSORBS) and not target.craft:
            label = power.name if target.is_party else "absorbing"
            check = Check(label, Stat(Kind.FORCE, power.skills[0]), raising=power.name)
            for lure in (Lure.REFUSED, Lure.ACCEPTED) if check.tempts(target.actor) else (None,):
                yield Defence(ABSORB, replace(check, lure=lure))


def scale_dice(defence: Defence) -> int:
    return scale_term(defence.check.scale, defence.check.other_scale, favours_bigger=False).amount.dice


def standing(target: Fighter, possible: list[Defence]) -> tuple[Defence, Reaction] | None:
    by_skill = {defence.skill: defence for defence in possible}
    return next(((by_skill[each.skill], each) for each in target.condition.reactions if each.skill in by_skill), None)


def options(target: Fighter, pilot: Fighter, possible: list[Defence], attacker: Fighter) -> list[Option]:
    """`attacker` is as they were before this attack."""
    return [option for option in allowed(target, pilot, possible, attacker) if option.has_dice]


def allowed(target: Fighter, pilot: Fighter, possible: list[Defence], attacker: Fighter) -> list[Option]:
    """Whether or not they have the dice, which is slow to work out for a whole fight."""
    condition = pilot.condition
    is_unaware = condition.surprised and not attacker.condition.turns
    if condition.halted or is_unaware or pilot.actor.helplessness or not target.condition.wear.can_dodge:
        return []
    if (target.craft and not target.craft.pilot) or target.condition.is_down:
        return []
    manners = [Manner.DECLARED, *[Manner.EXTRA] * bool(condition.actions_left)]
    manners += [Manner.FULL] * (not condition.done and not condition.turns)
    every = (Option(defence, manner, pilot) for defence in possible for manner in manners)
    return [each for each in every if (each.defence.skill, each.manner) != (ABSORB, Manner.FULL)]


def by_order(order: Order | None, offered: list[Option], base: int = 0) -> Option | None:
    """They react only where it helps, keep their declared actions, and absorb only what they can't dodge."""
    if order in (None, Order.NONE):
        return None
    wanted = (each for each in offered if (order is Order.FULL if each.manner is Manner.FULL else each.is_extra))
    useful = (each for each in wanted if each.has_dice and each.helps(base) and each.lure is not Lure.ACCEPTED)
    return min(useful, key=lambda each: (each.defence.skill == ABSORB, each.manner is not Manner.FULL), default=None)


def pilot_of(scene: Scene, key: str) -> Fighter:
    craft = scene[key].craft
    return scene[craft.pilot if craft and craft.pilot else key]


def choose(scene: Scene, key: str, possible: list[Defence], attacker: Fighter, base: int) -> Option | None:
    """By its answer or its order. With neither, the scene is left waiting for it."""
    target, pilot = scene[key], pilot_of(scene, key)
    offered = options(target, pilot, possible, attacker)
    if not (answer := scene.inputs.answers.get(key)):
        if offered and pilot.order is None:
            scene.waiting[key] = pilot.key
        return by_order(pilot.order, offered, base)
    for option in (each for each in offered if each.lure in (None, answer.lure or Lure.REFUSED)):
        skill = option.defence.skill
        is_it = answer.skill == skill or (answer.skill == PARRY and skill not in (DODGE, ABSORB))
        if is_it and (answer.manner is option.manner or (answer.manner is Manner.EXTRA and option.is_extra)):
            return option
    if answer.skill and scene.before[key].condition == target.condition:  # else an earlier shot has used the answer
        name = f"full {answer.skill}" if answer.manner is Manner.FULL else answer.skill
        choices = ", ".join(dict.fromkeys(option.label for option in offered)) or "nothing"
        raise Refusal(f"{target} can't answer this attack with a {name}. Open to them: {choices}.", code=Code.INVALID)
    return None


def react(
    scene: Scene, slot: str, key: str, possible: list[Defence], attacker: Fighter, base: int = 0
) -> Option | None:
    """Roll its reaction, unless one stands. One that absorbs is returned, since it is rolled only against a hit."""
    base = 0 if slot in scene.inputs.totals else base  # real dice say that they did react
    if standing(scene[key], possible) or not (option := choose(scene, key, possible, attacker, base)):
        return None
    if option.defence.skill == ABSORB:
        return option
    defence, who, typed = option.defence, option.who.key, scene.inputs.answers.get(key, Answer()).reaction
    scene.change(who, option.condition)
    total = scene.check(slot, who, replace(defence.check, label=option.label), option.working, typed)
    reaction, condition = (
        Reaction(defence.skill, total, option.manner is Manner.FULL, scale_dice(defence)),
        scene[key].condition,
    )
    scene.change(key, replace(condition, reactions=(*condition.reactions, reaction)))
    return None
