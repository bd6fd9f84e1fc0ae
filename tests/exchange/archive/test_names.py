"""A character who arrives takes the new campaign's spellings, and its adventures only from then on."""

from characters.calendar.calendar import Calendar
from characters.history.past_sheet import adventures_of
from characters.house_rules.powers import CampaignPowers
from characters.house_rules.tables import CampaignTables
from characters.rules.rulebook import rulebook
from powers import tables
from tests.cast import fresh
from tests.characters.own_powers import add_power, values
from tests.exchange.archive.scenes import brought_in, exported_character


def test_a_power_and_a_species_that_are_spelled_otherwise_here_still_work(table, core):
    human = next(row for row in tables.rows("species") if row["name"] == "Human")
    add_power(table, "Storm call")
    CampaignTables(table.campaign).save_species(human | {"name": "Zor'b"}, by=table.gm)
    CampaignPowers(core).add("Storm Call", values(), by=table.outsider)
    CampaignTables(core).save_species(human | {"name": "Zorb"}, by=table.outsider)
    file = exported_character(table.character(species="Zor'b", powers=["Storm call"]), table.player)
    sheet = brought_in(file, core, by=table.player, gm=table.outsider).sheet()
    assert sheet.powers == ["Storm Call"]
    assert rulebook(fresh(core)).species_of(sheet).name == "Zorb"


def test_its_history_offers_no_adventure_that_ended_before_it_came(table, core):
    file = exported_character(table.character(), table.player)
    Calendar(core).start_adventure(by=table.outsider)
    Calendar(core).end_adventure(by=table.outsider)
    assert not adventures_of(brought_in(file, core, by=table.player, gm=table.outsider))
