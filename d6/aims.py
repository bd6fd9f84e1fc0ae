"""An attack before any dice: its terms, its pools and its odds."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from d6 import reactions
from d6.actor import Actor
from d6.checks import RANGES, SCALE_DICE, Check, Purpose
from d6.condition import Condition, Reaction
from d6.dark_side import Lure
from d6.dice import DIE, dice_in
from d6.difficulty import LEVEL_AGAINST_A_ROLL, Level, a_level_harder
from d6.fighters import Arm, Fighter
from d6.odds import chance, chance_to_beat, chance_to_beat_both
from d6.pools import MOST_PIPS, Pool, Term, Working
from d6.power_use import helpless, out_of_actions
from d6.reactions import ABSORB, Defence, Option
from d6.refusal import Code, Refusal
from d6.rolls import WildDie
from d6.scene import Manner, Scene
from d6.stats import Kind, Stat
from d6.strikes import shields_check
from d6.wounds import WOUNDS_FROM

# Dice that are rolled and added to the difficulty, by what they answer.
COVER = {"quarter": 1, "half": 2, "three quarters": 4}
LIGHT = {"poor light": 1, "moonlight": 2, "darkness": 4}
SMOKE = {"light smoke": 1, "thick smoke": 2, "very thick smoke": 4}
SHIPS_SECTION = "ship's section"
CALLED_SHOTS = {"10 to 50 cm": 1, SHIPS_SECTION: 2, "1 to 10 cm": 4, "smaller": 8}
POSTURES = {"crouching": 1, "crouching and moving": 2, "from behind": -4}
SITUATIONS = LIGHT | SMOKE | CALLED_SHOTS | POSTURES
# From this margin over the cover's body roll, what gets through loses so many dice.
THROUGH_COVER = {4: 4, 9: 2, 13: 1, 16: 0}
PRONE_DICE = 2
COMMAND = Stat(Kind.SKILL, "command")


@dataclass(frozen=True)
class Shot:
    attacker: str
    arm: Arm
    targets: tuple[tuple[str, int], ...]  # each with its band of a blast


@dataclass(frozen=True)
class Command:
    """Combined fire: the shots become one, by the most skilled, with a pip for each."""

    leader: str
    difficulty: int
    on_damage: Fraction = Fraction(0)  # the share of the bonus


@dataclass(frozen=True)
class Attack:
    shots: tuple[Shot, ...] = ()
    range: str = "short"
    situations: tuple[str, ...] = ()
    cover: str = ""
    cover_strength: int = 0  # in pips; with none, nothing gets through
    on_stun: bool = False
    arc: str = "front"  # of the target, which the shot strikes
    difficulty: int | None = None  # in place of the range's or the weapon's
    modifier: Pool = Pool()  # noqa: RUF009 (it is frozen)
    damage_modifier: Pool = Pool()  # noqa: RUF009
    control_dice: int | None = None
    lure: Lure | None = None
    command: Command | None = None
    combined: tuple[Pool, Pool] = (Pool(), Pool())  # what the command roll adds to hit, and to damage


class Odds(NamedTuple):
    hit: Fraction
    wound: Fraction  # or worse. For a ship, light damage or worse, or an ion cannon's least result


@dataclass(frozen=True)
class Aim:
    """One shot at one target, before any dice. `attacker` has yet to spend the action."""

    attack: Attack
    attacker: Fighter
    arm: Arm
    target: Fighter
    pilot: Fighter
    in_fight: bool
    band: int = 0
    smallest: str = ""  # the scale of the smallest in a blast, since one throw serves for them all
    scale: str = ""  # in place of the target's

    @property
    def target_scale(self) -> str:
        return self.scale or self.target.scale

    @cached_property
    def defences(self) -> list[Defence]:
        return list(reactions.defences(self.target, self.pilot, self.arm))

    @property
    def options(self) -> list[Option]:
        if reactions.standing(self.target, self.defences):
            return []
        return reactions.options(self.target, self.pilot, self.defences, self.attacker)

    @property
    def base(self) -> int:
        attack, pick = self.attack, self.attacker.actor.book.rules.pick
        number = attack.difficulty or (RANGES[attack.range] if self.arm.level is None else self.arm.level).number(pick)
        return a_level_harder(number, pick) if self._is_harder else number

    @property
    def _is_harder(self) -> bool:
        return self.attack.lure is Lure.REFUSED and self.is_tempted

    def _over(self, defence: Defence, *, full: bool) -> int:
        """By how much the attack must top a reaction's total."""
        return defence.edge + (self.base if full else LEVEL_AGAINST_A_ROLL * self._is_harder)

    @property
    def is_tempted(self) -> bool:
        return self.check.tempts(self.attacker.actor)

    @property
    def situations(self) -> dict[str, int]:
        dice = {name: SITUATIONS[name] for name in self.attack.situations}
        if self.in_fight and self.target.condition.prone and not self.arm.is_blast:
            is_far = not self.arm.is_melee and self.attack.range in ("medium", "long")
            dice["prone"] = PRONE_DICE if is_far else -PRONE_DICE
        return dice

    @property
    def check(self) -> Check:
        arm = self.arm
        aiming = Term("fire control", Pool.of(arm.fire_control)), Term("combined fire", self.attack.combined[0])
        size = self.smallest or self.target_scale
        check = Check(arm.name, arm.stat, Purpose.ATTACK, scale=arm.scale, other_scale=size, extra=aiming)
        return replace(check, modifier=self.attack.modifier, lure=self.attack.lure)

    @property
    def acting(self) -> Condition:
        """The attacker's condition with the action spent. A bolt may be sent on with one that wasn't declared."""
        condition = self.attacker.condition
        return condition.after_acting(extra=self.arm.is_parried and not condition.actions_left)

    @cached_property
    def _actor(self) -> Actor:
        return self.attacker.actor.being(self.acting)

    @cached_property
    def working(self) -> Working:
        return self.check.working(self._actor)

    def damage(self, lost: int = 0) -> tuple[Check, Working]:
        arm, attack = self.arm, self.attack
        check = Check(f"{arm.name} damage", arm.stat, Purpose.DAMAGE, damage=arm.damage, band=self.band)
        check = replace(check, scale=arm.scale, other_scale=self.target_scale, control_dice=attack.control_dice)
        extra = Term("cover", Pool(-lost)), Term("combined fire", attack.combined[1])
        check = replace(check, modifier=attack.damage_modifier, extra=extra)
        return check, check.working(self._actor)

    @property
    def effect(self) -> str:
        effects = self.arm.damage.effects if self.arm.damage else ()
        if self.attack.on_stun and self.arm.can_be_set_on_stun:
            return "stun"
        return next((each for each in effects if each != "stun"), "".join(effects))

    def to_beat(self, defence: Defence, reaction: Reaction) -> tuple[int, int]:
        """The number that a reaction makes of the base, and the dice that this attacker's scale adds to it."""
        number = reaction.total + self._over(defence, full=reaction.full)
        return number, reactions.scale_dice(defence) - reaction.scale_dice

    def odds(self, option: Option | None, operator: Fighter) -> Odds:
        """With this reaction, unless one stands. `operator` works the target's shields, if it has any."""
        wild, pool = self.attacker.actor.book.rules.wild, self.working.pool
        number, scale, rival = self.base, 0, Pool()
        if stands := reactions.standing(self.target, self.defences):
            number, scale = self.to_beat(*stands)
        elif option and option.defence.skill != ABSORB:
            number, rival = self._over(option.defence, full=option.manner is Manner.FULL), option.working.pool
        situation, cover = sum(self.situations.values()), COVER.get(self.attack.cover, 0)
        if self.arm.is_blast:
            hit = chance_to_beat_both(
                pool, self.base, rival, number if stands or rival else -MOST_PIPS, wild, situation + cover, scale
            )
            return Odds(hit, hit * self._wounds(0, operator, option))
        hit = chance_to_beat(pool, rival, number, wild, scale + situation, cover)
        wound = hit * self._wounds(0, operator, option)
        if cover and self.attack.cover_strength and self.arm.damage:
            on_cover = chance_to_beat(pool, rival, number, wild, scale + situation) - hit
            body, weapon = Pool.of(self.attack.cover_strength), self.damage()[1].pool
            at_least = [*(chance_to_beat(weapon, body, margin, wild) for margin in THROUGH_COVER), Fraction(0)]
            for row, lost in enumerate(THROUGH_COVER.values()):
                wound += on_cover * (at_least[row] - at_least[row + 1]) * self._wounds(lost, operator, option)
        return Odds(hit, wound)

    def chance_to_absorb(self, option: Option) -> Fraction:
        rules, damage = self.attacker.actor.book.rules, self.damage()[1].pool if self.arm.damage else Pool()
        return chance_to_beat(option.working.pool, damage, option.to_absorb, rules.wild)

    def _wounds(self, lost: int, operator: Fighter, option: Option | None) -> Fraction:
        """Given a hit."""
        target, rules, arc, wear = (
            self.target,
            self.attacker.actor.book.rules,
            self.attack.arc,
            self.target.condition.wear,
        )
        if not self.arm.damage or (damage := self.damage(lost)[1].pool).dice < 1:
            return Fraction(0)
        if not target.is_harmed_by(self.effect):
            return Fraction(0)

        def through(covered: tuple[str, ...]) -> Fraction:
            shields = target.craft.shields_in(arc, covered, wear) if target.craft and not self.effect else Pool()
            resistance = target.resistance(self.arm.against, self.arm.scale, shields)[1].pool
            wounds = chance_to_beat(damage, resistance, 0 if self.effect == "ion" else WOUNDS_FROM, rules.wild)
            if option and option.defence.skill == ABSORB:
                return wounds - _absorbed_wounds(damage, resistance, option.working.pool, option.to_absorb, rules.wild)
            return wounds

        if not (due := shields_check(target, operator, arc)):
            return through(target.condition.shielded or ())
        are_up = chance(due[2].pool, Level(len(due[0])).number(rules.pick), rules.wild)
        return are_up * through(due[0]) + (1 - are_up) * through(())


