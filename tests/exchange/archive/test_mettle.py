import json

import pytest

from campaigns.models import Campaign
from campaigns.refusal import Refusal
from characters.creation.copying import copy_character
from characters.undo import undoing
from exchange.archive.tables import METTLE
from tests.exchange.archive.scenes import brought_in, content, exported, exported_character, lived_in_mettle, moved
from tests.mettle.cast import MELEE, TRAPS, MettleTable, ranks, xp
from tests.round_trip import assert_characters_survive_a_move


@pytest.fixture
def table(db, round_trips):
    table = MettleTable()
    yield table
    table.assert_left_in_order(round_trips)


@pytest.fixture
def bill(table):
    return lived_in_mettle(table)


def test_a_mettle_campaign_comes_out_the_same_and_its_purchases_go_on(table, bill):
    before = exported(table.campaign, table.gm)
    assert json.loads(before).keys() >= {each.name for each in METTLE}
    campaign = moved(before, table.gm)
    assert content(exported(campaign, table.gm)) == content(before)

    copy = campaign.characters.get(name="Bill")
    undoing.undo(copy.entries.get(kind="purchase"), by=table.gm)
    copy.purchases.waiting().get().approve(by=table.gm)
    assert (xp(copy), ranks(copy)[MELEE], TRAPS in ranks(copy)) == (7, 2, False)


def test_a_mettle_character_moves_to_a_mettle_campaign_and_to_no_other(table, bill):
    copy_character(bill, table.campaign, by=table.gm)
    assert_characters_survive_a_move()
    file, gm = exported_character(bill, table.player), table.outsider
    copy = brought_in(file, Campaign.objects.start(by=gm, name="Fens", game="mettle"), by=gm, gm=gm)
    assert (ranks(copy), xp(copy), str(copy.purchases.first().teacher)) == (ranks(bill), 7, "Old Marta")
    with pytest.raises(Refusal, match="Bill is made for Mettle, and Core plays another game"):
        brought_in(file, Campaign.objects.start(by=gm, name="Core"), by=gm, gm=gm)
