"""Real connections, let go at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

import pytest
from django.db import connection, transaction
from django.urls import reverse

from campaigns import writes
from campaigns.models import Campaign, Invitation, Role, User
from campaigns.refusal import Refusal
from characters.models import Character, Currency, Entry, Training
from characters.training.models import Queue
from characters.undo import undoing
from tests.cast import cp, pip

pytestmark = pytest.mark.django_db(transaction=True)


def race(*acts):
    """Run each on its own connection. Returns what each returned, or its refusal."""
    start = Barrier(len(acts))

    def run(act):
        try:
            connection.ensure_connection()
            start.wait()
            return act()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as pool:
        return list(pool.map(run, acts))


def refusals(results):
    return sum(isinstance(result, Refusal) for result in results)


def test_racing_approvals_charge_once(table, ana):
    table.ask(ana, pip("control"))
    results = race(*[lambda: Training.objects.get().approve(by=table.gm)] * 6)
    assert (refusals(results), cp(ana)) == (5, 14)


def test_an_approval_racing_an_adjustment_never_overdraws(table, ana):
    table.ask(ana, pip("control"))
    results = race(
        lambda: Training.objects.get().approve(by=table.gm),
        lambda: Entry.objects.adjust(Character.objects.get(), {Currency.CP: -18}, by=table.gm, reason="A fine"),
    )
    assert refusals(results) == 1
    assert cp(ana) in (14, 2)


def test_racing_undos_reverse_once(table, ana):
    award = table.award({ana: 5})
    assert refusals(race(*[lambda: undoing.undo(award.entries.get(), by=table.gm)] * 4)) == 3
    assert cp(ana) == 20


def test_it_is_the_lock_that_keeps_two_requests_from_promising_the_same_cp(table, monkeypatch):
    def ask_twice(character):
        race(
            *[lambda: Training.objects.request(Character.objects.get(pk=character.pk), pip("control"), by=table.player)]
            * 2
        )
        return Queue(character).points_left

    assert ask_twice(table.character(control="4D", cp=10)) == 2

    both_have_read = Barrier(2)
    save = Training.save

    @contextmanager
    def no_lock(campaign):
        with transaction.atomic(), writes.writing(campaign) as write:
            yield write

    unguarded = table.character("Bo", control="4D", cp=10)
    monkeypatch.setattr(Campaign, "locked", no_lock)
    monkeypatch.setattr(Training, "save", lambda self: (both_have_read.wait(10), save(self)))
    assert ask_twice(unguarded) == -6


@pytest.mark.parametrize("route", ["award", "train"])
def test_a_double_click_counts_once(table, ana, signed_in, route):
    url = reverse(route, args=[table.campaign.pk if route == "award" else ana.pk])
    form = {"once": "one key", "everyone": "4", "what": "force:control", "teacher": "alone"}
    clients = [signed_in(table.gm) for _ in range(4)]
    responses = race(*[lambda client=client: client.post(url, form) for client in clients])
    assert len({(response.status_code, response.url) for response in responses}) == 1
    assert cp(ana) == (24 if route == "award" else 14)


def test_a_link_that_works_once_lets_one_racer_in(table):
    Invitation.objects.to_campaign(table.campaign, by=table.gm, role=Role.GM)
    results = race(*[lambda name=name: Invitation.objects.get().accept(User(username=name)) for name in "abc"])
    assert (refusals(results), User.objects.filter(username__in="abc").count()) == (2, 1)


def test_reading_news_waits_for_no_write(table, ana):
    member = table.campaign.member(table.player)
    for reason in ("First", "Second"):
        Entry.objects.adjust(ana, {Currency.CP: 1}, by=table.gm, reason=reason)
    with table.campaign.locked():
        member.notices.filter(text__endswith="First").update(url="/")
        race(lambda: member.read_notices(at_least=5))
    assert [notice.text[-5:] for notice in member.notices.filter(seen=False)] == ["First"]