@lru_cache(maxsize=1024)
def _absorbed_wounds(damage: Pool, resistance: Pool, control: Pool, to_absorb: int, wild: WildDie) -> Fraction:
    """That the damage would wound, but is absorbed. Ten sixes running on its wild die are too rare to count."""

    def at(total: int) -> Fraction:
        exactly = chance(damage, total, wild) - chance(damage, total + 1, wild)
        unresisted = 1 - chance_to_beat(resistance, Pool(), total - WOUNDS_FROM + 1, wild)
        return exactly * unresisted * chance(control, to_absorb + total, wild)

    return sum(map(at, range(damage.pips, damage.pips + 6 * (damage.dice + 9) + 1)), Fraction(0))


def aim_in(scene: Scene, attack: Attack, shot: Shot, target: str, band: int = 0) -> Aim:
    pilot = reactions.pilot_of(scene, target)
    smallest = min((scene[key].scale for key in (target, *dict(shot.targets))), key=SCALE_DICE.__getitem__)
    return Aim(attack, scene[shot.attacker], shot.arm, scene[target], pilot, scene.in_fight, band, smallest)


def odds_in(scene: Scene, aim: Aim, option: Option | None) -> Odds:
    """A pilot who dodges and works the shields too has one more action behind them by then."""
    craft = aim.target.craft
    operator = scene[craft.operator] if craft and craft.operator else aim.target
    if option and option.who.key == operator.key:
        operator = operator.being(option.condition)
    return aim.odds(option, operator)


