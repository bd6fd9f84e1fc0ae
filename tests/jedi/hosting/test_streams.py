"""Live updates as the wire sees them."""

from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import pytest
from django.db import connection, transaction

from campaigns.models import Role
from campaigns.refusal import Refusal
from campaigns.writes import Audience
from characters.audit import audit
from characters.models import Entry
from characters.undo.undoing import preview
from jedi.hosting.live import listener, route
from tests.cast import fresh
from tests.real_server import PATIENCE, RealServer

CHANGED, HEARTBEAT = "data: changed", ":"


@pytest.fixture
def site(transactional_db):
    site = RealServer()
    yield site
    site.stop()


@pytest.fixture
def stream(site, table, signed_in):
    with ExitStack() as stack:

        def stream(user, *, client=None, seen=None, port=site.port):
            cookies = (client or signed_in(user)).cookies.output(attrs=[], header="", sep=";") if user else ""
            line = stack.enter_context(closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)))
            seen = seen or revision(table, table.gm if user in (None, table.outsider) else user)
            line.request("GET", f"/live/{table.campaign.pk}?seen={seen}", headers={"Cookie": cookies})
            response = line.getresponse()
            assert response.status != 200 or event(response) == HEARTBEAT
            return response

        yield stream


def event(response):
    return (response.readline() + response.readline()).decode().strip()


def revision(table, user):
    return fresh(table.campaign).revision_for(table.campaign.member(user))


def rename(table, *, secretly=False):
    with table.campaign.changing(table.gm, audience=Audience.of(secret=secretly)):
        table.campaign.name = "Inner Rim"
        table.campaign.save(update_fields=["name"])


def test_a_write_moves_the_revision_once_however_its_locks_nest(table):
    ana = table.character()
    before = fresh(table.campaign).revision
    with table.campaign.locked():
        table.award({ana: 3})
        Entry.objects.move_credits(ana, 5, by=table.player)
    assert fresh(table.campaign).revision == before + 1


def test_reading_a_refusal_a_rollback_and_a_write_that_nobody_hears_of_are_no_change(table):
    ana = table.character()
    entry = table.award({ana: 3}).entries.get()
    before = revision(table, table.gm)
    audit()
    preview(entry, by=table.gm)
    with suppress(Refusal):
        Entry.objects.move_credits(ana, -5, by=table.player)
    with transaction.atomic():
        rename(table)
        transaction.set_rollback(True)
    table.campaign.member(table.player).read_notices(at_least=5)
    assert revision(table, table.gm) == before


def test_every_member_on_every_server_hears_that_something_changed_and_no_more(table, stream):
    second = RealServer()
    try:
        streams = [stream(table.gm), stream(table.player), stream(table.other, port=second.port)]
        rename(table)
        assert [event(each) for each in streams] == [CHANGED] * 3
    finally:
        second.stop()


def test_a_stranger_and_an_outsider_get_no_stream(table, stream):
    assert stream(None).status == stream(table.outsider).status == 404


def test_a_page_that_missed_a_change_is_told_as_it_connects(table, stream):
    seen = revision(table, table.player)
    rename(table)
    assert event(stream(table.player, seen=seen)) == CHANGED


def test_a_secret_reaches_the_gm_and_leaves_no_trace_for_a_player(table, site, stream):
    seen = revision(table, table.player)
    gm, player = stream(table.gm), stream(table.player)
    rename(table, secretly=True)
    assert event(gm) == CHANGED
    site.stop()
    assert player.read() == b""
    assert revision(table, table.player) == seen


def test_a_gm_who_was_made_a_player_hears_no_more_secrets(table, site, stream):
    seat = table.campaign.member(table.other)
    seat.change_role(Role.GM, by=table.gm)
    gm, former = stream(table.gm), stream(table.other)
    seat.change_role(Role.PLAYER, by=table.gm)
    assert event(gm) == event(former) == CHANGED
    rename(table, secretly=True)
    assert event(gm) == CHANGED
    site.stop()
    assert former.read() == b""


@pytest.mark.parametrize("how", ["removed", "signed out", "new password", "campaign deleted"])
def test_a_stream_ends_without_another_word_when_its_holder_has_no_place(table, stream, signed_in, how):
    client = signed_in(table.player)
    player = stream(table.player, client=client)
    match how:
        case "removed":
            table.campaign.member(table.player).remove(by=table.gm)
        case "signed out":
            client.logout()
            rename(table)
        case "new password":
            table.player.set_password("another long password")
            table.player.save()
            rename(table)
        case "campaign deleted":
            table.campaign.erase(by=table.gm)
    assert player.read() == b""


def test_at_a_quiet_table_there_is_a_heartbeat_and_a_sign_out_is_still_noticed(
    table, site, stream, signed_in, monkeypatch
):
    monkeypatch.setattr(route, "HEARTBEAT", 0.05)
    monkeypatch.setattr(listener, "RECHECK_EVERY", 0.05)
    site.stop()
    site.start()
    client = signed_in(table.player)
    player = stream(table.player, client=client)
    assert event(player) == HEARTBEAT
    client.logout()
    assert b"changed" not in player.read()


def test_a_change_made_while_the_listener_was_cut_off_arrives_once_it_is_back(table, stream):
    player = stream(table.player)
    listeners = "FROM pg_stat_activity WHERE application_name = %s AND datname = current_database()"
    with connection.cursor() as cursor:
        while not cursor.execute(f"SELECT pg_terminate_backend(pid, 5000) {listeners}", [listener.NAME]).fetchall():
            rename(table)
            assert event(player) == CHANGED
    rename(table)
    assert event(player) == CHANGED


def test_a_refetch_leaves_a_message_for_the_page_that_will_show_it(table, signed_in):
    gm, settings = signed_in(table.gm), f"/campaigns/{table.campaign.pk}/settings/"
    gm.post(settings, {"name": "Inner Rim"})
    assert "Saved." not in gm.get(settings, headers={"X-Live": "1"}).text
    assert "Saved." in gm.get(settings).text


def test_where_there_are_no_streams_a_page_asks_for_none(table, signed_in):
    assert "live.js" not in signed_in(table.gm).get(table.campaign.get_absolute_url()).text
