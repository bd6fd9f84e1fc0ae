"""Exact odds. No throw of the wild die is cut off: the chance that it reaches a number has a closed form."""

from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from d6.difficulty import Level, Pick
from d6.pools import Pool
from d6.rolls import WildDie

HIGHEST_DIFFICULTY = 1000


@lru_cache(maxsize=4096)
def chance(pool: Pool, difficulty: int, wild_die: WildDie = WildDie.COUNT) -> Fraction:
    """That the pool's total is at least the difficulty."""
    needed = difficulty - pool.pips
    if wild_die is WildDie.NONE:
        return _at_least(_ways(pool.dice), needed)
    others = _ways(pool.dice - 1)
    if wild_die is WildDie.COUNT:
        return _with_wild_die(others, needed)
    counting_the_one = _at_least(others, needed - 1)
    removing_it = _at_least(_ways_without_highest(pool.dice - 1), needed)
    return _with_wild_die(others, needed) + (removing_it - counting_the_one) / 6


def against_levels(pool: Pool, pick: Pick, wild_die: WildDie, harder: int = 0) -> dict[Level, Fraction]:
    return {level: chance(pool, level.number(pick, harder), wild_die) for level in Level}


def percent(probability: Fraction) -> str:
    """Rounded, but never to a certainty that isn't one."""
    whole = round(probability * 100)
    if whole == 100 and probability < 1:
        return ">99%"
    return "<1%" if whole == 0 and probability > 0 else f"{whole}%"


@lru_cache(maxsize=256)
def _ways(count: int, sides: int = 6) -> tuple[int, ...]:
    """By total: in how many ways `count` dice make it, with no face above `sides`."""
    ways = [1]
    for _ in range(count):
        below = [0, *accumulate(ways + [0] * 6)]
        ways = [below[total] - below[max(total - sides, 0)] for total in range(len(ways) + 6)]
    return tuple(ways)


def _ways_without_highest(count: int) -> tuple[int, ...]:
    if not count:
        return (1,)
    ways = [0] * (6 * count + 1)
    for highest in range(1, 7):
        up_to, under = _ways(count, highest), _ways(count, highest - 1)
        for total in range(highest, len(ways)):
            ways[total - highest] += up_to[total] - under[total]
    return tuple(ways)


def _at_least(ways: tuple[int, ...], needed: int) -> Fraction:
    return Fraction(sum(ways[max(needed, 0) :]), sum(ways))


def _with_wild_die(ways: tuple[int, ...], needed: int) -> Fraction:
    """To reach 6s + r + 1, the wild die needs s sixes and then more than r: a chance of (6 − r) / 6^(s + 1)."""
    longest = max(needed - 1, 0) // 6
    favourable = 0
    for total, count in enumerate(ways):
        sixes, rest = divmod(max(needed - total - 1, 0), 6)
        favourable += count * (6 - rest) * 6 ** (longest - sixes)
    return Fraction(favourable, sum(ways) * 6 ** (longest + 1))
