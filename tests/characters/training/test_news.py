"""What reaches a player's inbox, and which of it lights the badge."""

import pytest
from django.urls import reverse

from characters.models import Item
from characters.party.inbox import Inbox
from characters.party.views.inbox import NOTICES_SHOWN
from tests.cast import pip


@pytest.fixture
def player(table, ana):
    seat = table.campaign.member(table.player)
    seat.notices.all().delete()
    return seat


def test_routine_news_stays_off_the_badge_and_never_pushes_the_rest_off_the_page(table, ana, player, signed_in):
    table.ask(ana, pip("sense")).decline(by=table.gm, reason="Not in prison.")
    table.approved(ana, pip("control"))
    for _ in range(2):
        table.adventure(awards={ana: 5}, downtime=20)
    assert (len(table.news(table.player)), Inbox(table.campaign.member(table.player)).count()) == (7, 1)
    with table.campaign.locked():
        for _ in range(NOTICES_SHOWN):
            player.tell("Nothing much.", url="/", routine=True)
    page = signed_in(table.player).get(reverse("inbox", args=[table.campaign.pk])).text
    assert ("Not in prison." in page, page.count("Nothing much."), "Awarded" in page) == (True, NOTICES_SHOWN, False)


def test_a_step_has_one_line_of_news(table, ana, player):
    table.approved(ana, pip("control"))
    assert table.news(table.player) == ["Approved: control 3D+1 → 3D+2, for 6 CP, 12 days."]
    table.downtime(20)
    table.approved(ana, pip("sense"))  # which finishes at once
    assert table.news(table.player) == [
        "Ana finished sense 1D → 1D+1.",
        "Ana finished control 3D+1 → 3D+2.",
        "Ana gets 20 days of downtime.",
    ]


def test_the_player_of_a_character_who_carries_nothing_is_led_to_the_gear_page(table, signed_in):
    bare, equipped = table.submitted("Bare"), table.submitted("Equipped")
    Item(character=equipped, name="Comlink").add(by=table.player)
    for character, is_led in ((bare, True), (equipped, False)):
        assert ("carries nothing yet" in signed_in(table.player).get(character.get_absolute_url()).text) == is_led
        character.opening.accept(by=table.gm)
    unseen = table.campaign.member(table.player).notices.filter(seen=False)
    assert [notice.url for notice in unseen] == [reverse("gear", args=[bare.pk])]
