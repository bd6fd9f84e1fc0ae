import re

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.creation.under_way import UnderWay
from characters.history.almanac import Almanac
from characters.history.chart import COLUMNS, HEIGHT, Chart
from characters.history.past_sheet import PastSheet, adventures_of
from characters.history.timeline import Timeline
from characters.models import Currency, Entry, Line, Opening
from characters.rules.rulebook import rulebook
from characters.sheet.secrets import Secrets
from characters.undo import undoing
from play.moves import dark_side, rolling
from tests.cast import fresh, numbers, pip, skill
from tests.play.playing import roll


def timeline(table, character):
    return Timeline(character, Almanac(fresh(table.campaign)))


def points(table, character):
    return [(moment.day, moment.earned, moment.unspent) for moment in timeline(table, character).moments]


def past(table, character, number=None):
    return PastSheet(
        character, table.campaign.adventures.filter(number=number).first(), rulebook(table.campaign), Secrets()
    )


def undo(table, event):
    undoing.undo(event.entries.first(), by=table.gm)


# The chart


def test_the_timeline_follows_force_skills_and_points_until_today(table, ana, master):
    table.adventure(awards={ana: 8}, took=4)
    table.approved(ana, pip("control"), master)
    table.downtime(10)
    table.adventure(took=2)
    assert points(table, ana) == [(1, 20, 20), (5, 28, 25), (8, 28, 25), (15, 28, 25), (17, 28, 25)]
    assert [moment.force["control"] for moment in timeline(table, ana).moments] == [10, 10, 11, 11, 11]


def test_a_refund_is_not_earnings(table, ana):
    table.approved(ana, pip("control")).cancel(by=table.player)
    assert points(table, ana) == [(1, 20, 20)]


def test_points_spent_on_a_roll_or_lost_to_a_redemption_were_earned_all_the_same(table):
    ana = table.character(cp=10, fallen=True)
    rolling.buy_a_die(ana, roll(ana, "dodge", 3, 3, 3).pk, by=table.player)
    assert points(table, ana) == [(1, 10, 9)]
    dark_side.redeem(ana, by=table.gm, reason="She turned back")
    assert points(table, ana) == [(1, 10, 0)]


def test_what_was_undone_leaves_no_spike(table, ana):
    table.downtime(5)
    slip = table.award({ana: 300})
    table.downtime(5)
    undo(table, slip)
    assert points(table, ana) == [(1, 20, 20), (6, 20, 20), (11, 20, 20)]


def test_undone_downtime_takes_its_days_out_of_all_that_came_after(table, ana):
    table.downtime(2)
    slip = table.downtime(100)
    table.adventure(awards={ana: 5}, took=3, downtime=10)
    undo(table, slip)
    table.adventure(awards={ana: 1}, took=1)
    assert sorted(set(points(table, ana))) == [(1, 20, 20), (6, 25, 25), (16, 25, 25), (17, 26, 26)]
    assert [(span.first_day, span.last_day) for span in Almanac(table.campaign).adventures] == [(3, 6), (16, 17)]


def test_points_never_show_below_zero_when_a_later_award_covers_an_undone_one(table):
    bo = table.character(control="3D")
    first = table.award({bo: 6})
    table.approved(bo, pip("control"))
    table.adventure(awards={bo: 6}, took=1)
    undo(table, first)
    assert points(table, bo) == [(1, 0, 0), (2, 6, 0)]
    assert past(table, bo, 1).balances[Currency.CP] == 0


def test_one_entry_and_no_force_make_one_plot_of_level_lines(table):
    (plot,) = Chart(timeline(table, table.character(sensitive=False))).plots
    assert plot.title == "Character Points"
    assert all(re.fullmatch(r"M0 [\d.]+H100", line.path) for line in plot.lines)


def test_a_holocron_has_no_plot_of_points(table):
    assert [plot.title for plot in Chart(timeline(table, table.teacher(kind="holocron"))).plots] == ["Force skills"]


def test_adventures_spread_out_even_if_the_calendar_never_moves(table, ana):
    for _ in range(4):
        table.adventure(awards={ana: 5})
    chart = Chart(timeline(table, ana))
    assert [band.left for band in chart.bands.values()] == [0, 25, 50, 75]
    assert chart.plots[1].lines[0].path.count("V") == 4


