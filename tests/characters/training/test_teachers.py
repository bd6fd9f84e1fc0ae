import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.creation import corrections
from characters.models import Apprenticeship, Character, Currency, Entry, Training
from characters.party.inbox import Inbox
from characters.training.lookahead import Hold
from characters.training.models import Queue
from characters.training.waiting import WaitingSteps
from d6.wounds import Wound
from play.moves import wounds
from tests.cast import cp, days, fresh, numbers, pip, power, rating
from tests.refusals import refused


@pytest.fixture
def knight(table):
    return table.character("Bo", by=table.other, control="5D", powers=["Concentration", "Resist Stun"])


@pytest.fixture
def bond(table, ana, knight):
    bond = Apprenticeship.objects.arrange(teacher=knight, student=ana, by=table.gm)
    bond.consent(by=table.other)
    return bond


def test_a_players_character_teaches_only_with_that_players_consent(table, ana, knight):
    with pytest.raises(PermissionDenied):
        Apprenticeship.objects.arrange(teacher=knight, student=ana, by=table.other)
    bond = Apprenticeship.objects.arrange(teacher=knight, student=ana, by=table.gm)
    with pytest.raises(Refusal):
        table.ask(ana, pip("control"), knight)
    for user in (table.gm, table.player):
        with pytest.raises(PermissionDenied):
            bond.consent(by=user)
    bond.consent(by=table.other)
    assert table.ask(ana, pip("control"), knight).price == "3 CP, 3 days"


def test_the_gm_changes_the_pick_at_approval_and_until_the_last_day(table, ana, master):
    training = table.ask(ana, pip("control", "Concentration"), master)
    training.approve(by=table.gm, power="Control Pain")
    table.downtime(2)
    with pytest.raises(Refusal, match="uses alter"):
        training.choose_power("Telekinesis", by=table.gm)
    with pytest.raises(Refusal, match="The pick is Master Oren's"):
        training.choose_power("Concentration", by=table.player)
    training.choose_power("Resist Stun", by=table.gm)
    table.downtime(1)
    assert ana.sheet().powers == ["Resist Stun"]
    with refused(Code.ALREADY_DONE):
        training.choose_power("Concentration", by=table.gm)


def test_the_teachers_player_picks_and_the_gm_needs_a_reason_to_overrule(table, ana, knight, bond):
    training = table.ask(ana, pip("control", "Concentration"), knight)
    assert "The pick is yours" in table.news(table.other)[0]
    with pytest.raises(Refusal, match="The pick is Bo's"):
        training.approve(by=table.gm, power="Resist Stun")
    training.choose_power("Resist Stun", by=table.other)
    with pytest.raises(Refusal, match="The pick is Bo's"):
        training.choose_power("Concentration", by=table.player)
    training.choose_power("Concentration", by=table.gm, override_reason="Bo's player is away")
    assert (training.power, ana.entries.last().kind) == ("Concentration", "override")


def test_changing_a_pick_returns_the_step_that_needed_it(table, ana, master):
    first = table.approved(ana, pip("control", "Control Pain"), master)
    second = table.approved(ana, power("Remain Conscious"), master)
    first.choose_power("Concentration", by=table.gm)
    assert (fresh(second).state, cp(ana)) == ("pending", 17)


def test_the_gm_is_warned_of_a_pick_that_would_go_unused(table, ana, master):
    training = table.approved(ana, pip("control"), master)
    table.approved(ana, pip("sense"))
    assert [each.training for each in WaitingSteps(table.campaign.member(table.gm)).unused_picks()] == [training]


@pytest.mark.parametrize("how", ["ended", "retired", "weakened"])
def test_a_step_whose_teacher_is_gone_pauses_and_keeps_its_days(table, ana, master, how):
    training = table.approved(ana, pip("control"), master)
    table.downtime(1)
    if how == "ended":
        ana.apprenticeships.get().end(by=table.gm)
    elif how == "retired":
        master.retire(by=table.gm)
    else:
        corrections.correct(master, numbers(control="2D"), {}, by=table.gm, reason="Misread")
    table.downtime(5)
    assert (Queue(ana).hold_on(fresh(training)), training.days_done, days(ana)) == (Hold.TEACHER, 1, 5)
    assert [queued.training for queued in WaitingSteps(table.campaign.member(table.gm)).stuck] == [training]
    with pytest.raises(Refusal, match="Master Oren"):
        training.log_days(1, by=table.player)


@pytest.fixture
def orphaned(table, ana, master):
    training = table.approved(ana, pip("control", "Concentration"), master)
    table.downtime(1)
    master.retire(by=table.gm)
    table.downtime(2)
    return training


