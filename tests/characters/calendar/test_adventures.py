"""Putting an adventure right: calling it off, reopening it, its title, and the days that it took."""

import pytest
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, transaction
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.history.almanac import Almanac
from characters.history.timeline import Timeline
from characters.models import Entry
from characters.training import used_skills
from characters.training.models import Queue
from characters.undo import undoing
from d6.dark_side import Deed
from d6.wounds import Wound
from play.models import State
from play.moves import dark_side, rolling
from tests.cast import cp, days, fresh, pip, rating, skill
from tests.exchange.archive.scenes import brought_in, exported_character
from tests.play.playing import points
from tests.refusals import refused


def start(table, title=""):
    return table.calendar.start_adventure(by=table.gm, title=title)


def correct(table, adventure, **values):
    table.calendar.correct_adventure(adventure, by=table.gm, **{"title": adventure.title} | values)


def chronicle(table):
    return [event.text for event in table.campaign.events.order_by("id")]


def test_calling_off_gives_back_the_days_the_ticks_and_the_number(table, ana, master):
    table.adventure(downtime=9)
    used_skills.tick_used(ana, "dodge", by=table.player)
    declined, waiting = (table.ask(ana, pip(name), master) for name in ("sense", "control"))
    mistake = start(table, "Too Soon")
    declined.decline(by=table.gm, reason="No")
    used_skills.tick_used(ana, "hide", by=table.player)
    assert table.calendar.lapsed_days(mistake) == {ana: 6}
    table.calendar.call_off(mistake, by=table.gm)
    assert (days(ana), fresh(ana).used_skills, fresh(waiting).held_days) == (9, ["dodge", "hide"], 0)
    assert "Adventure 2: Too Soon was called off. Ana gets 6 days back." in table.news(table.player)
    assert (start(table).number, table.campaign.interval()) == (2, 1)
    assert [span.adventure.number for span in Almanac(table.campaign).adventures] == [1, 2]


def test_days_held_since_an_earlier_adventure_stay_with_their_step(table, ana, master):
    table.downtime(20)
    steps = [table.ask(ana, pip(name), paused=True) for name in ("control", "sense", "control")]
    table.adventure(downtime=10)
    approved, waiting, declined = steps
    approved.approve(by=table.gm)
    assert [fresh(step).held_days for step in steps] == [12, 4, 4]
    mistake = start(table)
    assert [fresh(step).held_days for step in steps] == [0, 4, 12]
    declined.decline(by=table.gm, reason="No")
    assert table.calendar.lapsed_days(mistake) == {ana: 22}
    table.calendar.call_off(mistake, by=table.gm)
    assert ([fresh(step).held_days for step in (approved, waiting)], Queue(ana).free_days) == ([12, 4], 10)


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
        undoing.undo(grant, by=table.gm)
    table.calendar.call_off(mistake, by=table.gm)
    assert days(ana) == 10


def test_only_a_gm_calls_off_only_once_and_only_while_it_runs(table):
    mistake = start(table)
    with pytest.raises(PermissionDenied):
        table.calendar.call_off(mistake, by=table.player)
    with refused(Code.ADVENTURE_RUNNING):
        correct(table, mistake, took=3)
    table.calendar.call_off(mistake, by=table.gm)
    table.adventure()
    with refused(Code.GONE):
        table.calendar.call_off(mistake, by=table.gm)
    with refused(Code.NOT_RUNNING):
        table.calendar.call_off(table.campaign.latest_adventure(), by=table.gm)


def reopen(table):
    table.calendar.reopen(table.campaign.latest_adventure(), by=table.gm)


def test_reopening_takes_back_the_days_the_settlements_and_the_atonements_and_leaves_the_award(table):
    ana = table.character(fp=1, dsp=1)
    dark_side.atone(ana, by=table.player)
    start(table)
    spent = rolling.spend_force_point(ana, by=table.player).entry
    table.calendar.end_adventure(by=table.gm, awards={ana: 5}, deeds={spent: Deed.DRAMATIC}, took=40)
    assert points(ana) == (5, 2, 0)
    reopen(table)
    assert (points(ana), table.calendar.unsettled_force_points(), table.campaign.interval()) == ((5, 0, 1), [spent], 0)
    assert chronicle(table)[-1] == "Adventure 1 was reopened. The calendar goes back 40 days."
    table.calendar.end_adventure(by=table.gm, deeds={spent: Deed.HEROIC}, took=3)
    almanac, events = Almanac(table.campaign), table.campaign.events.order_by("id")
    assert (points(ana), [(span.first_day, span.last_day) for span in almanac.adventures]) == ((5, 1, 1), [(1, 4)])
    assert [almanac.day(event.day, event.created_at) for event in events] == [1] * (len(events) - 1) + [4]
    assert list(filter(almanac.stands_for_its_adventure, events)) == [events.last()]


