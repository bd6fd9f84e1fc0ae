import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.creation import corrections
from characters.creation.numbers import Numbers
from characters.models import Apprenticeship, Currency, Entry
from characters.training.models import Queue
from characters.undo import undoing
from characters.undo.undoing import preview
from d6.skills import Skill
from tests.cast import cp, days, fresh, lightsaber, numbers, pip, power, rating, skill
from tests.refusals import refused


def state(character):
    return character.sheet(), character.balances()


def gain_of(training):
    return training.entries.get(kind=Entry.Kind.GAIN)


@pytest.mark.parametrize("kind", [Entry.Kind.PAYMENT, Entry.Kind.DAYS, Entry.Kind.GAIN])
def test_undoing_any_entry_of_a_step_puts_back_points_days_rating_and_power(table, ana, master, kind):
    table.downtime(10)
    before = state(ana)
    training = table.approved(ana, pip("alter", "Telekinesis", rush=2), master)
    undoing.undo(training.entries.get(kind=kind), by=table.gm)
    assert (state(ana), fresh(training).state) == (before, "undone")
    assert ana.entries.filter(kind=Entry.Kind.UNDO).count() == 3


def test_later_steps_that_built_on_it_go_too_and_others_stay(table, ana, master):
    table.downtime(20)
    steps = [pip("control", "Control Pain"), pip("sense"), pip("control"), power("Remain Conscious")]
    first, *later = (table.approved(ana, step, master) for step in steps)
    undoing.undo(gain_of(first), by=table.gm)
    assert [fresh(step).state for step in later] == ["done", "undone", "undone"]
    assert (rating(ana, "control"), rating(ana, "sense"), ana.sheet().powers, cp(ana)) == ("3D+1", "1D+1", [], 19)


def test_an_unfinished_step_that_built_on_it_is_refunded_and_not_approved_again_by_itself(table, ana, master):
    table.house_rules(automatic_approval=True)
    table.downtime(4)
    first, second = (table.ask(ana, pip("control"), master) for _ in range(2))
    shown = preview(gain_of(first), by=table.gm)
    assert "Refunded control 3D+2 → 4D" in shown.afterwards[0]
    assert rating(ana, "control") == "3D+2"
    undoing.undo(gain_of(first), by=table.gm, expected={entry.pk for entry in shown.undone})
    assert (fresh(second).state, rating(ana, "control"), cp(ana)) == ("pending", "3D+1", 20)


def test_a_preview_shows_the_balances_of_one_whom_only_the_queues_then_reach(table):
    ana = table.character(sense="4D", cp=20, dsp=1)
    master = table.teacher(ana)
    first, _ = table.approved(ana, pip("sense")), table.approved(ana, pip("control"), master)
    table.downtime(7)
    shown = preview(first.entries.get(kind=Entry.Kind.PAYMENT), by=table.gm)
    assert undoing.Shift(master, Currency.DSP, 0, 1) in shown.shifts


def test_the_teachers_dark_side_point_goes_with_the_step(table):
    ana = table.character(cp=10, dsp=1)
    master = table.teacher(ana)
    table.downtime(7)
    undoing.undo(gain_of(table.approved(ana, pip("control"), master)), by=table.gm)
    assert master.balances()[Currency.DSP] == 0
    assert master.entries.count() == 3


def test_what_a_character_taught_goes_with_their_own_learning_of_it(table, ana, master):
    bo = table.character("Bo", by=table.other, control="1D", cp=5)
    Apprenticeship.objects.arrange(teacher=ana, student=bo, by=table.gm).consent(by=table.player)
    table.downtime(5)
    learned = table.approved(ana, power("Concentration"), master)
    table.approved(bo, power("Concentration"), ana)
    undoing.undo(gain_of(learned), by=table.gm)
    assert (bo.sheet().powers, cp(bo)) == ([], 5)