def test_it_goes_on_with_another_teacher_at_the_same_price(table, ana, orphaned):
    with pytest.raises(Refusal, match="at least 3D"):
        orphaned.change_teacher(table.teacher(ana, name="Novice", control="1D"), by=table.player)
    orphaned.change_teacher(table.teacher(ana, name="Sage"), by=table.player)
    assert (orphaned.state, cp(ana), ana.sheet().powers) == ("done", 17, ["Concentration"])


def test_it_goes_on_alone_at_the_lone_price_and_without_the_power(table, ana, orphaned):
    orphaned.change_teacher(None, by=table.player)
    assert (orphaned.state, orphaned.price, orphaned.power, cp(ana)) == ("pending", "6 CP, 12 days", "", 20)
    orphaned.approve(by=table.gm)
    assert (orphaned.days_done, cp(ana)) == (3, 14)


def test_it_goes_on_by_the_gms_ruling(table, ana, orphaned):
    orphaned.let_go_on(by=table.gm, reason="He teaches as a spirit")
    assert rating(ana, "control") == "3D+2"


def test_it_goes_on_when_the_teacher_comes_back(table, ana, master, orphaned):
    master.bring_back(by=table.gm)
    assert rating(ana, "control") == "3D+2"


def test_a_teachers_player_can_withdraw_but_the_student_cannot_end_it(table, ana, bond):
    with pytest.raises(PermissionDenied):
        bond.end(by=table.player)
    bond.end(by=table.other)
    assert Queue(ana).teachers == []


@pytest.mark.parametrize(
    ("step", "kind", "waive", "rule_on", "points"),
    [
        (pip("alter"), Character.Kind.GM, False, True, 1),
        (pip("control", "Concentration"), Character.Kind.GM, False, True, 1),
        (power("Concentration"), Character.Kind.GM, False, True, 1),
        (pip("control"), Character.Kind.GM, False, True, 0),
        (pip("alter"), Character.Kind.HOLOCRON, False, True, 0),
        (pip("alter"), Character.Kind.GM, True, True, 0),
        (pip("alter"), Character.Kind.GM, False, False, 0),
    ],
)
def test_teaching_something_new_to_the_tainted_darkens_a_living_teacher(table, step, kind, waive, rule_on, points):
    table.house_rules(teacher_dark_side=rule_on)
    ana = table.character(control="1D", cp=10, dsp=1)
    teacher = table.teacher(ana, kind=kind)
    table.ask(ana, step, teacher).approve(by=table.gm, waive_dark_side=waive)
    table.downtime(7)
    assert teacher.balances()[Currency.DSP] == points


def test_a_power_of_two_picks_darkens_its_teacher_once(table):
    table.house_rules(pick_per_skill=True)
    ana = table.character(control="2D", sense="2D", cp=4, dsp=1)
    teacher = table.teacher(ana)
    for name in ("control", "sense"):
        table.approved(ana, pip(name, "Lightsaber Combat"), teacher)
    table.downtime(4)
    assert teacher.balances()[Currency.DSP] == 1


@pytest.mark.parametrize(("sense", "warned"), [("2D", [False, True]), (None, [True, True])])
def test_the_inbox_warns_of_the_picks_that_will_darken_the_teacher(table, sense, warned):
    table.house_rules(pick_per_skill=True)
    ana = table.character(control="2D", cp=30, dsp=1, **({"sense": sense} if sense else {}))
    teacher = table.teacher(ana)
    steps = [table.ask(ana, pip(name, "Lightsaber Combat"), teacher) for name in ("sense", "control")]
    assert [queued.darkens_as_picked for queued in WaitingSteps(table.campaign.member(table.gm)).pending] == warned
    for step in steps:
        fresh(step).approve(by=table.gm)
    table.downtime(30)
    assert teacher.balances()[Currency.DSP] == sum(warned)


def test_a_partial_pick_is_not_shown_as_the_whole_power(table):
    table.house_rules(pick_per_skill=True)
    ana = table.character(control="2D", sense="2D", cp=4)
    teacher = table.teacher(ana)
    for name in ("control", "sense"):
        table.approved(ana, pip(name, "Lightsaber Combat"), teacher)
    queue = Queue(ana)
    assert [place.training.pick_on(place.sheet, queue.book).tally for place in queue.places] == ["1 of 2", "2 of 2"]
    table.downtime(4)
    gains = ana.entries.filter(kind=Entry.Kind.GAIN).order_by("sequence")
    assert [str(gain) == gain.summary for gain in gains] == [False, True]


