"""A live update patches only the regions that a page has already, so whatever a sheet gains must lie in one."""

from html.parser import HTMLParser

import pytest
from django.urls import reverse

from d6.training import Advance, Step

VOID = {"br", "hr", "img", "input", "link", "meta", "wbr"}


class Regions(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.live, self.lineages, self._open = set(), {}, []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if name := attributes.get("id"):
            self.lineages[name] = {name, *self._open}
            if "data-live" in attributes:
                self.live.add(name)
        if tag not in VOID:
            self._open.append(name)

    def handle_endtag(self, tag):
        if tag not in VOID:
            self._open.pop()


@pytest.fixture
def gained(table, signed_in):
    """The ids that a change brings to the player's open sheet, once it is updated."""
    player = signed_in(table.player)

    def gained(character, change):
        old = Regions(player.get(character.get_absolute_url()).text)
        change()
        new = Regions(player.get(character.get_absolute_url()).text)
        return {name for name, lineage in new.lineages.items() if lineage & old.live} - old.lineages.keys()

    return gained


def test_dice_come_with_their_form_to_a_sheet_that_is_handed_over_or_brought_back(table, gained):
    bo, seat = table.character("Bo", by=table.other), table.campaign.member(table.player)
    controls = {"roll-attribute:dexterity", "taps", "tray"}
    assert controls <= gained(bo, lambda: bo.hand_to(seat, by=table.gm))
    bo.retire(by=table.gm)
    assert controls <= gained(bo, lambda: bo.bring_back(by=table.gm))


def test_the_force_comes_to_a_sheet_that_was_waiting_to_become_sensitive(table, gained):
    ana = table.character(sensitive=False, cp=20)
    step = table.ask(ana, Step(Advance.SENSITIVITY))
    assert "known-powers" in gained(ana, lambda: step.approve(by=table.gm))


def test_the_list_of_powers_and_a_powers_page_are_live(table, signed_in):
    player, campaign = signed_in(table.player), table.campaign.pk
    assert "found" in Regions(player.get(reverse("campaign_powers", args=[campaign])).text).live
    assert "main" in Regions(player.get(reverse("campaign_power", args=[campaign, "telekinesis"])).text).live
