"""A player's private notes are in no file of the GM's, so the player brings them across."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaigns.models import Role
from characters.models import PrivateNote
from exchange.archive.models import Arrival
from exchange.archive.reading import read
from tests.exchange.archive.scenes import exported, exported_character, write

NOTE = "The player's own suspicion"


@pytest.fixture
def arrived(table, jedi):
    """The player's character in the campaign's new home, which the outsider runs."""
    arrival = Arrival.objects.receive(read(exported(table.campaign, table.gm)), by=table.outsider)
    campaign = arrival.start_campaign(by=table.outsider)
    for user in (table.player, table.other):
        campaign.members.create(user=user, role=Role.PLAYER)
    return campaign.characters.get(name=jedi.name)


@pytest.fixture
def player(table, arrived, signed_in):
    client = signed_in(table.player)
    client.claimed = client.post(reverse("claim", args=[arrived.pk]), follow=True)
    return client


def bring(client, character, content=None, **data):
    data |= {"file": SimpleUploadedFile("kira.json", content)} if content else {}
    return client.post(reverse("bring_notes", args=[character.pk]), data, follow=True)


def notes_on(character, user):
    return PrivateNote.objects.get(character=character, author=user).text


def test_a_player_with_notes_is_told_once_that_the_campaigns_export_lacks_them(table, signed_in):
    for _ in range(2):
        signed_in(table.gm).get(reverse("export_campaign", args=[table.campaign.pk]))
    told = {user: sum("private notes" in news for news in table.news(user)) for user in (table.player, table.other)}
    assert told == {table.player: 1, table.other: 0}


def test_a_claim_offers_to_bring_the_notes_and_so_does_the_news(table, arrived, player):
    url = reverse("bring_notes", args=[arrived.pk])
    assert url in player.claimed.text
    assert arrived.campaign.member(table.player).notices.get().url == url


def test_they_come_from_the_players_own_export_and_the_gm_never_reads_them(table, jedi, arrived, player, signed_in):
    bring(player, arrived, exported_character(jedi, table.player))
    arrived.hand_to(arrived.campaign.member(table.player), by=table.outsider)
    assert notes_on(arrived, table.player) == NOTE
    for route in ("story", "bring_notes", "export_character"):
        assert "own suspicion" not in signed_in(table.outsider).get(reverse(route, args=[arrived.pk])).text
    assert b"own suspicion" not in exported(arrived.campaign, table.outsider)


def test_on_the_same_site_they_come_with_no_file(table, jedi, arrived, player):
    assert "own suspicion" in player.get(reverse("bring_notes", args=[arrived.pk])).text
    bring(player, arrived, note=jedi.private_notes.get(author=table.player).pk)
    assert notes_on(arrived, table.player) == NOTE


def test_someone_elses_notes_cannot_be_chosen(table, jedi, arrived, player):
    assert bring(player, arrived, note=jedi.private_notes.get(author=table.gm).pk).status_code == 404


def test_they_follow_what_is_written_already_and_come_only_once(table, jedi, arrived, player):
    arrived.refresh_from_db()
    write(arrived, table.player, private_notes="New")
    for _ in range(2):
        bring(player, arrived, exported_character(jedi, table.player))
    assert notes_on(arrived, table.player) == f"New\n\n{NOTE}"


def test_the_campaigns_file_is_refused_since_its_notes_are_the_gms(table, arrived, player):
    assert "a whole campaign" in bring(player, arrived, exported(table.campaign, table.gm)).text
    assert not arrived.private_notes.filter(author=table.player).exists()


def test_a_file_with_no_notes_says_so(table, jedi, arrived, player):
    write(jedi, table.player, private_notes="")
    assert "has no private notes" in bring(player, arrived, exported_character(jedi, table.player)).text


def test_a_player_who_has_not_claimed_the_sheet_brings_none(table, arrived, player, signed_in):
    assert signed_in(table.other).get(reverse("bring_notes", args=[arrived.pk])).status_code == 403
