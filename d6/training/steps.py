from dataclasses import dataclass
from enum import StrEnum

from d6.stats import FORCE_SENSITIVE, MOVE, RATINGS, Kind, Stat
from d6.words import counted


class Advance(StrEnum):
    FORCE = "force"  # a Force skill at 1D, or a pip of one
    POWER = "power"  # a power with no raise
    LIFE_WEB = "life_web"  # a species for Life Web
    SENSITIVITY = "sensitivity"
    SKILL = "skill"
    SPECIALIZATION = "specialization"
    ADVANCED = "advanced"
    ATTRIBUTE = "attribute"
    MOVE = "move"
    LIGHTSABER = "lightsaber"  # building one
    BLADE = "blade"  # a pip of a lightsaber's damage


ON_A_LIGHTSABER = (Advance.LIGHTSABER, Advance.BLADE)


@dataclass(frozen=True, slots=True)
class Blade:
    """The lightsaber that a step builds or improves."""

    colour: str = ""
    short: bool = False
    months: int = 1  # of work
    damage: int = 0  # in pips, before the step; 0 where there is no such weapon


@dataclass(frozen=True, slots=True)
class Step:
    """One thing to learn. `subject` names the skill, attribute, species or weapon, and `power` the pick."""

    kind: Advance
    subject: str = ""
    power: str = ""
    rush: int = 0
    used: bool = False  # in the last adventure
    blade: Blade = Blade()

    @property
    def stat(self) -> Stat:
        match self.kind:
            case Advance.POWER:
                return Stat(Kind.POWER, self.power)
            case Advance.SENSITIVITY:
                return FORCE_SENSITIVE
            case Advance.MOVE:
                return MOVE
            case Advance.LIGHTSABER | Advance.BLADE:
                return Stat(Kind.DAMAGE, self.subject)
        return Stat(Kind(self.kind), self.subject)

    @property
    def takes_a_pick(self) -> bool:
        return self.kind in (Advance.FORCE, Advance.POWER)


class Rule(StrEnum):
    """What a reason against a step rests on. The values are stored with a GM's override."""

    NOT_SENSITIVE = "not_sensitive"
    PREREQUISITE = "prerequisite"
    LACKS_SKILL = "lacks_skill"
    ALREADY_KNOWN = "already_known"
    NO_WEAPON = "no_weapon"

    NO_ACCESS = "no_access"
    TEACHER_RATING = "teacher_rating"
    TEACHER_LACKS_POWER = "teacher_lacks_power"

    NEEDS_TEACHER = "needs_teacher"
    OTHER_SKILL = "other_skill"
    HOUSE_RULE = "house_rule"
    SPECIES_LIMIT = "species_limit"
    PIP_LIMIT = "pip_limit"
    RUSH = "rush"
    NO_SUCH_STEP = "no_such_step"


# Once a step is paid for, only these can still stop it: a change of house rule never reaches back.
ABOUT_THE_STUDENT = frozenset(
    {Rule.NOT_SENSITIVE, Rule.PREREQUISITE, Rule.LACKS_SKILL, Rule.ALREADY_KNOWN, Rule.NO_WEAPON}
)
ABOUT_THE_TEACHER = frozenset({Rule.NO_ACCESS, Rule.TEACHER_RATING, Rule.TEACHER_LACKS_POWER})
# These say that there is nothing to gain, so an override would only take the points.
BEYOND_OVERRIDE = frozenset({Rule.NO_SUCH_STEP, Rule.ALREADY_KNOWN, Rule.NO_WEAPON, Rule.RUSH})


@dataclass(frozen=True, slots=True)
class Reason:
    rule: Rule
    fault: str
    about: str = ""  # the part of the request to change: "teacher", "power" or "rush"
    way_out: str = ""

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return f"{self.fault} {self.way_out}".strip()


@dataclass(frozen=True, slots=True)
class Quote:
    """A price, a time, and the reasons against. A step that is refused is priced all the same."""

    character_points: int = 0
    days: int = 0
    shortest: int = 1  # days that no rush removes
    start: int = 0  # the stat's value, before and after
    end: int = 0
    inherited: int = 0  # the part of `start` that is an attribute's
    reasons: tuple[Reason, ...] = ()
    hints: tuple[str, ...] = ()

    @property
    def allowed(self) -> bool:
        return not self.reasons

    @property
    def price(self) -> str:
        return price(self.character_points, self.days)


def no_such_step(text: str, about: str = "") -> Quote:
    return Quote(reasons=(Reason(Rule.NO_SUCH_STEP, text, about),))


def title(step: Step, start: int, end: int) -> str:
    """A step in a few words: `control 3D+1 → 3D+2`, `sense 1D`, `Life Sense`."""
    stat = step.stat
    if step.kind == Advance.LIGHTSABER:
        return f"building the lightsaber {step.subject}".strip()
    if step.kind == Advance.BLADE and not start:
        return str(stat)
    if stat.kind not in (*RATINGS, Kind.MOVE, Kind.DAMAGE):
        return "Force sensitivity" if step.kind == Advance.SENSITIVITY else str(stat) or "a power"
    return f"{stat} {stat.show(start)} → {stat.show(end)}" if start else f"{stat} {stat.show(end)}"


def price(character_points: int, days: int) -> str:
    return f"{character_points} CP, {counted(days, 'day') if days else 'no time'}"
