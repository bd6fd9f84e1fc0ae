"""Downtime, and how its days reach the queue."""

from html import unescape

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.models import Currency, Entry
from characters.training.models import Queue
from d6.training import Advance, Rule, Step
from play.moves import dark_side
from tests.cast import cp, days, fresh, pip, power, rating, skill
from tests.refusals import refused


def test_days_run_on_through_the_queue_and_move_the_calendar(table, ana, master):
    table.approved(ana, pip("control", "Control Pain"), master)
    table.approved(ana, power("Remain Conscious"), master)
    last = table.approved(ana, pip("control"), master)
    table.downtime(5)
    assert (rating(ana, "control"), ana.sheet().powers) == ("3D+2", ["Control Pain", "Remain Conscious"])
    assert (fresh(last).days_done, days(ana), fresh(table.campaign).day) == (1, 0, 6)


def test_days_at_hand_go_to_a_step_as_it_is_approved(table, ana, master):
    table.downtime(4)
    assert table.approved(ana, pip("control"), master).state == "done"
    assert days(ana) == 1


def test_a_paused_step_frees_the_slot_but_not_for_what_builds_on_it(table, ana, master):
    first, second = (table.approved(ana, pip("control"), master) for _ in range(2))
    third = table.approved(ana, pip("sense"), master)
    first.pause(by=table.player)
    table.downtime(4)
    assert [fresh(step).days_done for step in (first, second, third)] == [0, 0, 1]
    first.resume(by=table.player)
    assert (first.state, days(ana)) == ("done", 0)


def test_days_are_logged_by_hand_with_a_journal_note(table, ana, master):
    table.downtime(2)
    training = table.approved(ana, pip("control"), master, paused=True)
    for wrong, reason in [(-1, "Log between"), (4, "Log between"), (3, "has 2 days of downtime")]:
        with pytest.raises(Refusal, match=reason):
            training.log_days(wrong, by=table.player)
    training.log_days(2, by=table.player, journal="Stood on one hand.")
    assert (training.days_done, ana.entries.last().reason) == (2, "Stood on one hand.")


def test_with_2_of_5_days_done_2_cp_of_rush_leave_1_day(table):
    ana = table.character(skills={"blaster": "5D"}, cp=10)
    training = table.approved(ana, skill("blaster"), table.teacher(ana, skills={"blaster": "6D"}))
    table.downtime(2)
    with refused(Rule.RUSH, "at most 2 CP"):
        training.rush_by(3, by=table.player)
    training.rush_by(2, by=table.player)
    assert (training.days_left, cp(ana)) == (1, 3)


def test_cancelling_refunds_the_cp_with_the_rush_and_not_the_days(table, ana):
    training = table.approved(ana, pip("control", rush=1))
    table.downtime(4)
    training.rush_by(2, by=table.player)
    training.cancel(by=table.player)
    assert (cp(ana), days(ana)) == (20, 0)


def test_cancelling_returns_the_steps_that_depended_on_it_and_no_others(table, ana, master):
    steps = [pip("control", "Control Pain"), pip("sense"), pip("control"), power("Remain Conscious")]
    first, independent, next_pip, needs_power = (table.approved(ana, step, master) for step in steps)
    first.cancel(by=table.player)
    assert [(p.training, p.training.state) for p in Queue(ana).places] == [
        (independent, "approved"),
        (next_pip, "pending"),
        (needs_power, "pending"),
    ]
    assert "requires Control Pain" in fresh(needs_power).note
    assert "would now start from 3D+1" in fresh(next_pip).note
    assert cp(ana) == 19


def test_independent_steps_can_be_reordered_and_dependent_ones_cannot(table, ana, master):
    first, second, sense = (table.approved(ana, pip(name), master) for name in ("control", "control", "sense"))
    with refused(Code.IN_USE):
        second.move_earlier(by=table.player)
    sense.move_earlier(by=table.player)
    sense.move_earlier(by=table.player)
    assert Queue(ana).steps == [sense, first, second]
    with refused(Code.INVALID):
        sense.move_earlier(by=table.player)


