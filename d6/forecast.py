"""The odds that are shown before a roll, and beside the price of a pip."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from d6.actor import Actor
from d6.checks import Check
from d6.dark_side import Lure
from d6.difficulty import Level, a_level_harder
from d6.house_rules import HouseRules
from d6.odds import against_levels, chance
from d6.pools import Pool, Working


@dataclass(frozen=True)
class Forecast:
    """One way to make a roll. Someone whom the dark side tempts has two."""

    lure: Lure | None
    working: Working
    difficulty: int | None
    chance: Fraction | None
    levels: dict[Level, Fraction]
    numbers: dict[Level, int]  # what each level stands for, made this way

    @property
    def fault(self) -> str:
        return self.working.pool.fault


def ways(tempted: bool) -> tuple[Lure | None, ...]:
    return tuple(Lure) if tempted else (None,)


def forecasts(check: Check, actor: Actor, difficulty: int | None) -> list[Forecast]:
    rules, made = actor.book.rules, []
    for lure in ways(check.tempts(actor)):
        working, harder = replace(check, lure=lure).working(actor), int(lure is Lure.REFUSED)
        number = a_level_harder(difficulty, rules.pick) if difficulty and harder else difficulty
        if working.pool.fault:
            made.append(Forecast(lure, working, number, None, {}, {}))
        else:
            odds = chance(working.pool, number, rules.wild) if number else None
            levels = against_levels(working.pool, rules.pick, rules.wild, harder)
            numbers = {level: level.number(rules.pick, harder) for level in levels}
            made.append(Forecast(lure, working, number, odds, levels, numbers))
    return made


@lru_cache(maxsize=1024)
def what_a_pip_buys(start: int, end: int, rules: HouseRules) -> tuple[Level, Fraction, Fraction] | None:
    """The level at which the step helps most, with the chance before it and after."""
    if Pool.of(start).fault or Pool.of(end).fault:
        return None
    before, after = (against_levels(Pool.of(rating), rules.pick, rules.wild) for rating in (start, end))
    level = max(Level, key=lambda level: after[level] - before[level])
    return level, before[level], after[level]