def test_an_award_is_undone_for_the_whole_party_with_what_it_paid_for(table):
    ana, bo = table.character(cp=1), table.character("Bo", by=table.other, cp=3)
    award = table.award({ana: 5, bo: 5})
    for character in (ana, bo):
        table.approved(character, skill("dodge", used=True))
    undoing.undo(award.entries.first(), by=table.gm)
    assert [(cp(c), rating(c, "dodge")) for c in (ana, bo)] == [(1, "0D"), (0, "3D+1")]


def test_a_spent_award_can_be_corrected_out_of_the_next_ones(table, ana):
    Entry.objects.adjust(ana, {Currency.OWED: 7}, by=table.gm, reason="Awarded twice")
    table.award({ana: 5})
    table.award({ana: 5})
    assert (cp(ana), ana.balances()[Currency.OWED], ana.entries.last().summary) == (23, 0, "Awarded 5 CP, less 2 owed")


def test_undoing_downtime_turns_the_calendar_back_and_leaves_steps_paid_for(table, ana, master):
    first, second = (table.approved(ana, pip("control"), master) for _ in range(2))
    table.downtime(1)
    undoing.undo(table.downtime(70).entries.get(), by=table.gm)
    assert [(fresh(step).state, step.days_done) for step in (first, second)] == [("approved", 1), ("approved", 0)]
    assert (fresh(table.campaign).day, rating(ana, "control"), cp(ana), days(ana)) == (2, "3D+1", 14, 0)
    table.downtime(5)
    assert rating(ana, "control") == "4D"


def test_undoing_old_downtime_leaves_what_later_downtime_trained(table, ana, master):
    old = table.downtime(10)
    table.adventure(downtime=3)
    table.approved(ana, pip("control"), master)
    undone = undoing.undo(old.entries.get(), by=table.gm)
    assert ([entry.kind for entry in undone], rating(ana, "control")) == (["downtime", "lapse"], "3D+2")


def test_a_correction_is_undone_like_anything_else(table, ana):
    before = state(ana)
    corrections.correct(ana, numbers(control="9D", cp=1, fp=4), {}, by=table.gm, reason="Wrong sheet")
    undoing.undo(ana.entries.last(), by=table.gm)
    assert state(ana) == before


def test_an_undo_that_has_grown_since_it_was_shown_does_nothing(table):
    ana = table.character()
    entry = table.award({ana: 5}).entries.get()
    table.approved(ana, skill("dodge", used=True))
    with refused(Code.STALE):
        undoing.undo(entry, by=table.gm, expected={entry.pk})
    assert cp(ana) == 2


def test_only_a_gm_undoes_and_never_twice_nor_the_opening_nor_an_undo(table, ana):
    entry = table.award({ana: 5}).entries.get()
    with pytest.raises(PermissionDenied):
        undoing.undo(entry, by=table.player)
    undoing.undo(entry, by=table.gm)
    for each in ana.entries.all():
        with pytest.raises(Refusal):
            undoing.undo(each, by=table.gm)
    assert cp(ana) == 20


def test_days_that_had_lapsed_stay_lapsed(table, ana):
    slip = table.downtime(1)
    table.downtime(30)
    table.calendar.start_adventure(by=table.gm)
    training = table.approved(ana, pip("control"))
    undoing.undo(slip.entries.get(), by=table.gm)
    assert (days(ana), fresh(training).days_done) == (0, 0)


def test_undoing_an_old_day_takes_just_that_day_from_the_step_it_went_to(table, ana):
    slip = table.downtime(1)
    table.downtime(7)
    training = table.approved(ana, pip("control"))
    table.adventure()
    undoing.undo(slip.entries.get(), by=table.gm)
    assert (days(ana), fresh(training).days_done) == (0, 7)


def test_steps_that_fall_with_old_downtime_give_todays_days_back(table, ana, master):
    table.approved(ana, pip("control"), master)
    old = table.downtime(3)
    table.adventure(downtime=10)
    for _ in range(2):
        table.approved(ana, pip("control"), master)
    undoing.undo(old.entries.get(), by=table.gm)
    assert (rating(ana, "control"), days(ana)) == ("3D+2", 7)


