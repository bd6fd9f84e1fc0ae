import pytest

from d6.house_rules import HouseRules
from d6.wounds import Harm, Wound, harm_from, healed_naturally

BANDS = {
    Harm.UNHARMED: (-5, 0),
    Harm.STUNNED: (1, 3),
    Harm.WOUNDED: (4, 8),
    Harm.INCAPACITATED: (9, 12),
    Harm.MORTALLY_WOUNDED: (13, 15),
    Harm.KILLED: (16, 60),
}


@pytest.mark.parametrize(("harm", "margins"), BANDS.items())
def test_damage_less_strength_gives_the_harm(harm, margins):
    assert {harm_from(10 + margin, 10, HouseRules()) for margin in margins} == {harm}


def test_a_weapon_on_stun_does_no_more_than_knock_out():
    harms = [harm_from(damage, 10, HouseRules(), on_stun=True) for damage in (10, 13, 14, 40)]
    assert harms == [Harm.UNHARMED, Harm.STUNNED, Harm.KNOCKED_OUT, Harm.KNOCKED_OUT]


@pytest.mark.parametrize(
    ("wound", "after_each_harm"),
    [(0, [1, 3, 4, 5]), (1, [2, 3, 4, 5]), (2, [3, 3, 4, 5]), (3, [4, 4, 4, 5]), (4, [4, 5, 5, 5]), (5, [5, 5, 5, 5])],
)
def test_injuries_add_up(wound, after_each_harm):
    assert [Wound(wound).after(harm) for harm in Harm if harm >= Harm.WOUNDED] == after_each_harm
    assert Wound(wound).after(Harm.KNOCKED_OUT) == wound


@pytest.mark.parametrize(
    ("wound", "worst", "best"), [(Wound.WOUNDED, 4, 7), (Wound.INCAPACITATED, 6, 9), (Wound.MORTALLY_WOUNDED, 6, 9)]
)
def test_natural_healing_moves_one_level(wound, worst, best):
    assert [healed_naturally(wound, total) - wound for total in (worst, worst + 1, best - 1, best)] == [1, 0, 0, -1]