def test_the_gm_sees_a_lesson_whose_teacher_has_died_and_its_going_on_darkens_nobody(table):
    ana = table.character(control="2D", cp=2, dsp=1)
    teacher = table.teacher(ana)
    training = table.approved(ana, pip("control", "Control Pain"), teacher)
    wounds.set_wound(teacher, Wound.KILLED, by=table.gm)
    assert [queued.training for queued in WaitingSteps(table.campaign.member(table.gm)).stuck] == [training]
    training.let_go_on(by=table.gm, reason="From his notes")
    table.downtime(2)
    assert fresh(training).state == "done"
    assert teacher.balances()[Currency.DSP] == 0


def test_going_on_alone_keeps_the_queues_order(table, ana, master):
    first, second = (table.approved(ana, pip("control"), master) for _ in range(2))
    table.downtime(2)
    first.change_teacher(None, by=table.player)
    assert [(place.training, place.title) for place in Queue(ana).places] == [
        (first, "control 3D+1 → 3D+2"),
        (second, "control 3D+2 → 4D"),
    ]


def test_a_rush_that_no_longer_saves_a_day_is_not_charged_again(table, ana, master):
    training = table.approved(ana, pip("control"))
    table.downtime(5)
    training.rush_by(2, by=table.player)
    training.change_teacher(master, by=table.player)
    training.approve(by=table.gm)
    assert (training.state, cp(ana)) == ("done", 17)


def test_a_new_teacher_who_would_risk_the_dark_side_is_told_and_the_gm_decides_again(table, ana, knight, bond):
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger")
    holocron = table.teacher(ana, kind=Character.Kind.HOLOCRON)
    training = table.approved(ana, pip("control", "Concentration"), holocron)
    training.change_teacher(knight, by=table.player)
    assert training.state == "pending"
    assert "The pick is yours" in table.news(table.other)[0]


def test_a_gm_who_trains_a_sheet_in_one_action_can_waive_the_dark_side_point_and_a_player_cannot(table, ana, master):
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger")
    table.house_rules(automatic_approval=True)
    asked = [
        Training.objects.request(ana, pip("control"), teacher=master, by=by, waive_dark_side=True)
        for by in (table.gm, table.player)
    ]
    assert [training.darkens_teacher for training in asked] == [False, True]


def test_a_teacher_who_confirms_the_suggestion_has_made_the_pick(table, ana, knight, bond):
    training = table.ask(ana, pip("control", "Concentration"), knight)
    training.choose_power("Concentration", by=table.other)
    with pytest.raises(Refusal, match="The pick is Bo's"):
        training.choose_power("Resist Stun", by=table.player)


def test_a_teacher_who_is_gone_shows_no_more_of_their_powers(ana, orphaned):
    queue = Queue(ana)
    assert queue.picks_for(queue.places[0]) == []


def test_a_step_that_waits_for_a_teacher_takes_no_rush(table, ana, orphaned):
    with refused(Code.UNSETTLED):
        orphaned.rush_by(1, by=table.player)


def test_the_gm_sees_a_step_that_lost_its_teacher_until_it_is_settled(table, ana, orphaned, signed_in):
    gm = signed_in(table.gm)
    assert "Master Oren can&#39;t teach any more" in gm.get(reverse("inbox", args=[table.campaign.pk])).text
    assert "no teacher" in gm.get(table.campaign.get_absolute_url()).text
    orphaned.pause(by=table.player)
    orphaned.let_go_on(by=table.gm, reason="He teaches as a spirit")
    assert (orphaned.state, Inbox(table.campaign.member(table.gm)).count()) == ("approved", 0)


def test_a_teachers_new_player_is_asked_for_consent(table, ana, master):
    master.hand_to(table.campaign.member(table.other), by=table.gm)
    assert Queue(ana).teachers == []
    Inbox(table.campaign.member(table.other)).consents.get().consent(by=table.other)
    assert Queue(ana).teachers == [master]


def gms_inbox(table, signed_in):
    return signed_in(table.gm).get(reverse("inbox", args=[table.campaign.pk])).text


def test_approve_all_names_the_teachers_that_it_may_darken(table, ana, master, signed_in):
    for name in ("", "Control Pain"):
        table.ask(ana, pip("control", name), master)
    assert "dark-lessons" not in gms_inbox(table, signed_in)
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger")
    assert "Approving all can give Master Oren a Dark Side Point" in gms_inbox(table, signed_in)


def test_a_request_that_waits_for_consent_says_whose(table, ana, master, signed_in):
    table.ask(ana, pip("control"), master)
    master.hand_to(table.campaign.member(table.other), by=table.gm)
    page = gms_inbox(table, signed_in)
    assert "Waiting for other to agree." in page
    assert "Only an override" not in page
