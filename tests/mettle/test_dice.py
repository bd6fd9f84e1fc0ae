from fractions import Fraction
from itertools import product

import pytest

from mettle.dice import Side, chance_to_win, contest
from tests.d6.loaded_dice import Loaded
from tests.mettle.cast import SUBTERFUGE, TRAPS, sheet

FACES = range(1, 7)


def side(score):
    return Side("Someone", "Strength", score, 3)


@pytest.mark.parametrize(("test", "times"), [("trait", 3), ("talent", 4), ("skill", 3), ("unskilled", 4)])
def test_the_calculator_agrees_with_rolling_every_face(client, test, times):
    for target in (*range(26), 100):
        passing = sum(Side("", "", target, times).thrown(Loaded(die)).passes for die in FACES)
        assert passing == 1 + sum(die * times <= target for die in (2, 3, 4, 5))
        answer = client.get("/api/v1/mettle/odds", {"test": test, "target": target}).json()
        assert answer == {"probability": passing / 6, "fraction": str(Fraction(passing, 6))}


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("test=spell&target=9", "test"),
        ("target=9", "test"),
        ("test=trait", "target"),
        *((f"test=trait&target={target}", "target") for target in (-1, 101, 2.5, "nine")),
    ],
)
def test_a_malformed_request_names_its_field(client, query, field):
    response = client.get(f"/api/v1/mettle/odds?{query}")
    assert (response.status_code, response.json()["detail"][0]["loc"][-1]) == (422, field)


def test_each_kind_of_test_has_its_multiplier_and_one_bonus():
    bill = sheet(ranks={SUBTERFUGE: 3, TRAPS: 1})
    sides = [Side.of(bill, "Dexterity", ability) for ability in (None, SUBTERFUGE, TRAPS)]
    sides.append(Side.of(bill, "Dexterity", unskilled=True))
    assert [(each.multiplier, each.score) for each in sides] == [(3, 11), (4, 14), (3, 12), (4, 11)]


def test_the_odds_of_a_contest_agree_with_playing_out_every_throw():
    for lead in range(-12, 13):
        won = lost = 0
        for ours, theirs in product(FACES, FACES):
            first, second = contest(side(20 + lead), side(20), Loaded(ours, theirs, 1, 2))
            if len(first.dice) == 1:
                margin = lead + 2 * (first.die - second.die)
                wins = margin > 0 if margin else ours > theirs
                won, lost = won + wins, lost + (not wins)
            else:
                assert (lead, ours) == (0, theirs)
        assert chance_to_win(side(20 + lead), side(20)) == Fraction(won, won + lost)


@pytest.mark.parametrize(("lead", "chance"), [(0, "1/2"), (1, "7/12"), (2, "7/12"), (10, "35/36"), (11, "1")])
def test_some_contests_worked_out_on_paper(lead, chance):
    assert chance_to_win(side(8 + lead), side(8)) == Fraction(chance)
