"""One act that involves several fighters, worked out from its inputs.

The same fighters and the same inputs give the same result. So a reaction, a Character Point, a total of real dice and
a GM's ruling are each one more input, after which the act is worked out again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from random import Random
from typing import NamedTuple

from d6.checks import Check
from d6.condition import Condition
from d6.dark_side import Lure
from d6.fighters import Fighter
from d6.house_rules import HouseRules
from d6.pools import MOST_DICE, Pool, Term, Working
from d6.refusal import Code, Refusal
from d6.rolls import NO_DICE, Throw, WildDie, throw
from d6.words import signed


class Manner(StrEnum):
    DECLARED = "declared"  # it takes a declared action, or is an extra one if none is left
    EXTRA = "extra"
    FULL = "full"


@dataclass(frozen=True)
class Answer:
    """A defender's choice. With no skill, it is not to react; "parry" is whichever parry they would use."""

    skill: str = ""
    manner: Manner = Manner.DECLARED
    reaction: int | None = None  # the totals of real dice
    resist: int | None = None
    lure: Lure | None = None  # an offer that gets no answer is refused


@dataclass
class Inputs:
    """Each roll, and each result that a GM may overrule, has a *slot*: a name that is the same on every run."""

    throws: dict[str, Throw] = field(default_factory=dict)
    picks: dict[str, int] = field(default_factory=dict)
    totals: dict[str, int] = field(default_factory=dict)  # of real dice
    extra_dice: dict[str, list[tuple[int, ...]]] = field(default_factory=dict)  # all that points have ever bought
    bought: dict[str, list[int]] = field(default_factory=dict)  # an id for each that is paid for
    answers: dict[str, Answer] = field(default_factory=dict)  # by the target's key
    rulings: dict[str, str] = field(default_factory=dict)
    # As they were on the first run
    in_fight: bool | None = None
    dark_side_points: dict[str, int] = field(default_factory=dict)


class Secret(IntEnum):
    """How much of a line only the GMs read."""

    NOTHING = 0
    CAUSE = 1
    ALL = 2


@dataclass(frozen=True)
class Line:
    """One line of the account: a roll, which has a total, or what came of it."""

    who: str
    text: str
    cause: str = ""  # the numbers behind a result, or a pool's working
    secret: Secret = Secret.NOTHING
    total: int | None = None
    slot: str = ""
    rulings: str = ""  # where a GM may overrule it: "harm", or "damage" to a ship

    def __str__(self) -> str:
        return f"{self.who}: {self.in_full}"

    @property
    def in_full(self) -> str:
        return f"{self.text} ({self.cause})" if self.cause else self.text


def for_players(lines: Iterable[Line]) -> list[Line]:
    return [replace(line, cause="") if line.secret else line for line in lines if line.secret < Secret.ALL]


def results(lines: Iterable[Line]) -> dict[str, str]:
    """By name, what came of it. Where there is much to tell, the numbers are left out and like results are counted."""
    told: defaultdict[str, list[Line]] = defaultdict(list)
    for line in lines:
        if line.total is None:
            told[line.who].append(line)
    return {who: _counted(its) if its[3:] else ", ".join(line.in_full for line in its) for who, its in told.items()}


def _counted(lines: list[Line]) -> str:
    """Of those that say how they stand "now", only the last is still true."""
    parts = [part for line in lines for part in line.text.split("; ")]
    outdated = [number for number, part in enumerate(parts) if part.startswith("now ")][:-1]
    texts = (part for number, part in enumerate(parts) if number not in outdated)
    return "; ".join(text + f" ×{times}" * (times > 1) for text, times in Counter(texts).items())


def in_sentences(lines: Iterable[Line]) -> list[str]:
    return [f"{who}: {text}." for who, text in results(lines).items()]


class Rolled(NamedTuple):
    who: str
    label: str
    most_points: int


