from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from d6.dice import DiceCodeError
from d6.odds import chance, chance_to_beat, percent
from d6.pools import Pool, parse_modifier, parse_pool
from d6.rolls import WildDie, throw
from tests.d6.loaded_dice import Loaded

FACES = range(1, 7)


def test_the_printed_wild_six_is_added_and_thrown_again():
    assert throw(Pool(5), Loaded(2, 4, 5, 2, 6, 6, 3)).total == 28


@pytest.mark.parametrize(("wild_die", "total"), [(WildDie.REMOVE, 12), (WildDie.COUNT, 18)])
def test_the_printed_wild_one_is_flagged_and_perhaps_removed_with_the_highest_die(wild_die, total):
    thrown = throw(Pool(6), Loaded(3, 4, 2, 5, 3, 1), wild_die)
    assert (thrown.total, thrown.is_mishap) == (total, True)


def test_of_one_die_a_removed_wild_one_leaves_the_pips():
    assert throw(Pool(1, 2), Loaded(1), WildDie.REMOVE).total == 2


def test_a_one_after_a_six_is_only_a_one():
    thrown = throw(Pool(2), Loaded(5, 6, 1), WildDie.REMOVE)
    assert (thrown.total, thrown.is_mishap) == (12, False)


def test_with_no_wild_die_a_six_is_a_six():
    assert throw(Pool(2), Loaded(6, 6, 6), WildDie.NONE).total == 12


def brute_force(pool, wild_die, below):
    """The chance of each total under `below`, by throwing every sequence of faces that could make one."""
    if wild_die is WildDie.NONE:
        wilds = [(face,) for face in FACES]
    else:
        wilds = [(*[6] * sixes, last) for sixes in range(below // 6 + 1) for last in range(1, 6)]
    totals = Counter()
    for plain, wild in product(product(FACES, repeat=pool.dice - 1), wilds):
        totals[throw(pool, Loaded(*plain, *wild), wild_die).total] += Fraction(1, 6 ** (len(plain) + len(wild)))
    return totals


@pytest.mark.parametrize("wild_die", WildDie)
@pytest.mark.parametrize("pool", [Pool(1), Pool(1, 2), Pool(2, -1), Pool(3, 4), Pool(4, 1)], ids=str)
def test_odds_match_brute_force_exactly(pool, wild_die):
    totals = brute_force(pool, wild_die, below=42)
    for difficulty in range(41):
        misses = sum(share for total, share in totals.items() if total < difficulty)
        assert chance(pool, difficulty, wild_die) == 1 - misses


def test_exploding_dice_are_not_cut_off():
    assert chance(Pool(1), 1000) == Fraction(3, 6**167)


@pytest.mark.parametrize("wild_die", WildDie)
def test_a_large_pool_agrees_with_its_own_throws(wild_die):
    dice, pool = Random(5), Pool(30, 2)
    made = sum(throw(pool, dice, wild_die).total >= 108 for _ in range(2000))
    assert made / 2000 == pytest.approx(chance(pool, 108, wild_die), abs=0.03)


def test_rounding_never_claims_a_certainty():
    shares = (0, Fraction(1, 1000), Fraction(1, 3), Fraction(999, 1000), 1)
    assert [percent(Fraction(share)) for share in shares] == ["0%", "<1%", "33%", ">99%", "100%"]


def test_a_pools_pips_do_not_carry():
    assert str(parse_pool("3D+2") * 2) == str(parse_pool("4d+2") + parse_pool("2d6 + 2")) == "6D+4"


@pytest.mark.parametrize(("typed", "read"), [("-1d", "−1D"), ("−2", "−2"), ("2", "+2"), ("+1D-1", "+1D−1")])
def test_a_modifier_may_go_either_way(typed, read):
    assert parse_modifier(typed).signed == read


@pytest.mark.parametrize("typed", ["101D", "100D+1", "999999999D", "0D", "+2", "-3D", "", "D", "3D+", "1 2D", "3D1"])
def test_what_cannot_be_rolled_is_not_a_pool(typed):
    with pytest.raises(DiceCodeError):
        parse_pool(typed)


def test_the_odds_against_a_huge_number_come_at_once():
    assert percent(chance(Pool(3), 10**9)) == "<1%"
    assert percent(chance_to_beat(Pool(3, 10**9), Pool(3), 0, WildDie.COUNT)) == ">99%"
