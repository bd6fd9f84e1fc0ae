import pytest
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, ProgrammingError, transaction

from campaigns.models import Campaign
from campaigns.refusal import Refusal
from characters.audit import audit
from characters.creation import corrections
from characters.models import Currency, Entry, Line
from characters.undo import undoing
from tests.cast import cp, numbers, pip, rating


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: Entry.objects.update(summary="Something else"),
        lambda: Line.objects.update(amount=99),
        lambda: Line.objects.all().delete(),
        lambda: Entry.objects.all().delete(),
    ],
)
def test_the_database_keeps_the_ledger_append_only(ana, tamper):
    with pytest.raises(ProgrammingError, match="pgtrigger"), transaction.atomic():
        tamper()


def test_the_database_refuses_a_balance_below_zero(ana):
    with pytest.raises(IntegrityError), transaction.atomic():
        Line.objects.create(entry=ana.entries.get(), currency=Currency.FP, amount=-1, balance=-1)


def test_an_entry_says_who_when_why_and_what(table, ana):
    table.downtime(4)
    entry = Entry.objects.adjust(ana, {Currency.CP: -3, Currency.FP: 1}, by=table.gm, reason="Spent at the table")
    assert (entry.actor, entry.day, entry.reason, entry.sequence) == (table.gm, 5, "Spent at the table", 3)
    assert [(str(line), line.balance) for line in entry.lines.all()] == [("−3 CP", 17), ("+1 FP", 1)]


def test_an_adjustment_is_the_gms_needs_a_reason_and_cannot_overdraw(table, ana):
    with pytest.raises(PermissionDenied):
        Entry.objects.adjust(ana, {Currency.CP: 99}, by=table.player, reason="Found them")
    for amounts, reason in [({Currency.CP: 1}, ""), ({Currency.CP: 0}, "Nothing"), ({Currency.CP: -21}, "Too much")]:
        with pytest.raises(Refusal):
            Entry.objects.adjust(ana, amounts, by=table.gm, reason=reason)
    assert ana.entries.count() == 1


def test_a_correction_records_only_what_differs(table, ana):
    corrections.correct(ana, numbers(control="4D", cp=18), {"name": "Ana Vo"}, by=table.gm, reason="Misread")
    entry = ana.entries.last()
    assert sorted(map(str, entry.changes)) == ["control 3D+1 → 4D", "sense 1D → none"]
    assert (entry.amounts, ana.name) == ({Currency.CP: -2}, "Ana Vo")


def test_a_correction_from_a_stale_form_would_lose_points_and_is_refused(table, ana):
    version = ana.ledger_version()
    table.award({ana: 5})
    with pytest.raises(Refusal, match=r"Awarded 5 CP \(\+5 CP\)"):
        corrections.correct(ana, numbers(control="4D", cp=20), {}, by=table.gm, reason="Misread", version=version)
    assert (cp(ana), rating(ana, "control")) == (25, "3D+1")


def test_saving_it_again_changes_only_what_was_edited(table, ana):
    version, typed = ana.ledger_version(), numbers(control="4D", sense="1D", cp=20, fp=4)
    table.award({ana: 5})
    table.approved(ana, pip("sense"))
    table.downtime(30)
    held = cp(ana)
    corrections.correct(ana, typed, {}, by=table.gm, reason="Misread", version=version, seen=ana.ledger_version())
    assert (cp(ana), ana.balances()[Currency.FP]) == (held, 4)
    assert (rating(ana, "control"), rating(ana, "sense")) == ("4D", "1D+1")


def test_a_correction_that_overtakes_a_paid_step_refunds_it(table, ana):
    table.approved(ana, pip("control"))
    corrections.correct(ana, numbers(control="4D", cp=14), {}, by=table.gm, reason="It was 4D all along")
    assert (ana.trainings.get().state, cp(ana)) == ("pending", 20)


def test_the_audit_counts_and_names_every_mismatch(table, ana):
    training = table.approved(ana, pip("control"))
    with transaction.atomic():
        ana.balance_rows.update(amount=99)
        ana.stat_rows.filter(name="sense").delete()
        ana.trainings.update(character_points=1)
        result = audit()
        transaction.set_rollback(True)
    assert (result.campaigns, result.characters, result.entries) == (1, 1, 2)
    assert [mismatch.partition(": ")[2] for mismatch in result.mismatches] == [
        "Character Points: the sheet has 99, the ledger 14",
        "sense: the sheet has none, the ledger 1D",
        f"“{training.title}” is approved at 1 CP, but the ledger has 6 paid",
    ]


def test_deleting_a_campaign_is_the_one_way_out(table, ana, master):
    table.adventure(awards={ana: 3}, downtime=9)
    undoing.undo(table.approved(ana, pip("control"), master).entries.first(), by=table.gm)
    with pytest.raises(PermissionDenied):
        table.campaign.erase(by=table.player)
    table.campaign.erase(by=table.gm)
    assert not Campaign.objects.exists()
    assert not Entry.objects.exists()