def test_a_latecomers_history_starts_when_they_joined(table):
    table.adventure(took=5, downtime=5)
    table.calendar.start_adventure(by=table.gm)
    bo = table.character(cp=5)
    table.calendar.end_adventure(by=table.gm, awards={bo: 3}, took=2)
    chart = Chart(timeline(table, bo))
    assert (chart.first.day, list(chart.bands)) == (11, [2])
    assert [adventure.number for adventure in adventures_of(bo)] == [2]
    assert past(table, bo, 2).balances[Currency.CP] == 5


def test_ten_thousand_entries_make_a_small_page_and_no_more_queries(table, ana, master, signed_in):
    client, address = signed_in(table.player), reverse("history", args=[ana.pk])

    def visit():
        with CaptureQueriesContext(connection) as queries:
            return client.get(address).text, len(queries)

    table.approved(ana, pip("control", "Concentration"), master)
    table.adventure(downtime=3)
    _, few = visit()
    table.approved(ana, pip("sense"), table.teacher(ana, name="Another"))
    table.adventure(downtime=1825)
    with transaction.atomic():  # written past the ledger's own checks, so it is taken back
        entries = Entry.objects.bulk_create(
            Entry(character=ana, sequence=100 + n, kind="adjustment", actor=table.gm, day=4 + n * 1825 // 10_000)
            for n in range(10_000)
        )
        Line.objects.bulk_create(Line(entry=entry, currency="cp", amount=1, balance=0) for entry in entries)
        html, many = visit()
        lines = [line for plot in Chart(timeline(table, ana)).plots for line in plot.lines]
        transaction.set_rollback(True)
    assert (many, "10,020" in html, len(html) < 40_000) == (few, True, True)
    assert all(line.path.count("V") <= COLUMNS + 1 and -5 < line.end < HEIGHT + 5 for line in lines)


# The sheet as it stood


def test_the_sheet_is_replayed_to_the_start_of_an_adventure(table, ana, master):
    table.adventure(awards={ana: 5}, downtime=10)
    table.approved(ana, pip("control", "Concentration"), master)
    table.adventure(awards={ana: 4}, downtime=10)
    table.approved(ana, skill("blaster"))
    first, second = past(table, ana, 1), past(table, ana, 2)
    assert (first.sheet.force("control"), first.sheet.powers, first.balances[Currency.CP]) == (10, [], 20)
    assert (second.sheet.force("control"), second.sheet.powers) == (11, ["Concentration"])
    assert list(map(str, first.changes_since)) == ["control 3D+1 → 3D+2", "+ Concentration", "blaster 3D → 3D+1"]
    assert second.balances_since == [(Currency.CP, 22, 23), (Currency.DAYS, 0, 4)]


def test_a_past_sheet_leaves_out_what_was_undone_later(table, ana, master):
    table.downtime(3)
    training = table.approved(ana, pip("control"), master)
    table.adventure()
    undoing.undo(training.entries.get(kind=Entry.Kind.GAIN), by=table.gm)
    assert past(table, ana, 1).sheet == ana.sheet()


def test_the_opening_sheet_has_its_points_as_entered_despite_training_under_way(table):
    entered, under_way = numbers(control="3D", cp=4), UnderWay(pip("control"), days_done=2)
    bo = Opening.objects.enter(table.campaign, entered, {"name": "Bo"}, by=table.gm, under_way=under_way)
    table.award({bo: 9})
    assert past(table, bo).balances_since == [(Currency.CP, 4, 13)]


def test_the_cached_menu_of_adventures_marks_each_choice_and_follows_a_new_title(table, ana, signed_in):
    table.adventure()
    table.adventure()
    client, url = signed_in(table.player), reverse("past_sheet", args=[ana.pk])

    def chosen(number):
        return re.findall(r'<option value="\d+" selected>(.*?)<', client.get(url, {"adventure": number}).text)

    assert [chosen(number) for number in ("", 1, 2)] == [[], ["Adventure 1"], ["Adventure 2"]]
    table.calendar.correct_adventure(table.campaign.adventures.get(number=1), by=table.gm, title="R&D")
    assert chosen(1) == ["Adventure 1: R&amp;D"]


@pytest.mark.parametrize("number", ["2", "0", "x", "9" * 30])
def test_an_adventure_that_never_was_has_no_sheet(table, ana, signed_in, number):
    table.adventure()
    assert signed_in(table.player).get(reverse("past_sheet", args=[ana.pk]), {"adventure": number}).status_code == 404


@pytest.mark.parametrize("route", ["history", "past_sheet"])
def test_a_sheet_that_is_not_accepted_has_no_history(table, signed_in, route):
    waiting = table.submitted()
    assert signed_in(table.player).get(reverse(route, args=[waiting.pk])).url == waiting.get_absolute_url()
