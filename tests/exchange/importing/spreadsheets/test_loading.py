"""A spreadsheet's way through the pages."""

from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaigns.models import Campaign
from characters.house_rules.powers import CampaignPowers
from characters.rules.lore import lore
from characters.rules.rulebook import default_rulebook, rulebook
from d6.powers import Catalogue
from exchange.formats.cells import write_csv
from exchange.importing.batches import rows_of
from exchange.importing.converting import convert
from exchange.importing.models import Import
from exchange.importing.spreadsheets.reading import read_powers
from exchange.importing.spreadsheets.row_to_form import RowToForm
from exchange.importing.spreadsheets.writing import power_rows
from powers.catalogue import built_in
from powers.own.catalogue import AmendedCatalogue, blank
from powers.own.values import power_from, values_of
from tests.cast import fresh
from tests.characters.own_powers import QUENCH, add_power

HEADER = "Name,Control,Alter,Requires,Kept up,Effect\n"


@pytest.fixture
def gm(table, signed_in):
    return signed_in(table.gm)


def drop(client, campaign, content, name="powers.csv"):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    assert client.post(reverse("bring_in", args=[campaign.pk]), {"file": file}).status_code == 302
    return Import.objects.first()


def rows(batch):
    return list(rows_of(batch).values())


def save(client, batch, *ticked):
    return client.post(batch.get_absolute_url(), {"offered": "1 2 3 4", "ticked": ticked})


def test_only_the_ticked_rows_are_saved_whatever_their_order(table, gm):
    text = "Inferno,0,25,Kindle; telekinisis,no,It all burns. Run.\nKindle,Easy,10,None,TRUE,A flame.\nNope,5,,,,\n"
    batch = drop(gm, table.campaign, HEADER + text)
    assert [row.outcome for row in rows(batch)] == ["new"] * 3
    assert not table.campaign.own_powers.exists()

    assert "Inferno requires Kindle, which is left out" in save(gm, batch, 1).text
    save(gm, batch, 1, 2)
    powers = rulebook(fresh(table.campaign)).powers
    inferno, kindle = powers["Inferno"], powers["Kindle"]
    assert (inferno.requires, inferno.summary) == (("Kindle", "Telekinesis"), "It all burns.")
    assert [(roll.skill, str(roll.base)) for roll in inferno.rolls] == [("alter", "Very Difficult")]
    assert (kindle.skills, kindle.kept_up, inferno.kept_up) == (("control", "alter"), True, False)
    assert "Nope" not in powers
    assert table.campaign.events.last().text == "New to the campaign's powers: Inferno and Kindle."


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Aa,5,,Bb,,\nBb,5,,Aa,,", "run in a circle: Aa → Bb → Aa"),
        ("Life Detection,,,Life Sense,,", "run in a circle: Life Detection → Life Sense → Life Detection"),
        ("Aa,5,,Moonwalk,,", "requires “Moonwalk”, which is neither"),
        ("Aa,5,,Bb,,\nBb,lots,,,,", "requires Bb, whose row can't be read"),
        ("Aa,0,0,,,", "no difficulty for any Force skill"),
        ("Aa,5,,,perhaps,", "Kept up: “perhaps” is neither yes nor no"),
        ("Aa,5,,,,Hot, very hot", "more cells than there are headings"),
        (",5,,,,", "no name"),
        (f"{'A' * 61},5,,,,", "Name: Ensure this value has at most 60"),
    ],
)
def test_a_row_that_cannot_be_read_says_why_and_is_never_saved(table, gm, text, fault):
    batch = drop(gm, table.campaign, HEADER + text)
    assert fault in " ".join(rows(batch)[0].faults)
    assert "Tick at least one" in save(gm, batch, 1).text


def test_a_row_is_corrected_and_a_wrong_match_undone(table, gm):
    batch = drop(gm, table.campaign, HEADER + "Force Lighting,,Esay,,,A lamp.")
    assert rows(batch)[0].name == "Force Lightning"
    cells = {"name": "Force Lighting", "roll-alter": "Easy", "description": "A lamp.", "as_written": "on"}
    gm.post(batch.items.get().get_absolute_url(), cells)
    save(gm, batch, 1)
    assert [(row.name, row.is_own) for row in table.campaign.own_powers.all()] == [("Force Lighting", True)]


def test_a_built_in_power_changes_only_if_ticked_and_only_where_the_row_speaks(table, gm):
    before = rulebook(fresh(table.campaign)).powers["Telekinesis"]
    batch = drop(gm, table.campaign, "Power,Alter\nTelekinisis,20\n")
    [row] = rows(batch)
    assert (row.outcome, row.is_suggested, row.changes[0]) == ("would change", False, ("Alter", "Varies", "Difficult"))
    save(gm, batch, 1)
    after = rulebook(fresh(table.campaign)).powers["Telekinesis"]
    assert (str(after.rolls[0].base), after.kept_up, after.description) == ("Difficult", True, before.description)


