import csv

from django.urls import reverse

from characters.models import ShareLink
from mettle.sheet import spell
from tests.exchange.printing.sheets import pages, squeezed, words_in
from tests.mettle.cast import SUBTERFUGE, TRAPS
from tests.mettle.test_every_url import D6_WORDS, words


def test_the_pdf_and_the_link_show_a_mettle_sheet_and_nothing_of_d6(table, client):
    bill = table.character(ranks={SUBTERFUGE: 3, spell("Glow"): 1}, xp=5)
    table.approved(bill, TRAPS, table.teacher(bill))
    token = ShareLink.objects.make(bill, by=table.player).token
    page, pdf = (
        words(client.get(reverse("shared_sheet", args=[token]))),
        client.get(reverse("shared_pdf", args=[token])),
    )
    for shown in (squeezed(page), words_in(pdf.content)):
        expected = ["Dexterity 11", "Subterfuge +3", "narrows Subterfuge", "Glow rank 1", "Studies with Old Marta"]
        assert [text for text in expected if squeezed(text) not in shown] == []
    (paper,) = pages(pdf.content)
    assert not D6_WORDS.findall(paper.extract_text())


def test_the_ledger_as_csv_counts_xp_alone(table, signed_in):
    bill = table.character(xp=5)
    text = signed_in(table.player).get(reverse("ledger_csv", args=[bill.pk])).content.decode("utf-8-sig")
    *_, award = csv.DictReader(text.splitlines())
    assert {heading: cell for heading, cell in award.items() if "balance" in heading} == {
        "Experience points, balance": "5"
    }