@dataclass(frozen=True)
class Combined:
    """The shots that a leader joins: one for each whole die of command, which is at −1D if they are among them."""

    attack: Attack
    command: Command
    leader: Fighter
    led: list[Shot]

    @classmethod
    def of(cls, scene: Scene, attack: Attack, command: Command) -> "Combined":
        leader = scene[command.leader]
        if leader.actor.helplessness:
            raise helpless(leader.actor)
        if scene.in_fight and not (leader.condition.actions_left or leader.has_many_hands):
            raise out_of_actions(leader.name, leader.condition)
        free = (
            shot
            for shot in attack.shots
            if not (scene.in_fight and scene[shot.attacker].condition.turns) or scene[shot.attacker].has_many_hands
        )
        by_skill = sorted(free, key=lambda shot: -aim_in(scene, attack, shot, shot.targets[0][0]).working.pool.size)
        led = by_skill[: dice_in(leader.actor.book.rating(leader.actor.sheet, COMMAND))]
        if len(led) < 2:
            text = "Combined fire takes two or more who have yet to act in this round"
            raise Refusal(f"{text}, and {leader} can lead one for each die of command.", code=Code.INVALID)
        combined = cls(attack, command, leader, led)
        if obstacle := combined.check.working(leader.actor).obstacle:
            raise obstacle
        return combined

    @property
    def takes_part(self) -> bool:
        return any(shot.attacker == self.leader.key for shot in self.led)

    @property
    def check(self) -> Check:
        return Check("command", COMMAND, extra=(Term("taking part", Pool(-self.takes_part)),))

    def bonus(self, total: int) -> tuple[Pool, Pool]:
        """To hit, and to damage."""
        pips = max(len(self.led) - DIE * max(self.command.difficulty - total, 0), 0)
        on_damage = int(pips * self.command.on_damage)
        return Pool.of(pips - on_damage), Pool.of(on_damage)

    def fired(self, total: int) -> Attack:
        return replace(self.attack, shots=(self.led[0],), combined=self.bonus(total))

    def outcomes(self) -> list[tuple[Fraction, Attack]]:
        """By the command roll, each with its chance."""
        pool, wild = self.check.working(self.leader.actor).pool, self.leader.actor.book.rules.wild
        # Each point short costs a die, so the last of these totals gives no bonus.
        totals = [self.command.difficulty - short for short in range(len(self.led) // DIE + 2)]
        at_least = [Fraction(0), *(chance(pool, total, wild) for total in totals[:-1]), Fraction(1)]
        return [(at_least[n + 1] - at_least[n], self.fired(total)) for n, total in enumerate(totals)]
