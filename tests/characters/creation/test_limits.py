"""One account can't add campaigns and sheets without end."""

import pytest
from django.urls import reverse

from campaigns.models import Campaign
from campaigns.refusal import Refusal
from characters.creation.copying import copy_character


def test_an_account_runs_only_so_many_campaigns(table, signed_in, monkeypatch):
    monkeypatch.setattr("campaigns.models.campaign.MOST_CAMPAIGNS", 1)
    answer = signed_in(table.gm).post(reverse("new_campaign"), {"name": "One more", "preset": "default"})
    assert "An account runs at most 1 campaigns" in answer.text
    assert 'value="One more"' in answer.text
    assert Campaign.objects.start(by=table.player, name="Playing elsewhere doesn't count")


def test_a_player_has_only_so_many_sheets(table, ana, monkeypatch):
    monkeypatch.setattr("characters.sheet.character.MOST_OF_A_PLAYER", 2)
    copy_character(ana, table.campaign, by=table.player)
    with pytest.raises(Refusal, match="at most 2 sheets"):
        copy_character(ana, table.campaign, by=table.player)
    assert table.character("Bo", by=table.other)


def test_a_campaign_holds_only_so_many(table, ana, monkeypatch):
    monkeypatch.setattr("characters.sheet.character.MOST_CHARACTERS", 2)
    table.teacher()
    with pytest.raises(Refusal, match="at most 2 characters"):
        table.teacher()
