"""What counts days at the table, when the GM puts the calendar right."""

import pytest

from characters.history.almanac import Almanac
from characters.models import Currency, Entry
from characters.undo import undoing
from d6.healing import Remedy
from d6.wounds import Harm
from play.atonement import next_atonement
from play.models import Question
from play.moves import dark_side, rounds, wounds
from tests.cast import days, fresh, pip
from tests.d6.loaded_dice import Loaded
from tests.play.playing import condition, points


def days_to_go(character):
    return next_atonement(character) - fresh(character.campaign).day


def relapse(table, character):
    return Entry.objects.adjust(character, {Currency.DSP: 1}, by=table.gm, reason="Anger")


def recount(table, took):
    table.calendar.correct_adventure(table.campaign.latest_adventure(), by=table.gm, title="", took=took)


@pytest.mark.parametrize("took", [6, 200])
@pytest.mark.parametrize(("downtime", "left"), [(10, 2), (50, 1)])
def test_a_corrected_adventure_neither_hastens_nor_delays_an_atonement_begun_since(table, took, downtime, left):
    table.adventure(took=60)
    ana = table.character(dsp=2)
    dark_side.atone(ana, by=table.player)
    table.downtime(downtime)
    recount(table, took)
    assert days_to_go(ana) == 30
    table.downtime(29)
    assert points(ana)[2] == left


@pytest.mark.parametrize(("took", "left", "to_go"), [(30, 2, 10), (45, 1, 35)])
def test_an_adventure_of_no_days_is_corrected_for_the_atonement_begun_before_it_and_not_after(table, took, left, to_go):
    before, after = table.character("Before", dsp=2), table.character("After", dsp=2)
    dark_side.atone(before, by=table.player)
    table.adventure()
    dark_side.atone(after, by=table.player)
    recount(table, took)
    assert [(points(each)[2], days_to_go(each)) for each in (before, after)] == [(left, to_go), (2, 40)]


def test_a_point_that_went_too_soon_still_counts_and_can_be_undone_without_its_downtime(table):
    ana = table.character(dsp=2)
    dark_side.atone(ana, by=table.player)
    table.adventure(took=39, downtime=1)
    recount(table, 0)
    assert (points(ana)[2], days_to_go(ana)) == (1, 79)
    undoing.undo(ana.entries.get(kind="atonement"), by=table.gm)
    assert (points(ana)[2], days_to_go(ana), days(ana)) == (2, 39, 1)


def test_stopping_is_taken_back_with_the_days_done_and_a_beginning_is_undone_with_its_points(table):
    ana = table.character(dsp=2)
    began = dark_side.atone(ana, by=table.player)
    table.downtime(50)
    stopped = dark_side.atone(ana, by=table.player, atoning=False)
    assert next_atonement(ana) is None
    rounds.take_back(ana, stopped.pk, by=table.player)
    assert days_to_go(ana) == 30
    undoing.undo(began.entry, by=table.gm)
    assert (points(ana)[2], next_atonement(ana)) == (2, None)


def test_a_relapse_moves_with_the_calendar(table):
    ana = table.character(dsp=1)
    dark_side.atone(ana, by=table.player)
    table.adventure(took=30)
    relapse(table, ana)
    recount(table, 3)
    assert days_to_go(ana) == 40


def test_what_began_after_a_mistaken_downtime_goes_back_with_it(table):
    early, late = table.character("Early", dsp=9), table.character("Late", dsp=1)

    def begin_to_count(character):
        dark_side.atone(character, by=table.player)
        wounds.mark_harm(character, Harm.MORTALLY_WOUNDED, by=table.player)
        wounds.be_treated(character, Remedy.BACTA, 9, by=table.player, dice=Loaded(5))

    table.downtime(10)
    begin_to_count(early)
    mistake = table.downtime(3)
    begin_to_count(late)
    undoing.undo(mistake.entries.first(), by=table.gm)
    for character in (early, late):
        now = condition(character)
        assert (days_to_go(character), now.resting_since, now.in_bacta_until) == (40, 11, 16)


