"""Building a lightsaber and raising its damage: months of work, no CP, and one roll (REUP 57-64)."""

from dataclasses import dataclass
from fractions import Fraction

from d6.actor import Actor
from d6.checks import Check
from d6.dice import DIE, code
from d6.difficulty import Level
from d6.odds import chance, percent
from d6.pools import Pool
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import Kind, Stat
from d6.training.steps import Advance, Blade, Quote, Reason, Rule, Step, no_such_step
from d6.words import listed

REPAIR = Stat(Kind.SKILL, "lightsaber repair/engineering")
COLOURS = ("blue", "green", "yellow", "orange", "violet", "white", "red")
DAMAGE, SHORT_DAMAGE = 5 * DIE, 4 * DIE
MOST_MONTHS = 4  # more make it no easier
MOST_ADDED = DIE + 2
LONGEST_NAME = 100


@dataclass(frozen=True)
class Attempt:
    """The roll that ends the work."""

    pool: Pool
    level: Level
    difficulty: int
    chance: Fraction

    @classmethod
    def at(cls, step: Step, builder: Sheet, book: Rulebook) -> "Attempt":
        pool = Check.of(REPAIR).working(Actor(builder, book)).pool
        blade = step.blade
        level = Level.HEROIC - blade.months if step.kind == Advance.LIGHTSABER else pips_added(blade) + 1
        level = Level(min(max(level, Level.EASY), Level.HEROIC))
        difficulty = level.number(book.rules.pick)
        return cls(pool, level, difficulty, chance(pool, difficulty, book.rules.wild))

    def __str__(self) -> str:
        against = f"{self.level.label} ({self.difficulty})"
        return f"It ends in a roll of {REPAIR} {self.pool} against {against}: {percent(self.chance)}."


def first_damage(blade: Blade) -> int:
    return SHORT_DAMAGE if blade.short else DAMAGE


def pips_added(blade: Blade) -> int:
    return max(0, blade.damage - first_damage(blade))


def build(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    if not 0 < len(step.subject.strip()) <= LONGEST_NAME:
        return no_such_step(f"Name the lightsaber, in up to {LONGEST_NAME} characters.", "name")
    if step.blade.colour not in COLOURS:
        return no_such_step(f"A blade is {listed(COLOURS, 'or')}.", "colour")
    if not 1 <= step.blade.months <= MOST_MONTHS:
        return no_such_step(f"The work takes from 1 to {MOST_MONTHS} months.", "months")
    days = step.blade.months * book.rules.days_in_month
    return Quote(0, days, days, end=first_damage(step.blade), hints=(str(Attempt.at(step, student, book)),))


def improve(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    start, days = step.blade.damage, book.rules.days_in_month
    if not start:
        reason = Reason(Rule.NO_WEAPON, f"{student.name} carries no lightsaber called “{step.subject}”.")
    elif pips_added(step.blade) >= MOST_ADDED:
        reason = Reason(Rule.ALREADY_KNOWN, f"{step.subject} does {code(start)}, and can be improved no further.")
    else:
        return Quote(0, days, days, start, start + 1, hints=(str(Attempt.at(step, student, book)),))
    return Quote(0, days, days, start, start + 1, reasons=(reason,))
