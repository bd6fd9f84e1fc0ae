"""From what someone wants to roll to the pool that they pick up, term by term."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import reduce

from d6.actor import Actor
from d6.dark_side import Lure
from d6.dice import DIE
from d6.difficulty import Level
from d6.effects import Does
from d6.gear import SCALES, Damage
from d6.pools import Pool, Term, Working
from d6.skill_rolls import advanced_bonuses
from d6.stats import Kind, Stat, parent_skill

STRENGTH = Stat(Kind.ATTRIBUTE, "strength")
PERCEPTION = Stat(Kind.ATTRIBUTE, "perception")

SCALE_DICE = dict(zip(SCALES, (0, 2, 4, 6, 12, 24), strict=True))
RANGES = {"point-blank": Level.VERY_EASY, "short": Level.EASY, "medium": Level.MODERATE, "long": Level.DIFFICULT}

DEFENCES = frozenset({"dodge", "brawling parry", "melee parry"})
ATTACKS = frozenset(
    {"archaic guns", "artillery", "blaster", "blaster artillery", "bowcaster", "bows", "brawling", "firearms"}
    | {"flamethrower", "grenade", "lightsaber", "melee combat", "missile weapons", "thrown weapons"}
    | {"vehicle blasters", "starship gunnery", "capital ship gunnery"}
)


class Purpose(StrEnum):
    ACTION = "action"
    ATTACK = "attack"
    DEFENCE = "defence"
    DAMAGE = "damage"
    RESISTANCE = "resistance"
    WILL = "will"  # resisting a power
    INITIATIVE = "initiative"
    HEALING = "healing"

    @property
    def is_action(self) -> bool:
        """Only actions suffer from other actions and from wounds."""
        return self in (Purpose.ACTION, Purpose.ATTACK, Purpose.DEFENCE)


def purpose_of(stat: Stat) -> Purpose:
    skill = parent_skill(stat.name)
    return Purpose.ATTACK if skill in ATTACKS else Purpose.DEFENCE if skill in DEFENCES else Purpose.ACTION


@dataclass(frozen=True)
class Check:
    """One roll that someone wants to make."""

    label: str
    stat: Stat  # for damage, the skill that the weapon is used with
    purpose: Purpose = Purpose.ACTION

    damage: Damage | None = None
    band: int = 0  # of a blast, from the centre out
    control_dice: int | None = None  # how many to add to the damage, or take off it; None for all
    against: str = ""  # what is resisted: "physical", "energy", or what no armor stops

    actions: int = 1  # at least so many this round, whatever was declared
    raising: str = ""  # the power that this rolls for, which doesn't hinder itself
    lure: Lure | None = None
    hindered: bool = True  # by armor
    scale: str = "character"
    other_scale: str = "character"
    extra: tuple[Term, ...] = ()  # dice that aren't the character's own, such as a ship's
    modifier: Pool = field(default_factory=Pool)

    @classmethod
    def of(cls, stat: Stat) -> "Check":
        return cls(str(stat), stat, purpose_of(stat))

    @classmethod
    def resisting(cls, against: str) -> "Check":
        label = f"Strength against {against} damage" if against else "Strength without armor"
        return cls(label, STRENGTH, Purpose.RESISTANCE, against=against)

    @classmethod
    def resisting_a_power(cls, actor: Actor, rolls: Iterable[str] = ("control", "perception")) -> "Check | None":
        """With the best of these skills and attributes. None if they have none of them."""
        stats = (Stat(kind, name.lower()) for name in rolls for kind in (Kind.FORCE, Kind.ATTRIBUTE, Kind.SKILL))
        held = (stat for stat in stats if actor.book.rating(actor.sheet, stat))
        checks = (cls(f"{stat} to resist a power", stat, Purpose.WILL) for stat in held)
        return max(checks, key=lambda check: check.working(actor).pool.size, default=None)

    @property
    def most_character_points(self) -> int:
        if self.purpose is Purpose.INITIATIVE:
            return 0
        special = (self.stat.kind == Kind.SPECIALIZATION or self.stat.name == "acrobatics") and self.purpose.is_action
        return 5 if special or self.purpose in (Purpose.DEFENCE, Purpose.RESISTANCE) else 2

    def tempts(self, actor: Actor) -> bool:
        return self.stat.kind == Kind.FORCE and self.purpose is not Purpose.WILL and actor.is_lured

    def is_concentrated(self, actor: Actor) -> bool:
        """The power and this action must be the whole round."""
        alone = self.purpose.is_action and max(self.actions, actor.condition.actions) <= 2
        return alone and actor.is_concentrating(besides=self.raising)

    def working(self, actor: Actor) -> Working:
        terms = _damage(self, actor) if self.damage else _roll(self, actor)
        bigger = self.purpose in (Purpose.DAMAGE, Purpose.RESISTANCE)
        scale = scale_term(self.scale, self.other_scale, favours_bigger=bigger)
        first, rest = next(terms), [*terms, *self.extra, scale, Term("modifier", self.modifier)]
        return Working((first, *(term for term in rest if term.amount)))


INITIATIVE = Check("initiative", PERCEPTION, Purpose.INITIATIVE)


def precedence(actor: Actor) -> int:
    """What breaks a tie for initiative: Perception, then search, Dexterity and dodge."""
    ladder = (PERCEPTION, Stat(Kind.SKILL, "search"), Stat(Kind.ATTRIBUTE, "dexterity"), Stat(Kind.SKILL, "dodge"))
    return reduce(lambda number, stat: number * 1000 + min(actor.book.rating(actor.sheet, stat), 999), ladder, 0)


def scale_term(own: str, other: str, *, favours_bigger: bool) -> Term:
    """The smaller side gains the difference to attack and dodge, and the bigger to damage and resist."""
    difference = SCALE_DICE[own] - SCALE_DICE[other]
    return Term("scale", Pool(max(difference if favours_bigger else -difference, 0)))


def _roll(check: Check, actor: Actor) -> Iterator[Term]:
    stat, book, condition = check.stat, actor.book, actor.condition
    attribute = stat.name if stat.kind == Kind.ATTRIBUTE else book.attribute_of(stat)
    own = [Term(str(stat), Pool.of(book.rating(actor.sheet, stat)))]
    own += (Term(str(each), Pool.of(rating)) for each, rating in advanced_bonuses(stat, actor.sheet, book).items())
    bonuses = list(_bonuses(check, actor, attribute))
    for active, effect, worth in actor.effects(Does.ADDS_TO_SKILL):
        if effect.skill in (stat.name, parent_skill(stat.name)) and effect.amount:
            if effect.amount.is_own_code:
                own.append(Term(effect.amount.skill, worth))
            else:
                bonuses.append(Term(active.power, worth))

    penalties = []
    if check.is_concentrated(actor):
        # The printed exception: these two go in before a Force Point doubles the pool.
        own.append(Term("for 2 actions", Pool(-1)))
        own += (Term(each.active.power, each.worth) for each in actor.effects(Does.ADDS_TO_ONE_ACTION))
    elif check.purpose.is_action:
        penalties.append(_actions(check, actor))
    if check.purpose.is_action:
        penalties += _upkeep(check, actor)
    if (check.purpose.is_action or check.purpose is Purpose.INITIATIVE) and actor.feels_pain:
        penalties.append(Term(condition.wound.label, Pool(-condition.wound.penalty)))
        penalties.append(Term("stunned", Pool(-condition.stun_penalty)))
    if attribute and check.hindered and check.purpose not in (Purpose.RESISTANCE, Purpose.HEALING):
        penalties.append(Term("armor", -Pool.of(actor.hindrance.get(attribute, 0))))

    yield from own
    if condition.on_force_point and check.purpose not in (Purpose.HEALING, Purpose.INITIATIVE):
        yield Term("Force Point", Working(tuple(own)).pool)
    yield from penalties + bonuses


def _actions(check: Check, actor: Actor) -> Term:
    concentrated = bool(check.damage) and (actor.condition.concentrated or actor.is_concentrating(besides=""))
    actions = max(check.actions, actor.condition.actions, 1 + concentrated)
    return Term(f"for {actions} actions", Pool(1 - actions))


def _upkeep(check: Check, actor: Actor) -> Iterator[Term]:
    for _, power in actor.powers:
        if power.name != check.raising:
            yield Term(f"{power.name} up", Pool(-actor.upkeep(power)))


def _bonuses(check: Check, actor: Actor, attribute: str | None) -> Iterator[Term]:
    yield from _enhancements(actor, attribute)
    yield from _species_bonuses(check, actor, attribute)
    applies = {
        Does.ADDS_TO_COMBAT: check.purpose in (Purpose.ATTACK, Purpose.DEFENCE),
        Does.ADDS_TO_FORCE: check.stat.kind == Kind.FORCE,
        Does.ADDS_TO_RESISTANCE: check.purpose is Purpose.RESISTANCE and bool(check.against),  # as armor does
        Does.ADDS_TO_WILL: check.purpose is Purpose.WILL,
        Does.ADDS_TO_ACTIONS: check.purpose.is_action,
        Does.SPEEDS_HEALING: check.purpose is Purpose.HEALING,
    }
    for does in filter(applies.get, applies):
        yield from (Term(each.active.power, each.worth) for each in actor.effects(does))
    yield Term("armor", Pool.of(actor.protection.get(check.against, 0)))
    if check.lure is Lure.ACCEPTED and check.tempts(actor):
        yield Term("dark side", Pool(actor.dark_side_points))


def _species_bonuses(check: Check, actor: Actor, attribute: str | None) -> Iterator[Term]:
    for ability, to, pips in actor.species_bonuses:
        if check.stat.kind in (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED):
            applies = to in (check.stat.name, parent_skill(check.stat.name), f"{attribute} skills")
        else:
            applies = to == ("initiative" if check.purpose is Purpose.INITIATIVE else check.against)
        if applies:
            yield Term(ability, Pool.of(pips))


def _enhancements(actor: Actor, attribute: str | None) -> Iterator[Term]:
    for active, effect, worth in (*actor.effects(Does.ADDS_TO_ATTRIBUTE), *actor.effects(Does.ADDS_TO_NAMED_ATTRIBUTE)):
        if (effect.skill or active.attribute) == attribute:
            yield Term(active.power, worth)


def _damage(check: Check, actor: Actor) -> Iterator[Term]:
    assert check.damage
    damage, doubled = check.damage, actor.condition.on_force_point
    weapon = Pool.of(damage.bands[check.band])
    if damage.adds_strength:
        strength = Term("Strength", Pool.of(actor.sheet[STRENGTH]))
        enhanced = tuple(_enhancements(actor, "strength"))
        yield strength
        yield Term("Force Point", strength.amount * doubled)
        yield from enhanced
        yield Term("weapon", weapon)
        whole = Working((strength, *enhanced)).pool + strength.amount * doubled + weapon
        if damage.cap and whole.size > damage.cap:
            yield Term("past the weapon's maximum", Pool.of(damage.cap) + -whole)
    else:
        yield Term("weapon", weapon)
    for active, effect, worth in actor.effects(Does.ADDS_TO_DAMAGE):
        if effect.skill not in (check.stat.name, parent_skill(check.stat.name)) or not effect.amount:
            continue
        if effect.amount.is_own_code:
            yield Term(effect.amount.skill, _force_dice_in_damage(check, actor, worth * (1 + doubled)))
        else:
            yield Term(active.power, worth)


def _force_dice_in_damage(check: Check, actor: Actor, skill: Pool) -> Pool:
    """A Force skill's dice as they go into damage: less the round's penalty, and no more than the player wants."""
    available = skill + Working((_actions(check, actor), *_upkeep(check, actor))).pool
    if available.dice < 0:
        return Pool()
    if (wanted := check.control_dice) is None:
        return available
    chosen = Pool(abs(wanted)) if abs(wanted) * DIE <= available.size else available
    return -chosen if wanted < 0 else chosen
