"""Putting an adventure right: calling it off, its title, and the days that it took."""

import pytest
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, transaction
from django.urls import reverse

from campaigns.refusal import Refusal
from characters.history.almanac import Almanac
from characters.history.timeline import Timeline
from characters.models import Entry
from d6.wounds import Wound
from play.models import State
from tests.cast import cp, days, fresh, pip, rating


def start(table, title=""):
    return table.calendar.start_adventure(by=table.gm, title=title)


def correct(table, adventure, **values):
    table.calendar.correct_adventure(adventure, by=table.gm, **{"title": adventure.title} | values)


def chronicle(table):
    return [event.text for event in table.campaign.events.order_by("id")]


def test_calling_off_gives_back_the_days_the_ticks_and_the_number(table, ana, master):
    table.adventure(downtime=9)
    ana.tick_used("dodge", by=table.player)
    declined, waiting = (table.ask(ana, pip(name), master) for name in ("sense", "control"))
    mistake = start(table, "Too Soon")
    declined.decline(by=table.gm, reason="No")
    ana.tick_used("hide", by=table.player)
    assert table.calendar.lapsed_days(mistake) == {ana: 6}
    table.calendar.call_off(mistake, by=table.gm)
    assert (days(ana), fresh(ana).used_skills, fresh(waiting).held_days) == (9, ["dodge", "hide"], 0)
    assert "Adventure 2: Too Soon was called off. Ana gets 6 days back." in table.news(table.player)
    assert (start(table).number, table.campaign.interval()) == (2, 1)
    assert [span.adventure.number for span in Almanac(table.campaign).adventures] == [1, 2]


def test_what_was_done_meanwhile_stands_and_is_filed_under_the_adventure_before(table, ana, master):
    table.adventure(downtime=3)
    first, mistake = table.campaign.latest_adventure(), start(table)
    award = table.award({ana: 4}).entries.get()
    table.approved(ana, pip("control"), master)
    table.calendar.call_off(mistake, by=table.gm)
    assert (cp(ana), rating(ana, "control"), fresh(award).adventure) == (21, "3D+2", first)
    with pytest.raises(DatabaseError, match="pgtrigger"), transaction.atomic():
        Entry.objects.update(adventure=None)


def test_days_that_lapsed_twice_come_back_once_and_older_ones_stay_lost(table, ana):
    table.downtime(7)
    old = table.downtime(2).entries.get()
    table.adventure(downtime=10)
    recent = table.downtime(5).entries.get()
    mistake = start(table)
    for grant in (recent, old):
        grant.undo(by=table.gm)
    table.calendar.call_off(mistake, by=table.gm)
    assert days(ana) == 10


def test_only_a_gm_calls_off_only_once_and_only_while_it_runs(table):
    mistake = start(table)
    with pytest.raises(PermissionDenied):
        table.calendar.call_off(mistake, by=table.player)
    with pytest.raises(Refusal, match="still running"):
        correct(table, mistake, took=3)
    table.calendar.call_off(mistake, by=table.gm)
    table.adventure()
    with pytest.raises(Refusal, match="has been called off"):
        table.calendar.call_off(mistake, by=table.gm)
    with pytest.raises(Refusal, match="has ended"):
        table.calendar.call_off(table.campaign.latest_adventure(), by=table.gm)


def test_a_new_title_replaces_the_old_throughout_the_chronicle(table):
    adventure = start(table, "Oren Is the Traitor")
    table.calendar.end_adventure(by=table.gm, took=2)
    correct(table, adventure, title="Cold Cargo", took=2)
    assert chronicle(table) == ["Adventure 1: Cold Cargo began.", "Adventure 1: Cold Cargo ended after 2 days."]


def test_corrected_days_move_the_calendar_and_all_later_history_and_train_nobody(table, ana):
    table.adventure(took=60, downtime=10)
    first = table.campaign.latest_adventure()
    undone = table.downtime(100).entries.get()
    table.award({ana: 1})
    correct(table, first, took=6)
    undone.undo(by=table.gm)
    table.adventure(took=3, awards={ana: 2})
    correct(table, first, took=8)
    assert chronicle(table)[-1] == "Adventure 1 took 8 days, not 6. The calendar goes on 2 days."
    almanac = Almanac(fresh(table.campaign))
    assert [(span.first_day, span.last_day) for span in almanac.adventures] == [(1, 9), (19, 22)]
    assert [(moment.day, moment.earned) for moment in Timeline(ana, almanac).moments][-3:] == [
        (19, 21),
        (19, 21),
        (22, 23),
    ]
    assert (table.campaign.day, first.took()) == (22, 8)


def test_corrected_days_leave_rest_with_as_long_to_go(table, ana):
    table.adventure(took=60)
    State(character=ana, raw_condition={"wound": Wound.WOUNDED, "resting_since": 61}).save()
    correct(table, table.campaign.latest_adventure(), took=6)
    assert State.objects.get().condition.resting_since == 7


def test_the_pages_lead_there_and_say_what_comes_back(table, ana, signed_in):
    table.downtime(4)
    gm, campaign, mistake = signed_in(table.gm), table.campaign, start(table, "Typo")
    address = reverse("correct_adventure", args=[campaign.pk, mistake.pk])
    assert address in gm.get(reverse("end_adventure", args=[campaign.pk])).text
    assert address in gm.get(reverse("chronicle", args=[campaign.pk])).text
    assert address not in signed_in(table.player).get(reverse("chronicle", args=[campaign.pk])).text
    assert "Ana gets 4 days back." in gm.get(address).text
    gm.post(address, {"title": "Fixed"})
    assert "Adventure 1: Fixed is called off." in gm.post(f"{address}call-off/", follow=True).text

    table.adventure(took=9)
    address = reverse("correct_adventure", args=[campaign.pk, campaign.latest_adventure().pk])
    assert "This can&#39;t be negative." in gm.post(address, {"took": -1}).text
    answer = gm.post(address, {"took": 2, "summary": "They got away."}, follow=True).text
    assert ("It is day 7." in answer, answer.count("They got away.")) == (True, 1)
    assert (">Day 7<" in answer, ">Day 14<" in answer, days(ana)) == (True, False, 0)