def test_skills_may_be_named_in_one_column_and_their_difficulty_in_another(table, gm):
    [row] = rows(drop(gm, table.campaign, "Power,Type,Difficulty\nHush,Control and Sense powers,Easy\n"))
    assert row.summary == "control Easy · sense Easy"


def test_one_difficulty_serves_the_skills_that_are_ticked_or_else_is_said_to_be_unread(table, gm):
    text = "Power,Control,Alter,Difficulty\nHush,x,1,20\nHum,10,,Heroic\n"
    hush, hum = rows(drop(gm, table.campaign, text))
    assert (hush.summary, hum.summary) == ("control Difficult · alter Difficult", "control Easy")
    assert hum.remarks == ["Its difficulty of “Heroic” is for no skill in particular, and was not read."]
    assert convert(text.encode())["powers"][0]["difficulties"] == {"control": "20", "alter": "20"}


def test_an_export_changes_nothing_here_and_makes_the_same_powers_elsewhere(table, gm):
    two_tables = {
        "roll-alter-ask1": "Wind",
        "roll-alter-rows1": "Calm: +0\nGale: +5",
        "effect-1-does": "adds to a skill",
    }
    more = {"effect-1-amount": "-1D", "effect-1-skill": "search", "dark_side_if": "In anger: 2", "secret": "on"}
    assert gm.post(reverse("new_power", args=[table.campaign.pk]), QUENCH | two_tables | more).status_code == 302
    add_power(table, "=Ōren's; Gift", "Quench", summary="@SUM(A1)", description=['He said "no".', "-1D"])
    add_power(table, "Last", "=Ōren's; Gift", "Concentration")
    changed = values_of(rulebook(fresh(table.campaign)).powers["Life Sense"]) | {"kept_up": False, "requires": {}}
    CampaignPowers(table.campaign).change("Life Sense", changed, by=table.gm)
    content, workbook = (gm.get(reverse(f"powers_{end}", args=[table.campaign.pk])).content for end in ("csv", "xlsx"))
    assert read_powers(workbook) == read_powers(content.decode("utf-8-sig"))

    again = rows(drop(gm, table.campaign, content))
    assert [(row.name, row.faults, row.changes) for row in again if row.outcome != "no change"] == []

    elsewhere = Campaign.objects.start(by=table.gm, name="Elsewhere")
    batch = drop(gm, elsewhere, content)
    save(gm, batch, *(item.number for item in batch.items.all()))
    here, there = lore(fresh(table.campaign)).amended, lore(fresh(elsewhere)).amended
    assert {name: values_of(power) for name, power in there.powers.items()} == {
        name: values_of(power) for name, power in here.powers.items()
    }
    assert there.secrets == ["Quench"]


@pytest.mark.parametrize("name", ["Force Push", "Dim Another's Senses", "Drain Life Essence", "Battle Meditation"])
def test_a_downloaded_row_makes_the_same_effects_and_result_tables_in_a_new_power(name):
    book, power = default_rulebook(), replace(built_in()[name], requires=())
    content = write_csv(power_rows(AmendedCatalogue(Catalogue([power]), []), book))
    [written] = read_powers(content.decode("utf-8-sig")).powers
    copy = RowToForm(written.cells, blank(name), book, secret=False)
    assert copy.faults == []
    assert values_of(power_from(copy.form.values, copy.power)) == values_of(power)


def test_a_row_from_0_1_0_that_replaces_an_effect_does_not_inherit_its_condition():
    cells = {"effect-0-does": "adds to Force rolls", "effect-0-amount": "+1D"}
    row = RowToForm(cells, built_in()["Drain Life Essence"], default_rulebook(), secret=False)
    assert row.form.values["effects"][0]["only_if"] == ""


def test_a_player_is_told_that_a_spreadsheet_is_for_the_gm(table, signed_in):
    file = SimpleUploadedFile("powers.csv", f"{HEADER}Aa,5,,,,".encode())
    response = signed_in(table.player).post(reverse("bring_in", args=[table.campaign.pk]), {"file": file})
    assert "only a GM can bring in" in response.text
    assert not Import.objects.exists()


def test_a_time_that_is_a_bare_number_is_in_rounds(table, gm):
    read = rows(drop(gm, table.campaign, "Power,Sense,Time\nAa,5,1\nBb,5,10.0\nCc,5,An hour\n"))
    assert [row.values["time_to_use"] for row in read] == ["1 round", "10 rounds", "An hour"]


def test_a_number_does_not_replace_a_table_that_other_rules_depend_on(table, gm):
    [row] = rows(drop(gm, table.campaign, "Power,Sense\nPostcognition,20\n"))
    assert (row.outcome, "difficulty stays" in row.remarks[0]) == ("no change", True)


def test_each_row_says_what_became_of_its_bare_numbers(table, gm):
    batch = drop(gm, table.campaign, "Power,Sense,Alter,Time\nHush,15,Easy,10\n")
    assert "Read sense 15 as Moderate and time 10 as 10 rounds." in gm.get(batch.get_absolute_url()).text