def test_unused_days_lapse_when_an_adventure_starts_and_the_gm_sees_it_first(table, ana):
    table.downtime(9)
    assert [(unused.character, unused.lapsing) for unused in table.calendar.unused_days()] == [(ana, 9)]
    table.calendar.start_adventure(by=table.gm)
    assert days(ana) == 0


def test_a_request_made_before_the_adventure_can_still_use_its_days(table, ana, master):
    table.downtime(9)
    early = table.ask(ana, pip("control"), master)
    table.calendar.start_adventure(by=table.gm)
    assert days(ana) == 3
    late = table.ask(ana, pip("sense"), master)
    late.move_earlier(by=table.player)
    late.approve(by=table.gm)
    early.approve(by=table.gm)
    assert (late.days_done, early.state, days(ana)) == (0, "done", 0)


def test_a_second_pip_keeps_no_days_from_a_request_that_could_use_them_now(table, ana):
    table.approved(ana, skill("dodge", used=True))
    table.downtime(6)
    second_pip, search = table.ask(ana, skill("dodge")), table.ask(ana, skill("search"))
    table.calendar.start_adventure(by=table.gm)
    for training in (second_pip, search):
        training.approve(by=table.gm)
    assert fresh(search).state == "done"


def test_days_held_for_a_request_lapse_if_it_is_declined(table, ana, master):
    table.downtime(9)
    training = table.ask(ana, pip("control"), master)
    table.calendar.start_adventure(by=table.gm)
    training.decline(by=table.gm, reason="No")
    assert days(ana) == 0


def test_time_spent_adventuring_moves_the_calendar_and_trains_nobody(table, ana):
    training = table.approved(ana, pip("control"))
    table.calendar.start_adventure(by=table.gm)
    with refused(Code.ADVENTURE_RUNNING):
        table.downtime(3)
    table.calendar.end_adventure(by=table.gm, awards={ana: 7}, took=20, downtime=2)
    assert (fresh(table.campaign).day, fresh(training).days_done, cp(ana)) == (23, 2, 21)


def test_the_calendar_is_the_gms_and_refuses_nonsense(table, ana):
    with pytest.raises(PermissionDenied):
        table.calendar.grant_downtime(3, by=table.player)
    with pytest.raises(PermissionDenied):
        table.calendar.award({ana: 3}, by=table.player)
    for act in (
        lambda: table.downtime(-3),
        lambda: table.award({ana: -3}),
        lambda: table.award({table.teacher(): 3}),
        lambda: table.calendar.end_adventure(by=table.gm),
    ):
        with pytest.raises(Refusal):
            act()
    assert not table.campaign.events.exists()


def test_a_lone_players_note_is_a_whole_adventure(table):
    ana = table.character(by=table.gm)
    table.calendar.note_session(ana, by=table.gm, points=8, days=5)
    table.calendar.note_session(ana, by=table.gm, points=0, days=2, adventure=False)
    assert (cp(ana), days(ana), table.campaign.interval()) == (8, 7, 1)


def test_a_used_skill_rises_on_approval_and_its_second_pip_waits_for_the_next_interval(table, ana):
    first, second = (table.approved(ana, skill("dodge", used=True)) for _ in range(2))
    assert (first.days, second.days, fresh(ana).used_skills) == (0, 6, ["dodge"])
    table.downtime(30)
    assert (rating(ana, "dodge"), fresh(second).days_done) == ("3D+1", 0)
    table.adventure(downtime=6)
    assert (rating(ana, "dodge"), fresh(ana).used_skills) == ("3D+2", [])


def test_the_gm_may_override_the_one_pip_limit(table, ana):
    table.downtime(30)
    table.approved(ana, skill("dodge"))
    table.approved(ana, skill("dodge")).let_go_on(by=table.gm, reason="A year has passed")
    assert rating(ana, "dodge") == "3D+2"


