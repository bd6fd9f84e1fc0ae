"""What a power does to its user's own numbers, as data."""

import re
from dataclasses import dataclass
from enum import StrEnum

from d6.dice import DiceCodeError, dice_in
from d6.pools import Pool, parse_modifier
from d6.sheet import Sheet
from d6.words import counted

HEALING_ROLLS = 2

_SKILL = "control|sense|alter"
_SHARE = re.compile(rf"1d per ([1-9][0-9]?)d of ({_SKILL})")
_LESS = " less 1 per dsp"


class Does(StrEnum):
    ADDS_TO_SKILL = "adds to a skill"
    ADDS_TO_DAMAGE = "adds to damage with a skill"
    ADDS_TO_ATTRIBUTE = "adds to a chosen attribute"
    ADDS_TO_ONE_ACTION = "adds to a lone action"
    ADDS_TO_COMBAT = "adds to attack and defence"
    ADDS_TO_FORCE = "adds to Force rolls"
    ADDS_TO_RESISTANCE = "adds to resisting damage"
    SPEEDS_HEALING = "adds to two healing rolls today"
    DEALS_DAMAGE = "deals damage"
    BACKLASH = "hurts afterwards, per two hours of trance"
    CHOOSES_WHEN_TO_ACT = "acts at any moment, with no initiative"
    IGNORES_PAIN = "ignores wound and stun penalties"
    IGNORES_STUNS = "ignores stuns"
    REDUCES_INJURY = "reduces an injury to wounded"

    @property
    def takes_amount(self) -> bool:
        return self not in (Does.CHOOSES_WHEN_TO_ACT, Does.IGNORES_PAIN, Does.IGNORES_STUNS, Does.REDUCES_INJURY)

    @property
    def takes_skill(self) -> bool:
        return self in (Does.ADDS_TO_SKILL, Does.ADDS_TO_DAMAGE)

    @property
    def lasts(self) -> bool:
        return self not in (Does.DEALS_DAMAGE, Does.REDUCES_INJURY)


# These ask for no choice, and are not used up.
_PASSIVE = frozenset(
    {Does.ADDS_TO_SKILL, Does.ADDS_TO_DAMAGE, Does.ADDS_TO_COMBAT, Does.ADDS_TO_FORCE, Does.ADDS_TO_RESISTANCE}
    | {Does.IGNORES_PAIN, Does.IGNORES_STUNS}
)


class Starts(StrEnum):
    AT_ONCE = "at once"
    NEXT_ROUND = "next round"
    AFTER_TRANCE = "after the trance"


@dataclass(frozen=True, slots=True)
class Size:
    """How much an effect is worth: so many dice or pips, or all or part of one of the user's Force skills."""

    fixed: Pool = Pool()  # noqa: RUF009 (it is frozen)
    skill: str = ""
    per: int = 0  # 1D for each so many dice of the skill
    less_dark_side: bool = False

    def __str__(self) -> str:
        if self.skill:
            return f"1D per {self.per}D of {self.skill}" if self.per else self.skill
        return self.fixed.signed + (" less 1 per DSP" if self.less_dark_side else "")

    @property
    def is_own_code(self) -> bool:
        """A whole skill is one of the character's own codes, which a Force Point doubles."""
        return bool(self.skill) and not self.per

    def worth(self, sheet: Sheet, dark_side_points: int) -> Pool:
        if self.skill:
            rating = sheet.force(self.skill)
            return Pool(dice_in(rating) // self.per) if self.per else Pool.of(rating)
        if self.less_dark_side:
            return Pool(self.fixed.dice, max(self.fixed.pips - dark_side_points, 0))
        return self.fixed


def parse_size(text: str) -> Size:
    """The reverse of `str(size)`. Raises ValueError, in words fit to show."""
    plain = " ".join(text.lower().split())
    if re.fullmatch(_SKILL, plain):
        return Size(skill=plain)
    if share := _SHARE.fullmatch(plain):
        return Size(skill=share[2], per=int(share[1]))
    try:
        return Size(parse_modifier(plain.removesuffix(_LESS)), less_dark_side=plain.endswith(_LESS))
    except DiceCodeError:
        ways = "+2D, +6, sense, 1D per 2D of alter or +6 less 1 per DSP"
        raise ValueError(f"“{text.strip()[:30]}” is not an amount. Write it like {ways}") from None


@dataclass(frozen=True, kw_only=True)
class Effect:
    """With no `rounds`, it lasts while the power is kept up, or else until the player ends it."""

    does: Does
    amount: Size | None = None
    skill: str = ""
    rounds: int = 0
    margin: int = 0  # the least by which the power must succeed
    starts: Starts = Starts.AT_ONCE

    def __post_init__(self) -> None:
        if self.does.takes_amount != (self.amount is not None):
            raise ValueError(f"an effect that {self.does} takes {'an' if self.does.takes_amount else 'no'} amount")
        if self.does.takes_skill != bool(self.skill):
            raise ValueError(f"an effect that {self.does} names {'a' if self.does.takes_skill else 'no'} skill")

    @property
    def span(self) -> int:
        """The rounds from the one in which it is raised to its last, or 0 where it has no last."""
        return self.rounds and self.rounds + (self.starts is Starts.NEXT_ROUND)

    @property
    def needs_no_roll(self) -> bool:
        """Whether it could hold all the time: nothing about it is settled when the power is used."""
        return self.does in _PASSIVE and self.starts is Starts.AT_ONCE and not (self.rounds or self.margin)

    @property
    def phrase(self) -> str:
        return self.does.replace("a skill", self.skill)

    def __str__(self) -> str:
        parts = (
            f"{self.phrase}: {self.amount}" if self.amount else self.phrase,
            self.rounds and f"for {counted(self.rounds, 'round')}",
            self.margin and f"if made by {self.margin} or more",
            self.starts is not Starts.AT_ONCE and f"starting {self.starts}",
        )
        return ", ".join(part for part in parts if part)


def reached(effects: tuple[Effect, ...], margin: int) -> tuple[Effect, ...]:
    """The effects that a success by this margin brings: of several that do the same, the best within reach."""
    within = sorted((effect for effect in effects if effect.margin <= margin), key=lambda effect: effect.margin)
    return tuple({(effect.does, effect.skill, effect.starts): effect for effect in within}.values())
