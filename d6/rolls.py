"""Throwing dice."""

from random import Random

from d6.dice import DIE


def roll(rating: int, dice: Random) -> int:
    """The total of a rating's dice and pips. The wild die is added and thrown again on every 6."""
    count, total = divmod(rating, DIE)
    if not count:
        return total
    total += sum(dice.randint(1, 6) for _ in range(count - 1))
    while (wild := dice.randint(1, 6)) == 6:
        total += wild
    return total + wild