def test_a_step_that_became_shorter_keeps_the_days_that_were_not_undone(table, ana, master):
    training = table.approved(ana, pip("control"))
    _, second = (table.downtime(4) for _ in range(2))
    training.change_teacher(master, by=table.gm)
    undoing.undo(second.entries.get(), by=table.gm)
    assert (fresh(training).days_done, training.state) == (3, "done")


@pytest.mark.parametrize("undo_first", [True, False])
def test_days_that_were_held_and_then_undone_do_not_eat_new_ones(table, ana, undo_first):
    old = table.downtime(12)
    training = table.ask(ana, pip("control"))
    table.adventure()
    acts = [lambda: undoing.undo(old.entries.get(), by=table.gm), lambda: table.downtime(10)]
    for act in acts if undo_first else reversed(acts):
        act()
    training.decline(by=table.gm, reason="No")
    assert days(ana) == 10


def test_undoing_a_debt_that_is_repaid_gives_the_points_back(table, ana):
    debt = Entry.objects.adjust(ana, {Currency.OWED: 3}, by=table.gm, reason="Awarded twice")
    table.award({ana: 10})
    undoing.undo(debt, by=table.gm)
    assert cp(ana) == 30
    assert ana.balances()[Currency.OWED] == 0


def test_days_logged_by_mistake_are_undone_without_their_step(table, ana):
    table.downtime(9)
    training = table.approved(ana, pip("control"), paused=True)
    for logged in (2, 5):
        training.log_days(logged, by=table.player)
    undoing.undo(training.entries.last(), by=table.gm)
    assert (fresh(training).state, training.days_done, days(ana), cp(ana)) == ("approved", 2, 7, 14)


def test_undoing_a_cancellation_brings_the_step_back_with_the_days_held_for_it(table, ana):
    table.downtime(9)
    training = table.ask(ana, pip("control"), paused=True)
    table.adventure()
    training.approve(by=table.gm)
    training.log_days(4, by=table.player)
    training.cancel(by=table.player)
    undoing.undo(training.entries.get(kind=Entry.Kind.REFUND), by=table.gm)
    assert (fresh(training).state, training.days_done, cp(ana)) == ("approved", 4, 14)
    assert (training.held_days, days(ana)) == (5, 5)


def test_an_undo_does_not_bring_back_a_skill_that_the_campaign_has_dropped(table, ana):
    holography = Skill("holography", "perception")
    with_it = Numbers({**ana.sheet().stats, holography.stat: 12}, own_skills=(holography,))
    without = Numbers(ana.sheet().stats)
    for corrected in (with_it, without):
        corrections.correct(ana, corrected, {}, by=table.gm, reason="Misread")
    table.campaign.own_skills.all().delete()
    with refused(Code.UNKNOWN_NAME):
        undoing.undo(ana.entries.last(), by=table.gm)


def test_the_preview_shows_who_loses_only_a_rating_and_marks_nothing_as_undone(table, ana, master, signed_in):
    table.approved(ana, pip("control", "Concentration"), master)
    page = signed_in(table.gm).get(reverse("undo", args=[table.downtime(3).entries.get().pk])).text
    left, _, going = page.partition("What it leaves")[2].partition("What is reversed")
    assert "Ana" in left
    assert "control 3D+2 → 3D+1, − Concentration" in left
    assert "undone" not in going


def test_undoing_downtime_keeps_a_step_that_ended_in_a_roll_in_its_place(table, ana, master):
    steps = [table.approved(ana, lightsaber()), table.approved(ana, pip("control"), master)]
    granted = table.downtime(200)
    steps[0].roll_for_it(by=table.gm, totals=[30])
    undoing.undo(granted.entries.get(), by=table.gm)
    assert Queue(ana).steps == steps
