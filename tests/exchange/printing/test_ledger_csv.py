import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Currency, Entry
from characters.undo import undoing
from tests.cast import pip


@pytest.fixture
def download(table, signed_in):
    client = signed_in(table.other)
    return lambda character: client.get(reverse("ledger_csv", args=[character.pk]))


def rows(response):
    """A cell that isn't quoted is read as a number."""
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")), quoting=csv.QUOTE_NONNUMERIC))


def test_each_entry_is_a_row_whose_amounts_are_numbers_that_add_up(table, download):
    ana = table.character("Åna", control="3D+1", cp=20, credits=1_500)
    table.approved(ana, pip("control", "Concentration"), table.teacher(ana))
    table.downtime(5)
    undoing.undo(Entry.objects.move_credits(ana, -1_200, by=table.player, note="Дроид,\n“used”"), by=table.gm)

    response = download(ana)
    assert response.content.startswith(b"\xef\xbb\xbf")
    found = rows(response)
    assert [row["Entry"] for row in found] == list(range(1, ana.entries.count() + 1))
    for currency in (Currency.CP, Currency.DAYS, Currency.CREDITS):
        total = sum(row[currency.label] or 0 for row in found)
        assert total == found[-1][f"{currency.label}, balance"] == ana.balances()[currency]
    assert "control 3D+1 → 3D+2; Concentration no → yes" in [row["Changes"] for row in found]
    spent, undo = found[-2:]
    assert (spent["Credits"], spent["Reason"], spent["By"]) == (-1_200, "Дроид,\n“used”", "player")
    assert (spent["Undone by"], undo["Undoes"]) == (undo["Entry"], spent["Entry"])


@pytest.mark.parametrize("note", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1"])
def test_what_users_type_never_becomes_a_formula(table, download, note):
    ana = table.character()
    Entry.objects.move_credits(ana, 1, by=table.player, note=note)
    assert rows(download(ana))[-1]["Reason"] == f"'{note}"


def test_more_entries_take_no_more_queries(table, download):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            download(ana)
        return len(captured)

    ana = table.character()
    download(ana)  # the first request reads the campaign's own rules, which are then cached
    few = queries()
    table.adventure()
    for _ in range(4):
        undoing.undo(Entry.objects.move_credits(ana, 5, by=table.player), by=table.gm)
    assert queries() == few
