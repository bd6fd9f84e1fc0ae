"""From the player's request to the GM's decision."""

import pytest
from django.core.exceptions import PermissionDenied

from campaigns.models import Campaign
from campaigns.refusal import Code, Refusal
from characters.models import Character, Currency, Entry, Opening, Training
from characters.training.models import Override, Queue
from d6.training import Advance, Rule, Step
from tests.cast import cp, days, fresh, numbers, pip, power, rating
from tests.refusals import refused


def test_the_cp_leave_on_approval_and_the_gain_arrives_on_the_last_day(table):
    ana = table.character(cp=12)
    training = table.ask(ana, pip("control", "Concentration"), table.teacher(ana))
    assert cp(ana) == 12
    training.approve(by=table.gm)
    table.downtime(6)
    assert (cp(ana), ana.sheet().force("control"), fresh(training).days_done) == (2, 0, 6)
    table.downtime(3)
    assert (rating(ana, "control"), ana.sheet().powers, days(ana)) == ("1D", ["Concentration"], 2)
    assert "Ana finished control 1D and Concentration with Master Oren." in table.news(table.player)


@pytest.mark.parametrize(
    ("step", "teacher", "reason"),
    [
        (pip("control"), {"control": "2D+2"}, "a teacher needs at least 3D"),
        (pip("control"), {"control": "3D+1"}, "needs more than Ana's 3D+1"),
        (pip("control", "Telekinesis"), {}, "Telekinesis uses alter, not control"),
        (pip("control", "Remain Conscious"), {}, "requires Control Pain"),
        (pip("control", rush=3), {}, "Rush by at most 2 CP"),
    ],
)
def test_the_model_refuses_what_the_rules_refuse(table, ana, step, teacher, reason):
    with pytest.raises(Refusal) as refusal:
        table.ask(ana, step, table.teacher(ana, **teacher))
    assert reason in str(refusal.value)
    assert not Training.objects.exists()


def test_nobody_teaches_themselves_even_by_override(table, ana):
    with pytest.raises(Refusal, match="Nobody teaches themselves"):
        Training.objects.request(ana, pip("control"), teacher=ana, by=table.gm, exception="Why not")


def test_a_teacher_that_the_gm_has_not_offered_gives_nothing_away(table, ana):
    with pytest.raises(Refusal) as refusal:
        table.ask(ana, pip("control"), table.teacher(name="The Secret Sith", control="2D"), exception="Please")
    assert str(refusal.value) == "That is not one of Ana's teachers. Ask the GM."


def test_a_teacher_from_another_campaign_is_refused_even_to_a_gm_of_both(table, ana):
    elsewhere = Campaign.objects.start(by=table.gm, name="Elsewhere")
    stranger = Opening.objects.enter(elsewhere, numbers(control="9D"), {"name": "X"}, by=table.gm, kind="gm")
    with refused(Code.UNKNOWN_NAME):
        Training.objects.request(ana, pip("control"), teacher=stranger, by=table.gm, exception="Crossover")


def test_only_the_owner_or_a_gm_asks_and_only_a_gm_decides(table, ana):
    for user in (table.other, table.outsider):
        with pytest.raises(PermissionDenied):
            Training.objects.request(ana, pip("control"), by=user)
    training = table.ask(ana, pip("control"))
    for user in (table.player, table.other, table.outsider):
        with pytest.raises(PermissionDenied):
            training.approve(by=user)
        with pytest.raises(PermissionDenied):
            training.decline(by=user, reason="No")


def test_steps_are_quoted_on_the_sheet_as_it_will_be(table, ana, master):
    steps = [pip("control", "Control Pain"), pip("control", "Remain Conscious"), pip("control")]
    asked = [table.ask(ana, step, master) for step in steps]
    assert [(t.title, t.character_points) for t in asked] == [
        ("control 3D+1 → 3D+2", 3),
        ("control 3D+2 → 4D", 3),
        ("control 4D → 4D+1", 4),
    ]
    assert Queue(ana).points_left == 10


def test_a_teachers_ceiling_counts_the_queue(table, ana):
    teacher = table.teacher(ana, control="3D+2")
    table.ask(ana, pip("control"), teacher)
    with pytest.raises(Refusal, match=r"more than Ana's 3D\+2"):
        table.ask(ana, pip("control"), teacher)


def test_a_request_that_the_queue_leaves_no_cp_for_is_refused(table, ana, master):
    table.ask(ana, pip("alter", rush=6), master)
    with pytest.raises(Refusal, match="takes 5 CP, and Ana has 4 once the queue is paid for"):
        table.ask(ana, power("Concentration"), master)


