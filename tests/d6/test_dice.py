from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from d6.dice import DiceCodeError, code, parse_rating
from d6.rolls import roll


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("3D", "3D"),
        ("3d+1", "3D+1"),
        (" 3D + 1 ", "3D+1"),
        ("3d6+1", "3D+1"),
        ("3D+0", "3D"),
        ("+2", "0D+2"),
        ("3D+3", "4D"),
        ("３Ｄ＋１", "3D+1"),
        ("100D", "100D"),
    ],
)
def test_a_code_is_read_as_people_type_it(typed, meant):
    assert code(parse_rating(typed)) == meant


@pytest.mark.parametrize(
    "typed", ["3D+x", "", "3", "D", "3D-1", "-3D", "3D1", "3d8", "1 2D", "100D+1", "9" * 5000 + "D"]
)
def test_anything_else_is_refused(typed):
    with pytest.raises(DiceCodeError):
        parse_rating(typed)


@given(st.integers(0, 300))
def test_a_printed_code_reads_back(rating):
    assert parse_rating(code(rating)) == rating


class Loaded(Random):
    def __init__(self, *faces):
        super().__init__()
        self.faces = list(faces)

    def randint(self, low, high):
        return self.faces.pop(0)


def test_the_wild_die_is_thrown_again_on_every_six():
    assert roll(parse_rating("5D"), Loaded(2, 4, 5, 2, 6, 6, 3)) == 28