def test_reopening_leaves_what_another_table_settled_for_a_newcomer(table):
    ana = table.character(fp=2)
    judged = rolling.spend_force_point(ana, by=table.player).entry
    table.adventure(deeds={judged: Deed.DRAMATIC})
    rolling.spend_force_point(ana, by=table.player)
    file = exported_character(ana, table.player)
    ana.retire(by=table.gm)
    start(table)
    newcomer = brought_in(file, table.campaign, by=table.gm, gm=table.gm)
    (unjudged,) = table.calendar.unsettled_force_points()
    table.calendar.end_adventure(by=table.gm, deeds={unjudged: Deed.HEROIC})
    reopen(table)
    assert (points(newcomer)[1], table.calendar.unsettled_force_points()) == (2, [unjudged])


def test_a_mistaken_ending_gains_nobody_a_pip(table, ana):
    table.approved(ana, skill("dodge", used=True))
    table.adventure()
    table.approved(ana, skill("dodge", used=True))
    reopen(table)
    table.calendar.end_adventure(by=table.gm, downtime=30)
    table.approved(ana, skill("dodge", used=True))
    assert rating(ana, "dodge") == "3D+2"


def test_reopening_waits_for_what_would_have_to_go_with_it_and_changes_nothing(table):
    ana = table.character(fp=1)
    first = start(table)
    spent = rolling.spend_force_point(ana, by=table.player).entry
    with refused(Code.ADVENTURE_RUNNING):
        reopen(table)
    (downtime,) = table.calendar.end_adventure(by=table.gm, deeds={spent: Deed.HEROIC}, took=2, downtime=3)
    with pytest.raises(PermissionDenied):
        table.calendar.reopen(first, by=table.player)
    with refused(Code.IN_USE):
        reopen(table)
    undoing.undo(downtime.entries.get(), by=table.gm)
    rolling.spend_force_point(ana, by=table.player)
    written = ana.ledger_version()
    with pytest.raises(Refusal, match="on Ana's ledger rests on #3"):
        reopen(table)
    assert (ana.ledger_version(), fresh(table.campaign).day) == (written, 3)
    start(table)
    with refused(Code.TOO_LATE):
        table.calendar.reopen(first, by=table.gm)


def test_one_that_never_happened_is_reopened_and_called_off(table, ana):
    table.downtime(4)
    table.adventure(took=9)
    reopen(table)
    table.calendar.call_off(table.campaign.latest_adventure(), by=table.gm)
    almanac = Almanac(table.campaign)
    assert (days(ana), {almanac.day(event.day, event.created_at) for event in table.campaign.events.all()}) == (4, {5})


def test_the_pages_lead_from_a_mistaken_ending_to_the_true_one(table, ana, signed_in):
    table.adventure(awards={ana: 5}, downtime=3)
    gm, downtime = signed_in(table.gm), ana.entries.last()
    address = reverse("correct_adventure", args=[table.campaign.pk, table.campaign.latest_adventure().pk])
    shown = gm.get(address).text
    assert (reverse("undo", args=[downtime.pk]) in shown, "Reopen it" in shown) == (True, False)
    undoing.undo(downtime, by=table.gm)
    assert "Reopen it" in gm.get(address).text
    assert "Adventure 1 is running again." in gm.post(f"{address}reopen/", follow=True).text
    assert "Awarded Ana 5 CP." in gm.get(reverse("end_adventure", args=[table.campaign.pk])).text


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
    undoing.undo(undone, by=table.gm)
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


@pytest.mark.parametrize("decline", [False, True])
def test_calling_off_two_adventures_in_a_row_frees_the_days_that_each_held(table, ana, decline):
    table.downtime(20)
    step = table.ask(ana, pip("control"))
    table.adventure()
    first = table.campaign.latest_adventure()
    table.calendar.call_off(start(table), by=table.gm)
    assert (fresh(step).held_days, days(ana)) == (12, 12)
    table.calendar.reopen(first, by=table.gm)
    if decline:
        step.decline(by=table.gm, reason="No")
    table.calendar.call_off(first, by=table.gm)
    assert (fresh(step).held_days, Queue(ana).free_days) == (0, 20)
