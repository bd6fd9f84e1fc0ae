from concurrent.futures import ThreadPoolExecutor
from copy import copy
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from campaigns.api.models import Receipt
from characters.party import api as party
from tests.api.bots import Bot, faulty_fields, reasons
from tests.cast import Table, cp


@pytest.fixture
def ana(table):
    return table.character()


@pytest.fixture
def awards(table):
    return f"/campaigns/{table.campaign.pk}/awards"


def test_a_retry_counts_once_and_gets_the_first_answer(table, ana, awards):
    bot = Bot(table.gm)
    first = bot.post(awards, key="a", everyone=5)
    bot.do(awards, key="b", everyone=5)
    again = bot.post(awards, key="a", everyone=5)
    assert (again.status_code, again.content, again["Idempotent-Replayed"]) == (200, first.content, "true")
    assert cp(ana) == 10


def test_with_no_key_or_another_tokens_each_call_counts(table, ana, awards):
    for key in (None, None, "a", "a"):
        Bot(table.gm).do(awards, key=key, everyone=1)
    assert cp(ana) == 4


@pytest.mark.parametrize("key", ["a", "", "é", "k" * 256])
def test_a_key_that_is_spent_or_malformed_is_refused(table, ana, awards, key):
    bot = Bot(table.gm)
    bot.do(awards, key="a", everyone=5)
    assert faulty_fields(bot.post(awards, key=key, everyone=6)) == ["Idempotency-Key"]
    assert cp(ana) == 5


def test_a_refusal_leaves_the_key_free(table, awards):
    bot = Bot(table.gm)
    assert "at least one character" in reasons(bot.post(awards, key="a", everyone=5))
    ana = table.character()
    bot.do(awards, key="a", everyone=5)
    assert cp(ana) == 5


def test_a_write_whose_answer_fails_is_not_made(table, ana, awards, monkeypatch):
    monkeypatch.setattr(party, "described", None)
    with pytest.raises(TypeError):
        Bot(table.gm).post(awards, key="a", everyone=5)
    assert (cp(ana), Receipt.objects.count()) == (0, 0)


def test_receipts_are_cleared_after_a_week(table, ana, awards):
    bot = Bot(table.gm)
    for key, age in (("old", 8), ("recent", 6), ("new", 0)):
        bot.do(awards, key=key, everyone=1)
        Receipt.objects.filter(key=key).update(created_at=timezone.now() - timedelta(days=age))
    assert set(Receipt.objects.values_list("key", flat=True)) == {"recent", "new"}


def test_twins_sent_together_count_once(transactional_db):
    table, start = Table(), Barrier(4)
    ana, bot = table.character(), Bot(table.gm)

    def send(_):
        twin = copy(bot)
        twin.client = Client(headers={"Authorization": f"Bearer {bot.secret}"})
        start.wait()
        try:
            return twin.do(f"/campaigns/{table.campaign.pk}/awards", key="a", everyone=5)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(send, range(4))
    assert (others, cp(ana)) == ([first] * 3, 5)
