"""Exact odds. No throw of the wild die is cut off: the chance that it reaches a number has a closed form."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product

from d6.difficulty import Level, Pick
from d6.pools import MOST_DICE, MOST_PIPS, Pool
from d6.refusal import Code, Refusal
from d6.rolls import WildDie

HIGHEST_DIFFICULTY = 1000


@lru_cache(maxsize=4096)
def chance(pool: Pool, difficulty: int, wild_die: WildDie = WildDie.COUNT) -> Fraction:
    """That the pool's total is at least the difficulty."""
    needed = _within_reach(difficulty - pool.pips)
    if wild_die is WildDie.NONE:
        return _at_least(_ways(pool.dice), needed)
    others = _ways(pool.dice - 1)
    if wild_die is WildDie.COUNT:
        return _with_wild_die(others, needed)
    counting_the_one = _at_least(others, needed - 1)
    removing_it = _at_least(_ways_without_highest(pool.dice - 1), needed)
    return _with_wild_die(others, needed) + (removing_it - counting_the_one) / 6


@lru_cache(maxsize=4096)
def chance_to_beat(pool: Pool, rival: Pool, margin: int, wild_die: WildDie, *dice: int) -> Fraction:
    """That the pool's total is at least `margin` above the rival's, with each lot of plain `dice` added to that."""
    total = Fraction(0)
    for weight, ways, lowest, wild_dice in _differences(pool.dice, rival.dice, dice, wild_die):
        needed = _within_reach(margin - pool.pips + rival.pips - lowest)
        favourable = sum(count * _wild_dice_reach(needed - at, *wild_dice) for at, count in enumerate(ways) if count)
        total += weight * favourable / sum(ways)
    return total


@lru_cache(maxsize=1024)
def chance_to_beat_both(
    pool: Pool, number: int, rival: Pool, margin: int, wild_die: WildDie, dice: int = 0, rivals_dice: int = 0
) -> Fraction:
    """That the pool's total reaches the number, and is also `margin` above the rival's. Each has plain dice added."""
    ways, total = _ways(abs(dice)), chance_to_beat(pool, rival, margin, wild_die, rivals_dice)
    lowest = min(rival.pips, 0) + 6 * min(rivals_dice, 0)
    for rolled, count in enumerate(ways):
        least = number + (rolled if dice > 0 else -rolled)
        for low in range(lowest, least - margin) if count else ():  # totals of the rival's that don't matter
            reaches, tops = (chance_to_beat(rival, Pool(), each, wild_die, -rivals_dice) for each in (low, low + 1))
            too_low = chance(pool, low + margin, wild_die) - chance(pool, least, wild_die)
            total -= (reaches - tops) * too_low * count / sum(ways)
    return total


def against_levels(pool: Pool, pick: Pick, wild_die: WildDie, harder: int = 0) -> dict[Level, Fraction]:
    return {level: chance(pool, level.number(pick, harder), wild_die) for level in Level}


def percent(probability: Fraction) -> str:
    """Rounded, but never to a certainty that isn't one."""
    whole = round(probability * 100)
    if whole == 100 and probability < 1:
        return ">99%"
    return "<1%" if whole == 0 and probability > 0 else f"{whole}%"


def _within_reach(needed: int) -> int:
    """A larger number has the same odds to a thousand places, and could take hours."""
    return max(-10 * MOST_PIPS, min(needed, 10 * MOST_PIPS))


@lru_cache(maxsize=256)
def _ways(count: int, sides: int = 6) -> tuple[int, ...]:
    """By total: in how many ways `count` dice make it, with no face above `sides`."""
    if count > 5 * MOST_DICE:  # only an edited file has so many
        raise Refusal("That is too many dice to work out.", code=Code.BAD_POOL)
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


@lru_cache(maxsize=256)
def _differences(
    ours: int, theirs: int, plain: tuple[int, ...], wild_die: WildDie
) -> list[tuple[Fraction, list[int], int, tuple[bool, bool]]]:
    """Each case's weight, the ways of each difference of plain dice from the lowest up, and who adds a wild die."""
    cases = []
    for (weight, added, wild), (their_weight, taken, their_wild) in product(
        *(_cases(n, wild_die) for n in (ours, theirs))
    ):
        for lot in plain:
            added, taken = (added, _sums(taken, _ways(lot))) if lot > 0 else (_sums(added, _ways(-lot)), taken)
        cases.append((weight * their_weight, _sums(added, taken[::-1]), 1 - len(taken), (wild, their_wild)))
    return cases


def _cases(dice: int, wild_die: WildDie) -> list[tuple[Fraction, Sequence[int], bool]]:
    """Where a wild 1 removes dice, one case takes out the throws that count it, and another puts them in anew."""
    if wild_die is WildDie.NONE or dice < 1:
        return [(Fraction(1), _ways(max(dice, 0)), False)]
    others, sixth = _ways(dice - 1), Fraction(1, 6)
    removing = [(-sixth, (0, *others), False), (sixth, _ways_without_highest(dice - 1), False)]
    return [(Fraction(1), others, True), *(removing if wild_die is WildDie.REMOVE else ())]


def _sums(first: Sequence[int], second: Sequence[int]) -> list[int]:
    ways = [0] * (len(first) + len(second) - 1)
    for (one, count), (other, times) in product(enumerate(first), enumerate(second)):
        ways[one + other] += count * times
    return ways


@lru_cache(maxsize=8192)
def _wild_dice_reach(needed: int, ours: bool, theirs: bool) -> Fraction:
    """That our wild die less theirs is at least this.

    A wild die is some sixes and then 1 to 5. Ours has at least n ≥ 0 more sixes with a chance of 6^(1 − n) / 7.
    """
    if not theirs:
        return _with_wild_die((1,), needed) if ours else Fraction(needed <= 0)
    if not ours:
        return 1 - _with_wild_die((1,), 1 - needed)
    total = Fraction(0)
    for lead in range(-4, 5):
        sixes = -((lead - needed) // 6)
        more = Fraction(6, 7 * 6**sixes) if sixes >= 0 else 1 - Fraction(1, 7 * 6**-sixes)
        total += more * (5 - abs(lead)) / 25
    return total
