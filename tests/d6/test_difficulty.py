import pytest

from d6.difficulty import Base, Level, Modifier, Pick, Shift, Unrated, parse_amount


@pytest.mark.parametrize(
    ("pick", "numbers"),
    [
        (Pick.LOW, [1, 6, 11, 16, 21, 31]),
        (Pick.MIDDLE, [3, 8, 13, 18, 25, 31]),
        (Pick.TOP, [5, 10, 15, 20, 30, 31]),
    ],
)
def test_a_level_offers_its_low_end_middle_or_top(pick, numbers):
    assert [level.number(pick) for level in Level] == numbers


def test_each_level_past_heroic_is_ten_more():
    assert [Level.VERY_DIFFICULT.number(harder=levels) for levels in (1, 2, 3)] == [31, 41, 51]


def test_nothing_is_easier_than_very_easy():
    assert Level.EASY.number(harder=-3) == 3


def test_a_span_of_levels_offers_its_first_middle_or_last():
    span = Base(Level.DIFFICULT, Level.HEROIC)
    assert [span.number(pick) for pick in Pick] == [16, 25, 31]


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("Very Easy", Base(Level.VERY_EASY, Level.VERY_EASY)),
        ("Very Difficult to Heroic", Base(Level.VERY_DIFFICULT, Level.HEROIC)),
        ("+0", Modifier(0, 0)),
        ("+5 to +10", Modifier(5, 10)),
        ("+11 to +25 or more", Modifier(11, 25, or_more=True)),
        ("−1 level", Shift(-1)),
        ("+2 levels", Shift(2)),
        ("no roll", Unrated.NO_ROLL),
        ("GM sets", Unrated.GM_SETS),
    ],
)
def test_an_amount_is_read_as_it_is_written(text, amount):
    assert parse_amount(text) == amount
    assert str(amount) == text


@pytest.mark.parametrize("text", ["", "Hard", "5", "Heroic to Easy", "+10 to +5", "Easy+5"])
def test_anything_else_is_refused_with_examples(text):
    with pytest.raises(ValueError, match="Write it like Easy"):
        parse_amount(text)
