"""A copy neither loses nor escapes what the GM has yet to settle."""

import pytest
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.creation.copying import copy_character
from characters.models import Currency
from d6.dark_side import Deed, Lure
from play.moves import rolling
from tests.play.playing import JEDI, use
from tests.refusals import refused


@pytest.mark.parametrize(("deed", "points"), [(Deed.HEROIC, (2, 0)), (Deed.EVIL, (1, 1))])
def test_a_copy_waits_for_a_spent_force_point_to_be_settled(table, deed, points):
    ana, bo = table.character(fp=2), table.character("Bo", fp=2)
    table.calendar.start_adventure(by=table.gm)
    spent = rolling.spend_force_point(ana, by=table.player).entry
    with refused(Code.UNSETTLED, "Force Point that is not settled"):
        copy_character(ana, table.campaign, by=table.player)
    copy_character(bo, table.campaign, by=table.player)

    table.calendar.end_adventure(by=table.gm, deeds={spent: deed})
    held = copy_character(ana, table.campaign, by=table.gm).balances()
    assert (held[Currency.FP], held[Currency.DSP]) == points


def test_the_gms_character_is_copied_since_its_force_points_are_never_settled(table):
    master = table.teacher(fp=2)
    rolling.spend_force_point(master, by=table.gm)
    assert copy_character(master, table.campaign, by=table.gm).balances()[Currency.FP] == 1


@pytest.mark.parametrize(("yes", "points"), [(True, 2), (False, 1)])
def test_a_copy_waits_for_the_gm_to_judge_a_dark_side_point(table, yes, points):
    ana, bo = table.character(powers=["Resist Stun"], dsp=1, **JEDI), table.character("Bo")
    use(ana, "Resist Stun", lure=Lure.ACCEPTED)
    with pytest.raises(Refusal, match="Dark Side Point that the GM has yet to judge"):
        copy_character(ana, table.campaign, by=table.player)
    copy_character(bo, table.campaign, by=table.player)

    ana.questions.get().answer(yes, by=table.gm)
    for fall in ana.questions.open():
        fall.roll_to_fall(by=table.player, face=6)
    assert copy_character(ana, table.campaign, by=table.gm).balances()[Currency.DSP] == points


def test_the_form_says_what_the_copy_would_be_called(table, signed_in):
    ana = table.character("Ana <b>")
    page = signed_in(table.player).get(reverse("manage", args=[ana.pk])).text
    assert "Left blank, it is Ana &lt;b&gt; 2 here." in page