@pytest.mark.parametrize(
    ("dsp", "since", "left", "to_go"), [(1, 5, 1, 35), (3, 5, 3, 35), (3, 40, 2, 40), (3, 50, 2, 30)]
)
def test_undoing_an_earlier_downtime_brings_back_the_points_that_needed_its_days(table, dsp, since, left, to_go):
    ana, master = table.character(dsp=dsp), table.teacher(table.character("Bo"), dsp=dsp)
    for character in (ana, master):
        dark_side.atone(character, by=table.gm)
    mistake = table.downtime(35)
    table.downtime(since)
    undoing.undo(mistake.entries.first(), by=table.gm)
    assert [(points(each)[2], days_to_go(each)) for each in (ana, master)] == [(left, to_go)] * 2


@pytest.mark.parametrize("then", ["stops", "relapses"])
def test_a_point_that_needed_an_undone_downtime_comes_back_though_its_count_has_ended(table, then):
    ana = table.character(dsp=2)
    dark_side.atone(ana, by=table.player)
    mistake = table.downtime(35)
    table.downtime(5)
    dark_side.atone(ana, by=table.player, atoning=False) if then == "stops" else relapse(table, ana)
    table.downtime(39)
    held = points(ana)[2]
    undoing.undo(mistake.entries.first(), by=table.gm)
    assert points(ana)[2] == held + 1


def test_a_point_that_went_in_an_undone_downtime_stays_gone_while_other_days_cover_it(table):
    ana = table.character(dsp=3)
    dark_side.atone(ana, by=table.player)
    first, second = table.downtime(45), table.downtime(50)
    undoing.undo(first.entries.first(), by=table.gm)
    assert (points(ana)[2], days_to_go(ana)) == (2, 30)
    assert first.pk not in undoing.handles_for_undoing([first])
    undoing.undo(second.entries.first(), by=table.gm)
    assert (points(ana)[2], days_to_go(ana)) == (3, 40)


def test_a_teachers_atonement_is_counted_without_the_point_that_goes_with_the_downtime(table):
    ana = table.character(dsp=1, control="2D", cp=5)
    master = table.teacher(ana)
    table.approved(ana, pip("control", "Control Pain"), master)
    relapse(table, master)
    dark_side.atone(master, by=table.gm)
    mistake = table.downtime(50)
    Question.objects.open().get().roll_to_fall(by=table.gm, face=6)
    undoing.undo(mistake.entries.first(), by=table.gm)
    assert (points(master)[2], days_to_go(master)) == (1, 40)


def test_a_point_that_waited_for_the_roll_to_fall_goes_on_holding_on(table):
    ana = table.character(dsp=1)
    dark_side.atone(ana, by=table.player)
    relapse(table, ana)
    table.downtime(45)
    Question.objects.open().get().roll_to_fall(by=table.player, face=6)
    assert (points(ana)[2], days_to_go(ana)) == (1, 35)


def test_a_point_that_an_undo_made_due_goes_before_the_next_adventure_can_bring_another(table):
    ana = table.character(dsp=2)
    dark_side.atone(ana, by=table.player)
    table.downtime(30)
    mistake = relapse(table, ana)
    table.downtime(15)
    undoing.undo(mistake, by=table.gm)
    table.calendar.start_adventure(by=table.gm)
    assert (points(ana)[2], days_to_go(ana)) == (1, 35)


def test_undoing_a_downtime_leaves_an_atonement_begun_since(table):
    ana = table.character(dsp=2)
    mistake = table.downtime(35)
    dark_side.atone(ana, by=table.player)
    table.downtime(40)
    undoing.undo(mistake.entries.first(), by=table.gm)
    assert (points(ana)[2], days_to_go(ana)) == (1, 40)


def test_the_almanac_follows_downtime_that_is_undone_in_any_order(table):
    ana = table.character()
    mistakes = [table.downtime(days).entries.get() for days in (2, 45)]
    table.adventure(took=3)
    for mistake in mistakes:
        undoing.undo(mistake, by=table.gm)
        table.award({ana: 1})
    almanac, events = Almanac(table.campaign), table.campaign.events.order_by("id")
    assert [almanac.day(event.day, event.created_at) for event in events] == [1, 1, 1, 4, 4, 4, 4, 4]
