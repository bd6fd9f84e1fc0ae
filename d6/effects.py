"""What a power does to the numbers of its user and its targets, as data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from d6.circumstances import Answers
from d6.dice import DiceCodeError, dice_in
from d6.gear import SCALES
from d6.pools import Pool, parse_modifier
from d6.sheet import Sheet
from d6.stats import ATTRIBUTES, Kind, Stat
from d6.words import counted, listed
from d6.wounds import Harm

HEALING_ROLLS = 2
CHOSEN_SKILLS = 3

DICE_OF_DAMAGE = "Dice of damage"  # a question of the power's
HARMS = {harm.label: harm for harm in Harm if harm}

THE_ROLL, THE_MARGIN, AS_ASKED = "the roll", "the margin", "the dice of damage"
THE_BEST, THEIR_OWN = "the best force skill", "their own"
_SKILL = "control|sense|alter|willpower"
_SHARE = re.compile(rf"([-−]?)1d per ([1-9][0-9]?)(?:d of ({_SKILL}|{THE_BEST}|{THEIR_OWN})| of {THE_MARGIN})")
_SCALED = re.compile(rf"(.+) ({'|'.join(SCALES)})-scale")
_LESS, _EACH = " less 1 per dsp", " for each in the group"


class Does(StrEnum):
    ADDS_TO_SKILL = "adds to a skill"
    ADDS_TO_CHOSEN_SKILLS = "adds to three chosen skills"
    ADDS_TO_DAMAGE = "adds to damage with a skill"
    ADDS_TO_NAMED_ATTRIBUTE = "adds to an attribute"
    ADDS_TO_ATTRIBUTE = "adds to a chosen attribute"
    ADDS_TO_ONE_ACTION = "adds to a lone action"
    ADDS_TO_ACTIONS = "adds to every action"
    ADDS_TO_COMBAT = "adds to attack and defence"
    ADDS_TO_FORCE = "adds to Force rolls"
    ADDS_TO_RESISTANCE = "adds to resisting damage"
    ADDS_TO_WILL = "adds to resisting powers"
    ADDS_TO_MOVE = "adds to Move"
    HINDERS_POWERS = "adds to the difficulty of others' powers"
    SPEEDS_HEALING = "adds to two healing rolls today"
    BACKLASH = "hurts afterwards, per two hours of trance"
    CHOOSES_WHEN_TO_ACT = "acts at any moment, with no initiative"
    IGNORES_PAIN = "ignores wound and stun penalties"
    IGNORES_STUNS = "ignores stuns"
    CANNOT_ACT = "cannot act"
    IS_NOTED = "is noted on the sheet"

    DEALS_DAMAGE = "deals damage"
    DEALS_ENERGY_DAMAGE = "deals energy damage, past armor"
    INJURES = "injures by the margin"
    STUNS = "stuns by the margin"
    HARMS = "harms"
    KNOCKS_DOWN = "knocks down"
    DROPS_POWERS = "drops all kept-up powers"
    LIFTS = "lifts a power's effects"
    LEAVES_OTHERS = "ends on any earlier target"
    GIVES_FORCE_POINT = "gives a Force Point"
    STABILIZES = "stops the death rolls"
    REDUCES_INJURY = "reduces an injury to wounded"
    ABSORBS = "absorbs an energy attack"

    @property
    def takes_amount(self) -> bool:
        return self.startswith(("adds", "deals", "hurts"))

    @property
    def takes_skill(self) -> bool:
        return self in (Does.ADDS_TO_SKILL, Does.ADDS_TO_DAMAGE, Does.ADDS_TO_NAMED_ATTRIBUTE)

    @property
    def takes_note(self) -> bool:
        return self in (Does.IS_NOTED, Does.HARMS, Does.LIFTS)

    @property
    def lasts(self) -> bool:
        return self not in _AT_ONCE

    @property
    def deals_damage(self) -> bool:
        return self in (Does.DEALS_DAMAGE, Does.DEALS_ENERGY_DAMAGE)


# Whoever a power's file names, nobody does these to themselves, unless the GM applies them.
_AIMED = frozenset(
    {Does.DEALS_DAMAGE, Does.DEALS_ENERGY_DAMAGE, Does.INJURES, Does.STUNS, Does.HARMS}
    | {Does.KNOCKS_DOWN, Does.DROPS_POWERS, Does.LIFTS, Does.LEAVES_OTHERS, Does.STABILIZES}
)
_AT_ONCE = _AIMED | {Does.REDUCES_INJURY, Does.ABSORBS, Does.GIVES_FORCE_POINT}
_USERS_ONLY = frozenset({Does.BACKLASH, Does.CHOOSES_WHEN_TO_ACT, Does.ADDS_TO_ONE_ACTION, Does.ABSORBS})
# These ask for no choice, and are not used up.
_PASSIVE = frozenset(
    {Does.ADDS_TO_SKILL, Does.ADDS_TO_DAMAGE, Does.ADDS_TO_COMBAT, Does.ADDS_TO_FORCE, Does.ADDS_TO_RESISTANCE}
    | {Does.ADDS_TO_NAMED_ATTRIBUTE, Does.ADDS_TO_ACTIONS, Does.ADDS_TO_WILL, Does.IGNORES_PAIN, Does.IGNORES_STUNS}
)


class Starts(StrEnum):
    AT_ONCE = "at once"
    NEXT_ROUND = "next round"
    AFTER_TRANCE = "after the trance"
    ON_FAILURE = "on a failure"


class Whom(StrEnum):
    """Allies and enemies are those of the targets who are on the user's side, and those who are not."""

    USER = "the user"
    TARGETS = "the targets"
    ALLIES = "allies"
    ENEMIES = "enemies"
    GROUP = "the user and the targets"