class Scene:
    def __init__(
        self,
        load: Callable[[str], Fighter],
        inputs: Inputs,
        dice: Random,
        rules: HouseRules,
        *,
        day: int,
        in_fight: bool,
    ) -> None:
        self._load, self.inputs, self.dice = load, inputs, dice
        self.rules, self.day = rules, day
        self.in_fight = inputs.in_fight = in_fight if inputs.in_fight is None else inputs.in_fight
        self.before: dict[str, Fighter] = {}
        self.after: dict[str, Fighter] = {}
        self.lines: list[Line] = []
        self.rolls: dict[str, Rolled] = {}
        self.skills: defaultdict[str, set[str]] = defaultdict(set)  # that each has rolled
        self.waiting: dict[str, str] = {}  # by target, who must say how it reacts

    def __getitem__(self, key: str) -> Fighter:
        if key not in self.after:
            fighter = self._load(key)
            points = self.inputs.dark_side_points.setdefault(key, fighter.actor.dark_side_points)
            if points != fighter.actor.dark_side_points:
                fighter = replace(fighter, actor=replace(fighter.actor, dark_side_points=points))
            self.before[key] = self.after[key] = fighter
        return self.after[key]

    def change(self, key: str, condition: Condition) -> None:
        self.after[key] = self[key].being(condition)

    def say(
        self, key: str, text: str, cause: str = "", *, secret: bool = False, slot: str = "", rulings: str = ""
    ) -> None:
        """Of one fighter. Nothing that is said of a hidden one is public, and with `secret` nor is the cause."""
        who = self[key]
        self.lines.append(
            Line(who.name, text, cause, Secret.ALL if who.hidden else Secret(secret), None, slot, rulings)
        )

    def confide(self, key: str, text: str) -> None:
        """What shows how it stands, which for one of the GM's is a secret."""
        self.lines.append(Line(self[key].name, text, secret=Secret.NOTHING if self[key].is_party else Secret.ALL))

    def check(self, slot: str, key: str, check: Check, working: Working | None = None, typed: int | None = None) -> int:
        """Any action uses up a bonus to a lone action."""
        who = self[key]
        if check.purpose.is_action:
            self.skills[key].add(check.stat.name)
            self.change(key, who.actor.after_concentrating())
        points = 0 if who.condition.on_force_point or who.craft else check.most_character_points
        return self.roll(slot, key, check.label, working or check.working(who.actor), points=points, typed=typed)

    def read(self, slot: str, key: str, label: str, dice: int) -> int:
        """Plain dice, as for cover or a chart. A negative number of them gives a negative total."""
        total = self.roll(slot, key, label, Working((Term("", Pool(abs(dice))),)), wild=False) if dice else 0
        return total if dice > 0 else -total

    def pick(self, slot: str, among: int) -> int:
        """One of so many, from 0."""
        return self.inputs.picks.setdefault(slot, self.dice.randrange(among)) % among

    def roll(
        self,
        slot: str,
        key: str,
        label: str,
        working: Working,
        *,
        points: int = 0,
        wild: bool = True,
        typed: int | None = None,
    ) -> int:
        who, pool, inputs = self[key], working.pool, self.inputs
        if pool.dice > MOST_DICE:
            raise Refusal(pool.fault, code=Code.BAD_POOL)
        total = inputs.totals.get(slot, typed)
        if total is None:
            seen = inputs.throws.get(slot, NO_DICE)
            thrown = throw(pool, self.dice, self.rules.wild if wild else WildDie.NONE, seen)
            inputs.throws[slot] = Throw(max(thrown.plain, seen.plain, key=len), thrown.wild or seen.wild)
            total, faces = thrown.total, _faces(thrown)
        else:
            faces = "total entered"
        paid = inputs.extra_dice.get(slot, [])[: len(inputs.bought.get(slot, ()))]
        if bought := [face for die in paid for face in die]:
            total, faces = total + sum(bought), f"{faces}, CP {' '.join(map(str, bought))}"
        secret = Secret.NOTHING if who.is_party else Secret.ALL if who.hidden else Secret.CAUSE
        self.lines.append(
            Line(who.name, f"{label} {pool}: {faces}", str(working) * bool(working.terms[1:]), secret, total, slot)
        )
        self.rolls[slot] = Rolled(key, label, points)
        return total


def _faces(thrown: Throw) -> str:
    parts = (
        " ".join(map(str, thrown.plain)),
        thrown.wild and f"wild {' '.join(map(str, thrown.wild))}",
        thrown.is_mishap and thrown.removes and "which goes with the highest die",
        thrown.pips and signed(thrown.pips),
    )
    return ", ".join(str(part) for part in parts if part) or "no dice"
