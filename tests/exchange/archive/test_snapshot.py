from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from characters.models import Entry
from tests.cast import Table, fresh
from tests.exchange.archive.scenes import exported


@pytest.mark.django_db(transaction=True)
def test_play_goes_on_during_an_export_and_is_not_in_it():
    table = Table()
    ana = table.character()
    before = exported(table.campaign, table.gm)

    def earn():
        try:
            connection.cursor().execute("SET lock_timeout = '20s'")  # only so that a failure doesn't hang
            Entry.objects.move_credits(fresh(ana), 5, by=table.player)
        finally:
            connection.close()

    def meanwhile(execute, sql, *rest):
        if "characters_line" in sql:
            player.submit(earn).result()
        return execute(sql, *rest)

    with ThreadPoolExecutor(1) as player, connection.execute_wrapper(meanwhile):
        assert exported(table.campaign, table.gm) == before
    assert b"Received credits" in exported(table.campaign, table.gm)
