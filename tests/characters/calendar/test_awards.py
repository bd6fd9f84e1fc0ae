import pytest
from django.urls import reverse

from campaigns.refusal import Code
from characters.creation import corrections
from characters.models import Currency, Entry
from characters.undo import undoing
from characters.undo.undoing import preview
from d6.dark_side import Deed
from play.models import Question
from play.moves import dark_side, rolling
from tests.cast import cp, numbers
from tests.refusals import refused


def points(character):
    return cp(character), character.balances()[Currency.WITHHELD]


@pytest.fixture
def tempted(table):
    """Ana's roll to fall is open, and she and Bo have been awarded 7 CP."""
    ana, bo = table.character(dsp=1), table.character("Bo", by=table.other)
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger.")
    table.adventure(awards={ana: 7, bo: 7})
    assert (points(ana), points(bo)) == ((0, 7), (7, 0))
    return ana


def test_holding_on_pays_every_award_less_what_is_owed_and_an_undo_takes_each_whole(table, tempted):
    second = table.award({tempted: 2})
    assert second.text == "Awarded Ana 2 CP. For Ana, it is withheld until the roll to fall is settled."
    Entry.objects.adjust(tempted, {Currency.OWED: 3}, by=table.gm, reason="Awarded twice")
    with refused(Code.UNSETTLED):
        Entry.objects.adjust(tempted, {Currency.WITHHELD: -1}, by=table.gm, reason="Less")
    Question.objects.get().roll_to_fall(by=table.player, face=6)
    assert points(tempted) == (6, 0)
    undoing.undo(second.entries.first(), by=table.gm)
    assert points(tempted) == (4, 0)


def test_a_fall_loses_it_once_confirmed_and_undoing_the_fall_pays_it(table, tempted):
    Question.objects.get().roll_to_fall(by=table.player, face=1)
    assert points(tempted) == (0, 7)
    Question.objects.get().answer(True, by=table.gm)
    assert points(tempted) == (0, 0)
    assert "Ana: Lost the award of 7 CP by falling." not in table.news(table.other)
    assert "Ana: Lost the award of 7 CP by falling." in table.news(table.player)
    undoing.undo(tempted.entries.get(kind=Entry.Kind.FALL), by=table.gm)
    assert points(tempted) == (7, 0)


def test_an_evil_deed_judged_on_the_same_screen_holds_the_award_back(table):
    ana = table.character(dsp=1, fp=1)
    table.adventure(awards={ana: 7}, deeds={rolling.spend_force_point(ana, by=table.player).entry: Deed.EVIL})
    assert points(ana) == (0, 7)
    Question.objects.get().answer(False, by=table.gm)
    assert points(ana) == (7, 0)


def test_credits_go_to_the_whole_party_at_once_and_are_undone_with_the_award(table, tempted):
    event = table.calendar.award({tempted: 2}, by=table.gm, credits=1500)
    assert [str(entry) for entry in event.entries.all()][1:] == ["Paid 1,500 credits"]
    assert (points(tempted), tempted.balances()[Currency.CREDITS]) == ((0, 9), 1500)
    undoing.undo(event.entries.last(), by=table.gm)
    assert (points(tempted), tempted.balances()[Currency.CREDITS]) == ((0, 7), 0)


def test_everyone_leaves_out_someone_who_fell_while_the_page_was_open(table, signed_in):
    ana, bo = table.character(), table.character("Bo", by=table.other)
    dark_side.declare_fallen(ana, by=table.gm)
    signed_in(table.gm).post(reverse("award", args=[table.campaign.pk]), {"everyone": 5})
    assert (cp(ana), cp(bo)) == (0, 5)


def test_a_mistaken_award_is_undone_from_the_chronicle_and_given_again(table, signed_in):
    ana, bo = table.character(cp=13), table.character("Bo", by=table.other)
    event = table.award({ana: 80, bo: 80})
    assert event.text == "Awarded 80 CP each to Ana and Bo."
    gm, chronicle = signed_in(table.gm), reverse("chronicle", args=[table.campaign.pk])
    undo = reverse("undo", args=[event.entries.first().pk])
    assert (undo in gm.get(chronicle).text, undo in signed_in(table.player).get(chronicle).text) == (True, False)
    shifts = preview(event.entries.first(), by=table.gm).shifts
    assert [(shift.character, shift.before, shift.after) for shift in shifts] == [(ana, 93, 13), (bo, 80, 0)]
    assert "<strong>13 CP</strong>" in gm.get(undo).text
    answer = gm.post(undo, {"expected": " ".join(str(entry.pk) for entry in event.entries.all()), "award_again": "on"})
    assert (answer.url, cp(ana)) == (reverse("award", args=[table.campaign.pk]), 13)
    assert "/undo/" not in gm.get(chronicle).text


def test_undoing_a_fall_that_was_written_as_a_correction_pays_it_too(table, tempted):
    corrections.correct(tempted, numbers(fallen=True), {}, by=table.gm, reason="Ticked by mistake")
    assert points(tempted) == (0, 0)
    undoing.undo(tempted.entries.get(kind=Entry.Kind.CORRECTION), by=table.gm)
    assert points(tempted) == (0, 7)
