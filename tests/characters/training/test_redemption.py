"""A redemption takes all CP, and no refund, copy or undo brings them back."""

import pytest
from django.urls import reverse

from campaigns.refusal import Refusal
from characters.creation.copying import copy_character
from characters.models import Currency, Entry
from characters.undo import undoing
from d6.training import Advance, Step
from play.atonement import next_atonement
from play.models import Question
from play.moves import dark_side
from tests.cast import cp, fresh, pip, skill


def redeem(table, character):
    dark_side.declare_fallen(character, by=table.gm)
    dark_side.redeem(character, by=table.gm)
    return character.entries.get(kind=Entry.Kind.REDEMPTION)


@pytest.fixture
def step(table, ana, master):
    return table.approved(ana, pip("alter"), master)


def test_cancelling_a_step_from_before_it_refunds_nothing(table, ana, step, signed_in):
    redeem(table, ana)
    assert "Cancel: refund 0 CP" in signed_in(table.player).get(step.get_absolute_url()).text
    step.cancel(by=table.player)
    assert cp(ana) == 0


def test_a_rush_that_was_paid_since_comes_back(table, ana, step):
    redeem(table, ana)
    table.award({ana: 2})
    step.rush_by(2, by=table.player)
    step.cancel(by=table.player)
    assert cp(ana) == 2


def test_a_step_that_is_paid_for_again_is_refunded_in_full(table, ana, master):
    step = table.approved(ana, pip("control"), master)
    redeem(table, ana)
    step.change_teacher(None, by=table.player)
    assert cp(ana) == 0
    table.award({ana: 6})
    step.approve(by=table.gm)
    step.cancel(by=table.player)
    assert cp(ana) == 6


def test_a_failed_roll_refunds_nothing(table):
    ana = table.character(cp=30)
    step = table.approved(ana, Step(Advance.ATTRIBUTE, "dexterity"))
    table.downtime(step.days)
    redeem(table, ana)
    step.roll_for_it(by=table.gm, totals=(30, 1))
    assert cp(ana) == 0


def test_undoing_a_step_from_before_it_refunds_nothing(table, ana):
    step = table.approved(ana, skill("dodge", used=True))
    redeem(table, ana)
    undoing.undo(step.entries.first(), by=table.gm)
    assert cp(ana) == 0


def test_undoing_it_gives_back_what_was_lost_since(table, ana, step):
    redemption = redeem(table, ana)
    step.cancel(by=table.player)
    undoing.undo(redemption, by=table.gm)
    assert cp(ana) == 20


def test_undoing_the_cancellation_brings_the_step_back(table, ana, step):
    redeem(table, ana)
    step.cancel(by=table.player)
    undoing.undo(step.entries.get(kind=Entry.Kind.REFUND), by=table.gm)
    assert fresh(step).state == "approved"
    assert cp(ana) == 0


@pytest.mark.parametrize("dsp", [0, 4, 8])
@pytest.mark.parametrize("slip", [1, -1])
def test_it_leaves_five_dark_side_points_whatever_is_undone_from_before_it(table, dsp, slip):
    ana = table.character(dsp=dsp + 1)
    entry = Entry.objects.adjust(ana, {Currency.DSP: slip}, by=table.gm, reason="A slip")
    redemption = redeem(table, ana)
    undoing.undo(entry, by=table.gm)
    assert ana.balances()[Currency.DSP] == 5
    undoing.undo(redemption, by=table.gm)
    assert ana.balances()[Currency.DSP] == dsp + 1


def test_undoing_a_dark_side_point_from_before_it_leaves_an_atonement_as_it_was(table):
    ana = table.character(dsp=3)
    slip = Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="A slip")
    redeem(table, ana)
    dark_side.atone(ana, by=table.player)
    table.downtime(170)
    due = next_atonement(fresh(ana))
    undoing.undo(slip, by=table.gm)
    assert (ana.balances()[Currency.DSP], next_atonement(fresh(ana))) == (1, due)


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_step_from_before_it_never_rests_on_an_award_from_after_it(table, cancelled):
    ana = table.character(cp=1)
    slip = table.award({ana: 5}).entries.get()
    step = table.approved(ana, skill("dodge"))
    redeem(table, ana)
    table.award({ana: 10})
    later = table.approved(ana, skill("search"))
    if cancelled:
        step.cancel(by=table.player)
    undoing.undo(slip, by=table.gm)
    assert (cp(ana), fresh(step).state, fresh(later).state) == (7, "undone", "approved")


def test_an_award_from_before_it_that_repaid_a_debt_is_not_taken_again(table):
    ana = table.character()
    first = table.award({ana: 3}).entries.get()
    table.approved(ana, skill("dodge", used=True))
    first.take_from_next_award(by=table.gm)
    second = table.award({ana: 3}).entries.get()
    redeem(table, ana)
    table.award({ana: 10})
    for slip in (first, second):
        undoing.undo(slip, by=table.gm)
        assert cp(ana) == 10


def test_a_copy_gets_nothing_for_a_step_from_before_it(table, ana, step):
    redeem(table, ana)
    assert cp(copy_character(ana, table.campaign, by=table.gm)) == 0


@pytest.mark.parametrize("retired", [False, True])
def test_no_copy_escapes_a_roll_to_fall(table, signed_in, retired):
    ana = table.character(cp=15, dsp=2)
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger")
    if retired:
        ana.retire(by=table.player)
    else:
        table.award({ana: 12})
    answer = signed_in(table.player).post(reverse("copy_character", args=[ana.pk]), {"into": table.campaign.pk})
    assert "has a roll to fall that is not settled" in answer.text
    with pytest.raises(Refusal):
        copy_character(ana, table.campaign, by=table.gm)

    ana.bring_back(by=table.player)
    Question.objects.get().roll_to_fall(by=table.player, face=6)
    assert cp(copy_character(ana, table.campaign, by=table.gm)) == (15 if retired else 27)


def test_a_copy_holds_only_the_currencies_of_its_game(table, ana):
    copy = copy_character(ana, table.campaign, by=table.gm)
    assert copy.opening.raw_numbers["balances"] == {"cp": 20}
