import pytest

from d6.dice import parse_rating
from d6.pools import Pool
from d6.ships import Damage, Wear


def after(*margins, shields="0D"):
    wear = Wear()
    for margin in margins:
        wear = wear.after_hit(margin, parse_rating(shields))
    return wear


@pytest.mark.parametrize(
    ("margins", "label"),
    [
        *[([margin], "undamaged") for margin in (-1, 0, 3)],
        *[(margins, "lightly damaged") for margins in ([4], [8], [4, 4, 8])],
        *[(margins, "heavily damaged") for margins in ([9], [12], [4, 9], [9, 3])],
        *[(margins, "severely damaged") for margins in ([13], [15], [9, 4], [9, 9], [9, 13])],
        *[(margins, "destroyed") for margins in ([16], [13, 4], [9, 16], [16, 4])],
    ],
)
def test_hits_add_up(margins, label):
    assert after(*margins).damage.label == label


def test_a_glancing_hit_blows_shields_until_there_are_none_and_then_ionizes_the_controls():
    assert after(-1, shields="1D") == Wear()
    assert after(0, 3, 1, shields="1D+2") == Wear(Damage.UNDAMAGED, shields_blown=2, controls_ionized=1)


def test_ionized_controls_cost_every_system_a_die_and_none_goes_below_nothing():
    wear, rating = Wear(maneuverability_lost=1, shields_blown=2, controls_ionized=1), parse_rating("2D+1")
    left = [system(rating).amount for system in (wear.maneuverability, wear.shields, wear.fire_control, wear.weapon)]
    assert left == [Pool(0, 1), Pool(), Pool(1, 1), Pool(1, 1)]
