import pytest

from d6.circumstances import AnswerError, Count, Counts, Extra, OneOf, Opposed, Ruling, When
from d6.difficulty import Modifier, Pick, Shift, parse_amount
from d6.power_results import Lookup
from d6.power_rolls import GM_NUMBER, Roll, check, questions_of

MODERATE = parse_amount("Moderate")


def table(ask, when=None, **rows):
    return OneOf(ask=ask, when=when, rows=tuple((label, parse_amount(text)) for label, text in rows.items()))


def roll(*circumstances, base=MODERATE, opposed=None):
    return Roll(skill="sense", base=base, circumstances=circumstances, opposed=opposed)


def resisted(counts, only_if="they resist"):
    return Opposed(ask="Theirs", rolls=("control",), counts=counts, only_if=only_if)


SIZE = table("Size", small="Easy", tiny="no roll", vast="GM sets")
DISTANCE = table("Distance", near="+0", far="+5 to +15")


def test_a_difficulty_shows_its_working():
    difficulty = roll(SIZE, DISTANCE, base=None).difficulty({"Size": "small", "Distance": "far"}, harder=1)
    assert difficulty.number == 13 + 10
    assert difficulty.working == (("Size", "Easy"), ("Distance", "+5 to +15"), ("Harder", "+1 level"))


def test_the_pick_applies_to_levels_and_to_spans():
    assert [roll(DISTANCE).difficulty({"Distance": "far"}, pick=pick).number for pick in Pick] == [16, 23, 30]


@pytest.mark.parametrize(
    ("counts", "total", "harder", "number"),
    [
        (Counts.INSTEAD, None, 0, 13),
        (Counts.INSTEAD, 7, 0, 7),
        (Counts.INSTEAD, 7, 1, 12),
        (Counts.IF_HIGHER, 7, 0, 13),
        (Counts.IF_HIGHER, 20, 0, 20),
        (Counts.IF_HIGHER, 20, 1, 25),
        (Counts.ADDED, 7, 0, 20),
        (Counts.ADDED, 7, 1, 25),
    ],
)
def test_an_opposing_total_replaces_beats_or_adds_to_the_level(counts, total, harder, number):
    answers = {} if total is None else {"Theirs": total}
    assert roll(opposed=resisted(counts)).difficulty(answers, harder=harder).number == number


def test_modifiers_are_added_to_an_opposing_total_too():
    contest = roll(DISTANCE, opposed=resisted(Counts.INSTEAD))
    assert contest.difficulty({"Distance": "far", "Theirs": 7}).number == 17


@pytest.mark.parametrize(
    ("round_down", "speed", "number"), [(False, 10, 13), (False, 11, 18), (False, 30, 23), (True, 29, 18)]
)
def test_a_count_charges_for_each_step_past_what_is_free(round_down, speed, number):
    count = Count(ask="Speed", add=Modifier(5, 5), every=10, beyond=10, round_down=round_down)
    assert roll(count).difficulty({"Speed": speed}).number == number


def test_shifts_of_level_cancel_out():
    helped = roll(Extra(ask="Helped", add=Shift(-1)))
    assert helped.difficulty({"Helped": True}).number == 8
    assert helped.difficulty({"Helped": True}, harder=1).number == 13


def test_a_ruling_can_lower_a_difficulty_but_not_below_one():
    weather = roll(Ruling(ask="Weather"))
    assert [weather.difficulty({"Weather": points}).number for points in (4, -4, -40)] == [17, 9, 1]


def test_where_no_roll_is_needed_nothing_makes_it_harder():
    assert roll(SIZE, DISTANCE, base=None).difficulty({"Size": "tiny", "Distance": "far"}, harder=2).number == 0


def test_past_the_table_the_gm_is_asked_for_the_number():
    sized = roll(SIZE, base=None)
    with pytest.raises(AnswerError, match="GM sets"):
        sized.difficulty({"Size": "vast"})
    assert sized.difficulty({"Size": "vast", GM_NUMBER.ask: 45}, harder=1).number == 55


def test_a_question_that_depends_on_another_counts_only_then():
    dependent = roll(DISTANCE, Count(ask="Years", add=Modifier(1, 1), when=When("Distance", "far")))
    assert dependent.difficulty({"Distance": "near", "Years": 4}).number == 13
    assert dependent.difficulty({"Distance": "far", "Years": 4}).number == 27


@pytest.mark.parametrize(
    ("ask", "answer"),
    [("Distance", None), ("Distance", "up"), ("Cuts", -1), ("Cuts", 5), ("Cuts", "2"), ("Aid", "no"), ("Theirs", None)],
)
def test_a_missing_or_impossible_answer_names_its_question(ask, answer):
    asking = roll(
        DISTANCE,
        Count(ask="Cuts", add=Shift(1), most=4),
        Extra(ask="Aid", add=Shift(-1)),
        opposed=resisted(Counts.INSTEAD, only_if=""),
    )
    with pytest.raises(AnswerError) as error:
        asking.difficulty({"Distance": "near", "Theirs": 9, ask: answer})
    assert error.value.ask == ask


def test_a_question_that_rolls_share_is_asked_once():
    assert questions_of([roll(DISTANCE), roll(SIZE, DISTANCE)]) == (DISTANCE, SIZE)


@pytest.mark.parametrize(
    ("rolls", "cause"),
    [
        ([roll(base=None, opposed=resisted(Counts.INSTEAD))], "has no difficulty"),
        ([roll(SIZE)], "more than one level"),
        (
            [roll(DISTANCE, table("Size", When("Distance", "near"), small="Easy"), base=None)],
            "no difficulty for “Distance: far”",
        ),
        ([roll(table("Size", When("Mood", "calm"), small="+1"))], "which no table offers"),
        ([roll(DISTANCE), roll(table("Distance", near="+1"))], "asked twice"),
    ],
)
def test_rolls_that_could_not_be_worked_out_are_refused(rolls, cause):
    with pytest.raises(ValueError, match=cause):
        check(tuple(rolls))


@pytest.mark.parametrize(("column", "reason"), [("Hurt", "one of its columns"), ("Reach", "Write damage like 4D")])
def test_a_tables_damage_must_be_a_column_of_dice(column, reason):
    with pytest.raises(ValueError, match=reason):
        Lookup(ask="Weight", columns=("Reach",), rows=(("Light", ("2 m",)),), damage=column)
