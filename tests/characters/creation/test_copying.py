"""A copy neither loses nor escapes what the GM has yet to settle."""

import pytest

from campaigns.refusal import Refusal
from characters.creation.copying import copy_character
from characters.models import Currency
from d6.dark_side import Deed
from play.moves import rolling


@pytest.mark.parametrize(("deed", "points"), [(Deed.HEROIC, (2, 0)), (Deed.EVIL, (1, 1))])
def test_a_copy_waits_for_a_spent_force_point_to_be_settled(table, deed, points):
    ana, bo = table.character(fp=2), table.character("Bo", fp=2)
    table.calendar.start_adventure(by=table.gm)
    spent = rolling.spend_force_point(ana, by=table.player).entry
    with pytest.raises(Refusal, match="Force Point that is not settled"):
        copy_character(ana, table.campaign, by=table.player)
    copy_character(bo, table.campaign, by=table.player)

    table.calendar.end_adventure(by=table.gm, deeds={spent: deed})
    held = copy_character(ana, table.campaign, by=table.gm).balances()
    assert (held[Currency.FP], held[Currency.DSP]) == points


def test_the_gms_character_is_copied_since_its_force_points_are_never_settled(table):
    master = table.teacher(fp=2)
    rolling.spend_force_point(master, by=table.gm)
    assert copy_character(master, table.campaign, by=table.gm).balances()[Currency.FP] == 1
