"""A sheet is remembered between requests. Whatever is done at the table, it must read as if it were drawn afresh."""

import re
from random import Random

import pytest
from django.urls import reverse

from campaigns import memory
from characters.models import Item
from characters.sheet.story import PASSAGES, Story
from d6.checks import INITIATIVE
from d6.wounds import Harm
from play.models import Roll
from play.moves import rolling, rounds, wounds
from tests.cast import pip

HTMX = {"HX-Request": "true"}


def without_keys(page):
    return re.sub(r'name="(once|csrfmiddlewaretoken)" value="[^"]+"', "", page.text)


@pytest.fixture
def ana(table):
    return table.character(control="3D", cp=40, fp=3, powers=["Concentration"])


def test_no_change_leaves_anyone_a_stale_sheet(table, ana, signed_in, monkeypatch):
    master, player, gm = table.teacher(ana), table.player, table.gm
    changes = [
        lambda: rolling.roll(ana, INITIATIVE, by=player, dice=Random(1)),
        lambda: rounds.take_back(ana, ana.moves.last().pk, by=player),
        lambda: wounds.mark_harm(ana, Harm.WOUNDED, by=gm),
        lambda: rolling.declare_actions(ana, 2, by=player),
        lambda: rolling.spend_force_point(ana, by=player),
        lambda: table.ask(ana, pip("control"), master),
        lambda: master.retire(by=gm),
        lambda: Item(character=ana, name="Rope").add(by=player),
        lambda: Story(ana, table.campaign.member(player)).write(PASSAGES["quote"], "Not yet."),
        lambda: table.campaign.member(player).read_notices(at_least=5),
        lambda: table.campaign.member(table.other).change_role("gm", by=gm),
        lambda: table.campaign.member(player).remove(by=player),
    ]
    clients = [signed_in(user) for user in (player, table.other, gm)]

    def sheets():
        return [without_keys(client.get(ana.get_absolute_url())) for client in clients]

    before = sheets()
    for change in changes:
        change()
        remembered = sheets()
        monkeypatch.setattr(memory, "_memory", memory.Memory())
        assert remembered == sheets() != before
        before = remembered


def test_a_sheet_that_has_not_changed_and_its_quotes_take_one_query_beyond_the_sign_in(
    table, ana, signed_in, django_assert_num_queries
):
    client = signed_in(table.player)
    client.get(ana.get_absolute_url())
    with django_assert_num_queries(3):
        client.get(ana.get_absolute_url())
    for what in ("force:control", "skill:dodge", "power:"):
        with django_assert_num_queries(3):
            client.get(reverse("train", args=[ana.pk]), {"what": what}, headers=HTMX)


def test_a_plain_roll_is_answered_with_its_result_alone_and_counts_once(table, ana, signed_in):
    client, tap = signed_in(table.player), {"what": "attribute:dexterity", "once": "a key"}
    first, again = (client.post(reverse("roll_at_once", args=[ana.pk]), tap, headers=HTMX) for _ in range(2))
    roll = Roll.objects.get()
    assert f">{roll.total}</strong>" in first.text
    assert "+1 CP" in first.text
    assert 'id="ratings"' not in first.text
    assert again.url == f"{ana.get_absolute_url()}?move={roll.move_id}"