@dataclass(frozen=True, slots=True)
class Size:
    """How much an effect is worth: so many dice or pips, or all or part of one of the user's skills."""

    fixed: Pool = Pool()  # noqa: RUF009 (it is frozen)
    skill: str = ""
    per: int = 0  # 1D for each so many dice of the skill, or points of the margin
    less_dark_side: bool = False
    negative: bool = False
    each: bool = False  # for the user and for each target
    scale: str = "character"  # of damage

    def __str__(self) -> str:
        words = self.skill or self.fixed.signed + " less 1 per DSP" * self.less_dark_side + _EACH * self.each
        if self.per:
            share = f"{self.per}{'D' * (self.skill != THE_MARGIN)} of {self.skill.replace('force', 'Force')}"
            words = f"{'−' * self.negative}1D per {share}"
        return words + f" {self.scale}-scale" * (self.scale != "character")

    @property
    def is_own_code(self) -> bool:
        """A whole skill is one of the character's own codes, which a Force Point doubles."""
        return self.skill not in ("", THE_ROLL, AS_ASKED) and not self.per

    @property
    def hangs_on_the_use(self) -> bool:
        return self.skill in (THE_ROLL, THE_MARGIN, AS_ASKED)

    def worth(self, sheet: Sheet, dark_side_points: int, given: "Given") -> Pool:
        if self.skill in (THE_ROLL, AS_ASKED):
            return Pool(pips=given.total) if self.skill == THE_ROLL else Pool(given.dice_of_damage)
        if self.skill:
            rating = {
                THEIR_OWN: given.their_own,
                THE_MARGIN: Pool(given.margin).size,
                THE_BEST: max(sheet.all(Kind.FORCE).values(), default=0),
                "willpower": sheet[Stat(Kind.SKILL, "willpower")] or sheet.attribute("knowledge"),
            }.get(self.skill, sheet.force(self.skill))
            return Pool(dice_in(rating) // self.per) * (-1 if self.negative else 1) if self.per else Pool.of(rating)
        if self.less_dark_side:
            return Pool(self.fixed.dice, max(self.fixed.pips - dark_side_points, 0))
        return self.fixed * (1 + given.targets * self.each)


@dataclass(frozen=True, slots=True)
class Given:
    """What an amount may depend on, besides the user's sheet."""

    margin: int = 0
    total: int = 0  # of the power's last roll
    targets: int = 0
    dice_of_damage: int = 0
    their_own: int = 0  # the rating that it adds to


def parse_size(text: str) -> Size:
    """The reverse of `str(size)`. Raises ValueError, in words fit to show."""
    plain = " ".join(text.lower().split())
    if scaled := _SCALED.fullmatch(plain):
        return replace(parse_size(scaled[1]), scale=scaled[2])
    if re.fullmatch(f"{_SKILL}|{THE_ROLL}|{AS_ASKED}", plain):
        return Size(skill=plain)
    if share := _SHARE.fullmatch(plain):
        return Size(skill=share[3] or THE_MARGIN, per=int(share[2]), negative=bool(share[1]))
    try:
        fixed = parse_modifier(plain.removesuffix(_LESS if plain.endswith(_LESS) else _EACH))
        return Size(fixed, less_dark_side=plain.endswith(_LESS), each=plain.endswith(_EACH))
    except DiceCodeError:
        ways = "+2D, +6, sense, the roll, 1D per 2D of alter or +6 less 1 per DSP"
        raise ValueError(f"“{text.strip()[:30]}” is not an amount. Write it like {ways}") from None


@dataclass(frozen=True, kw_only=True)
class Effect:
    """With no `rounds`, it lasts while the power is kept up, or else until somebody ends it."""

    does: Does
    amount: Size | None = None
    skill: str = ""  # or attribute
    rounds: int = 0
    margin: int = 0  # the least by which the power must succeed
    starts: Starts = Starts.AT_ONCE
    on: Whom = Whom.USER
    only_if: str = ""  # what the GM judges, before applying it with a tap
    note: str = ""  # the words for the sheet, the harm, or the power that it lifts
    when: str = ""  # an answer that the use must have given, or a special case
    unless: str = ""
    stays: bool = False  # when the power is dropped, and adds up if it comes again

    def __post_init__(self) -> None:
        does = self.does
        if does.takes_amount != (self.amount is not None):
            raise ValueError(f"an effect that {does} takes {'an' if does.takes_amount else 'no'} amount")
        if does.takes_skill != bool(self.skill):
            raise ValueError(f"an effect that {does} names {'a' if does.takes_skill else 'no'} skill")
        if does is Does.ADDS_TO_NAMED_ATTRIBUTE and self.skill not in ATTRIBUTES:
            raise ValueError(f"“{self.skill}” is not an attribute")
        if does.takes_note != bool(self.note):
            raise ValueError(f"an effect that {does} takes {'no' if self.note else 'a'} note")
        if does is Does.HARMS and self.note not in HARMS:
            raise ValueError(f"a harm is {listed(HARMS, 'or')}")
        if does is Does.GIVES_FORCE_POINT and not (self.only_if and self.on is Whom.USER):
            raise ValueError("only the user gains a Force Point, and on a condition that the GM judges")
        if not self.is_the_users and (does in _USERS_ONLY or self.starts is Starts.AFTER_TRANCE):
            raise ValueError("that effect can be only the user's, and with no condition")
        if self.is_the_users and (self.when or self.unless or self.stays or does is Does.ADDS_TO_CHOSEN_SKILLS):
            raise ValueError("that is for an effect on others, or one that the GM applies")
        if self.starts is Starts.ON_FAILURE and (self.is_the_users or self.only_if):
            raise ValueError("an effect that starts on a failure is on the targets, and has no condition")

    @property
    def is_the_users(self) -> bool:
        """Whether it comes to the user with any success."""
        return self.on is Whom.USER and self.does not in _AIMED and not self.only_if

    def reaches(self, *, ally: bool) -> bool:
        """Whether it is for a target on this side."""
        if self.on is Whom.USER:
            return self.does in _AIMED and not self.only_if
        return self.on is not (Whom.ENEMIES if ally else Whom.ALLIES)

    def fits(self, answers: Answers) -> bool:
        given = {ask if answer is True else answer for ask, answer in answers.items()} - {""}
        return (not self.when or self.when in given) and self.unless not in given

    @property
    def span(self) -> int:
        """The rounds from the one in which it is raised to its last, or 0 where it has no last."""
        return self.rounds and self.rounds + (self.starts is Starts.NEXT_ROUND)

    @property
    def asks_for_dice(self) -> bool:
        return bool(self.amount and self.amount.skill == AS_ASKED)

    @property
    def needs_no_roll(self) -> bool:
        """Whether it could hold all the time: nothing about it is settled when the power is used."""
        settled = self.rounds or self.margin or (self.amount and self.amount.hangs_on_the_use)
        return self.does in _PASSIVE and self.starts is Starts.AT_ONCE and self.is_the_users and not settled

    @property
    def phrase(self) -> str:
        if self.note:
            return {Does.HARMS: "is ", Does.LIFTS: "is rid of what is left by "}.get(self.does, "") + self.note
        return self.does.replace("a skill", self.skill).replace("an attribute", self.skill.title())

    @property
    def in_brief(self) -> str:
        """What it does and for how long, without to whom or when."""
        verb, _, rest = self.phrase.partition(" ")
        amount = str(self.amount or "").removeprefix("+")
        if verb == "adds" and amount.startswith("−"):
            verb, amount, rest = "takes", amount[1:], rest.replace("to", "from", 1)
        words = " ".join(filter(None, (verb, amount + " of" * self.does.deals_damage if amount else "", rest)))
        return words + f", for {counted(self.rounds, 'round')}" * bool(self.rounds)

    @property
    def terms(self) -> str:
        parts = (
            self.margin and f"if made by {self.margin} or more",
            self.starts is not Starts.AT_ONCE
            and f"{'starting ' * (self.starts is not Starts.ON_FAILURE)}{self.starts}",
            self.when and f"for “{self.when}”",
            self.unless and f"but not for “{self.unless}”",
            self.stays and "until the GM ends it",
        )
        return "".join(f", {part}" for part in parts if part)

    def __str__(self) -> str:
        return self.in_brief + self.terms


def reached(effects: Iterable[Effect], margin: int | None) -> tuple[Effect, ...]:
    """Those that a success by this margin brings, or with None a failure. Of several alike, the best within reach."""
    within = [each for each in effects if (each.starts is Starts.ON_FAILURE) == (margin is None)]
    best = {_kind(each): each for each in sorted(within, key=lambda each: each.margin) if each.margin <= (margin or 0)}
    return tuple(best.values())


def _kind(effect: Effect) -> tuple[object, ...]:
    note = effect.note * (effect.does is not Does.HARMS)
    return effect.does, effect.skill, note, effect.starts, effect.on, effect.only_if, effect.when, effect.unless
