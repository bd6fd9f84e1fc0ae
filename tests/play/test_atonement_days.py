"""A point goes on the day that it falls due, however far the calendar leaps."""

import re
from itertools import accumulate

import pytest
from django.urls import reverse

from characters.history.almanac import Almanac
from characters.history.timeline import Timeline
from characters.models import Currency, Entry
from characters.undo import undoing
from d6.dark_side import Deed
from play.atonement import next_atonement
from play.moves import dark_side, rolling
from tests.cast import pip
from tests.play.playing import points


def atoning(table, name="Ana", **sheet):
    character = table.character(name, **{"dsp": 3} | sheet)
    dark_side.atone(character, by=table.player)
    return character


def days_atoned_on(character):
    return [entry.day for entry in character.entries.standing().filter(kind="atonement")]


def chronicled(table, signed_in):
    page = signed_in(table.player).get(reverse("chronicle", args=[table.campaign.pk])).text
    return [int(day) for day in re.findall(r"Day (\d+)</span>\s*<div>\s*<p>\w+ atoned", page)]


@pytest.mark.parametrize(("took", "downtime"), [(0, 99), (99, 0), (50, 49)])
def test_each_point_is_dated_the_day_that_it_fell_due(table, signed_in, took, downtime):
    ana = atoning(table, fp=1)
    spent = rolling.spend_force_point(ana, by=table.player).entry
    table.adventure(took=took, downtime=downtime, awards={ana: 5}, deeds={spent: Deed.HEROIC})
    assert days_atoned_on(ana) == [41, 81]
    assert chronicled(table, signed_in) == [81, 41]


def test_an_evil_deed_of_the_adventure_starts_the_count_again(table):
    ana = atoning(table, fp=1)
    table.adventure(took=50, deeds={rolling.spend_force_point(ana, by=table.player).entry: Deed.EVIL})
    assert days_atoned_on(ana) == []
    assert next_atonement(ana) == 91


@pytest.mark.parametrize(("first", "corrected", "day"), [(60, 50, 41), (60, 70, 41), (60, 20, 21), (0, 60, 41)])
def test_a_point_within_an_adventure_keeps_its_day_when_the_adventure_is_corrected(
    table, signed_in, first, corrected, day
):
    ana = atoning(table)
    table.adventure(took=first, awards={ana: 5})
    table.calendar.correct_adventure(table.campaign.latest_adventure(), by=table.gm, title="", took=corrected)
    history = [moment.day for moment in Timeline(ana, Almanac(table.campaign)).moments]
    assert chronicled(table, signed_in) == [day]
    assert history == sorted(history)


@pytest.mark.parametrize("last_point", ["atoned for", "adjusted away", "undone"])
def test_atonement_ends_with_the_last_point_and_can_be_begun_again(table, last_point):
    ana = table.character()
    gained = Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Fear.")
    dark_side.atone(ana, by=table.player)
    if last_point == "atoned for":
        table.downtime(40)
    elif last_point == "undone":
        undoing.undo(gained, by=table.gm)
    else:
        Entry.objects.adjust(ana, {Currency.DSP: -1}, by=table.gm, reason="Forgiven.")
    assert next_atonement(ana) is None
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger.")
    table.downtime(100)
    assert points(ana)[2] == 1
    dark_side.atone(ana, by=table.player)
    table.downtime(40)
    assert points(ana)[2] == 0


def test_undoing_the_last_atonement_lets_it_go_on(table):
    ana = atoning(table, dsp=1)
    undoing.undo(table.downtime(40).entries.first(), by=table.gm)
    assert next_atonement(ana) == 41


def test_training_and_atonement_of_one_downtime_keep_their_own_days_in_order(table, signed_in):
    ana = atoning(table, control="5D", cp=100)
    table.downtime(9)
    atoning(table, "Bo")
    lengths = [table.approved(ana, pip("control")).days for _ in range(3)]
    table.downtime(90)
    days = [entry.day for entry in ana.entries.all()]
    assert [entry.day for entry in ana.entries.filter(kind="gain")] == [1 + done for done in accumulate(lengths)]
    assert days_atoned_on(ana) == [41, 81]
    assert days == sorted(days)
    assert chronicled(table, signed_in) == [90, 81, 50, 41]