def test_becoming_force_sensitive_brings_a_force_point_and_opens_the_force(table):
    ana = table.character(sensitive=False, cp=30, fp=1)
    steps = [table.ask(ana, Step(Advance.SENSITIVITY)), table.ask(ana, pip("control"), table.teacher(ana))]
    for step in steps:
        step.approve(by=table.gm)
    assert (ana.sheet().force_sensitive, ana.balances()[Currency.FP], cp(ana)) == (True, 2, 0)
    assert ana.entries.filter(kind=Entry.Kind.GAIN).count() == 1


def test_a_prerequisite_asked_for_again_can_be_moved_ahead_of_what_needs_it(table, ana, master):
    first, needs_it = (table.ask(ana, power(name), master) for name in ("Life Detection", "Life Sense"))
    first.cancel(by=table.player)
    again = table.ask(ana, power("Life Detection"), master)
    again.move_earlier(by=table.player)
    assert [(place.training, place.stands) for place in Queue(ana).places] == [(again, True), (needs_it, True)]


def test_a_gain_is_dated_its_own_last_day_and_not_the_end_of_the_downtime(table, ana, master):
    for name in ("control", "sense"):
        table.approved(ana, pip(name), master)
    table.downtime(100)
    table.approved(ana, pip("sense"), master)
    assert [entry.day for entry in ana.entries.filter(kind=Entry.Kind.GAIN)] == [4, 5, 101]


def test_a_step_of_no_days_in_the_middle_of_a_downtime_delays_no_date(table, ana):
    steps = (skill("dodge"), skill("dodge: blasters", used=True), skill("search"))
    trainings = [table.approved(ana, step) for step in steps]
    table.downtime(30)
    assert [training.entries.last().day for training in trainings] == [7, 7, 13]


@pytest.mark.parametrize("grants", [[50], [3, 47], [10, 40]])
def test_a_teachers_dark_side_point_has_the_lessons_day_however_the_downtime_is_split(table, grants):
    bo = table.character("Bo", control="1D", cp=20, dsp=1)
    master = table.teacher(bo, dsp=1)
    dark_side.atone(master, by=table.gm)
    table.downtime(35)
    table.adventure()
    dark_side.atone(bo, by=table.gm)
    table.approved(bo, pip("sense"), master)
    for length in grants:
        table.downtime(length)
    assert dated(bo, "gain", "atonement") == [("gain", 43), ("atonement", 76)]
    assert dated(master, "teachers_dsp", "atonement") == [("atonement", 41), ("teachers_dsp", 43)]


def dated(character, *kinds):
    return list(character.entries.filter(kind__in=kinds).values_list("kind", "day"))


@pytest.mark.parametrize("name", ["Abe", "Zed"])
def test_a_teachers_own_gains_keep_their_days_around_a_dark_lesson(table, name):
    teacher = table.character(control="5D", sense="5D", cp=50)
    student = table.character(name, by=table.other, control="1D", cp=20, dsp=1)
    teacher.mentorships.arrange(teacher=teacher, student=student, by=table.gm).consent(by=table.player)
    master = table.teacher(teacher)
    for each in ("control", "sense"):
        table.approved(teacher, pip(each), master)
    table.approved(student, pip("sense"), teacher)
    table.downtime(100)
    assert dated(teacher, "gain", "teachers_dsp") == [("gain", 6), ("teachers_dsp", 8), ("gain", 11)]


@pytest.mark.parametrize("route", ["downtime", "end_adventure"])
def test_the_gm_is_told_what_the_downtime_finished(table, ana, master, signed_in, route):
    table.approved(ana, pip("sense"), master)
    table.downtime(1)
    for _ in range(2):
        table.approved(ana, pip("control"), master)
    if route == "end_adventure":
        table.calendar.start_adventure(by=table.gm)
    page = signed_in(table.gm).post(reverse(route, args=[table.campaign.pk]), {"downtime": 4}, follow=True)
    assert "It is now day 6. That finished Ana's control 3D+1 → 3D+2." in unescape(page.text)


def test_an_empty_note_lets_no_days_lapse(table):
    ana = table.character(by=table.gm)
    table.downtime(6)
    with refused(Code.INVALID):
        table.calendar.note_session(ana, by=table.gm, points=0, days=0)
    assert days(ana) == 6