def test_a_request_at_a_price_that_no_longer_holds_is_refused(table, ana):
    with pytest.raises(Refusal, match="now comes to 6 CP, 12 days, not 3 CP, 3 days"):
        table.ask(ana, pip("control"), price="3 CP, 3 days")


def test_steps_are_approved_in_order(table, ana):
    table.ask(ana, pip("control"))
    with refused(Code.UNSETTLED):
        table.ask(ana, pip("sense")).approve(by=table.gm)


def test_a_step_is_approved_once(table, ana):
    training = table.ask(ana, pip("control"))
    stale = Training.objects.get()
    training.approve(by=table.gm)
    with refused(Code.ALREADY_DONE):
        stale.approve(by=table.gm)
    assert cp(ana) == 14


def test_an_award_in_between_does_not_stop_an_approval(table, ana):
    training = table.ask(ana, pip("control"))
    table.award({ana: 5})
    training.approve(by=table.gm, revision=0)
    assert cp(ana) == 19


def test_a_new_price_stops_the_approval_until_the_player_agrees(table, ana, master):
    training = table.ask(ana, pip("control"), master)
    table.house_rules(force_pip_multiplier=2)
    with pytest.raises(Refusal, match="asked at 3 CP, 3 days, and now comes to 6 CP, 6 days"):
        training.approve(by=table.gm)
    training.ask_again(by=table.player)
    with refused(Code.STALE, "changed after you opened it"):
        training.approve(by=table.gm, revision=0)
    training.approve(by=table.gm, revision=1)
    assert cp(ana) == 14


def test_an_approval_never_overdraws_even_by_override(table, ana):
    training = table.ask(ana, pip("control"))
    Entry.objects.adjust(ana, {Currency.CP: -15}, by=table.gm, reason="Counted twice")
    for override in (None, Override("I insist")):
        with refused(Code.NOT_ENOUGH_POINTS, "Ana has 5 CP, and this takes 6"):
            training.approve(by=table.gm, override=override)
    assert (fresh(training).state, cp(ana)) == ("pending", 5)


def test_a_decline_needs_a_reason_and_the_player_hears_it(table, ana):
    training = table.ask(ana, pip("control"))
    with refused(Code.INVALID):
        training.decline(by=table.gm, reason=" ")
    training.decline(by=table.gm, reason="Not while you are in prison.")
    assert table.news(table.player)[0] == "Declined: control 3D+1 → 3D+2. Not while you are in prison."
    assert cp(ana) == 20


def test_a_player_may_plead_and_the_gms_override_is_an_entry(table, ana, master):
    training = table.ask(ana, pip("control", "Remain Conscious"), master, exception="I did it in the last fight")
    with refused(Rule.PREREQUISITE, "requires Control Pain"):
        training.approve(by=table.gm)
    training.approve(by=table.gm, override=Override("Earned in play", character_points=1, days=0))
    entry = ana.entries.get(kind=Entry.Kind.OVERRIDE)
    assert entry.reason == "Earned in play"
    assert "Remain Conscious requires Control Pain. It is 1 CP, no time instead of 3 CP, 3 days." in entry.summary
    assert (cp(ana), ana.sheet().powers) == (19, ["Remain Conscious"])


def test_the_gm_trains_a_kept_sheet_in_one_action_under_the_same_rules(table):
    kept = Opening.objects.enter(table.campaign, numbers(control="1D", cp=3), {"name": "Kit"}, by=table.gm, kept=True)
    assert (kept.owner, table.ask(kept, pip("control")).state, cp(kept)) == (None, "approved", 1)
    with refused(Rule.NEEDS_TEACHER):
        table.ask(kept, pip("sense"))


def test_automatic_approval_takes_what_is_legal_and_leaves_a_plea_to_the_gm(table, ana):
    table.house_rules(automatic_approval=True)
    assert table.ask(ana, pip("control")).state == "approved"
    assert table.ask(ana, pip("alter"), exception="In a vision").state == "pending"


def test_a_sheet_that_is_not_in_play_does_not_train(table, ana):
    with refused(Code.NOT_ACCEPTED):
        table.ask(table.submitted("Bo", control="1D", cp=9), pip("control"))
    ana.retire(by=table.player)
    with refused(Code.RETIRED):
        table.ask(ana, pip("control"))
    assert fresh(ana).status == Character.Status.RETIRED


def test_a_paid_species_is_refunded_if_it_becomes_life_webs_first(table):
    ana = table.character(sense="2D", powers=["Life Detection", "Life Sense", "Sense Force"], cp=8)
    table.approved(ana, power("Life Web"), table.teacher(ana))
    first, second = (table.approved(ana, Step(Advance.LIFE_WEB, species)) for species in ("Wookiee", "Human"))
    first.cancel(by=table.player)
    assert (fresh(second).state, cp(ana)) == ("pending", 3)
