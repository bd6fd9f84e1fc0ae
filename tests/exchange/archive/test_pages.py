import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign
from characters.models import Character
from exchange.archive import VERSION
from exchange.archive.models import MOST_PREVIEWS, Arrival
from exchange.archive.reading import read
from tests.cast import Table
from tests.exchange.archive.files import FIXTURES, encoded, todays


@pytest.fixture
def table(db):
    return Table()


def upload(client, file, campaign=None):
    url = reverse("import_character", args=[campaign.pk]) if campaign else reverse("import_campaign")
    return client.post(url, {"file": SimpleUploadedFile("export.json", encoded(file))}, follow=True)


def here(response):
    return response.request["PATH_INFO"]


def test_a_download_is_json_under_a_safe_name(table, signed_in):
    character = table.character('Ana "Ω"\r\n/../Vey')
    response = signed_in(table.player).get(reverse("export_character", args=[character.pk]))
    assert response["Content-Disposition"].startswith("attachment; filename*=utf-8''ana-%CF%89-vey-2")
    assert "no-store" in response["Cache-Control"]
    assert list(json.loads(response.content).items())[:3] == [
        ("format", "jedi-tracker"),
        ("version", VERSION),
        ("kind", "character"),
    ]


def test_a_campaign_is_previewed_then_imported_and_its_gm_sees_whom_to_invite(table, signed_in):
    client = signed_in(table.outsider)
    preview = upload(client, todays("d6-campaign"))
    assert all(words in preview.text for words in ("Outer Rim", "Ledger entries", "Kira Sunward"))
    assert Campaign.objects.count() == 1
    landing = client.post(here(preview), follow=True)
    assert "was played by player" in landing.text
    assert "<strong>other</strong>" in landing.text
    assert (Campaign.objects.count(), Arrival.objects.count()) == (2, 0)
    assert "Players, until" in client.post(here(landing), {"role": "player", "days": 7}, follow=True).text


def test_a_damaged_file_is_explained_on_the_form(table, signed_in):
    response = upload(signed_in(table.gm), todays("d6-campaign") | {"ships": 3})
    assert (response.status_code, "damaged at ships: it should be a list" in response.text) == (422, True)


def test_a_fault_that_shows_only_on_import_is_explained_too(table, signed_in):
    client, file = signed_in(table.gm), todays("d6-campaign")
    file["balances"][0]["amount"] += 1
    url = here(upload(client, file))
    assert "add up" in client.post(url, {"once": "1"}, headers={"Referer": url}, follow=True).text
    assert Campaign.objects.count() == 1


def test_the_gm_sees_what_a_player_brings_but_not_their_private_notes(table, signed_in):
    player, gm = signed_in(table.player), signed_in(table.gm)
    url = here(upload(player, todays("d6-character")))
    player.post(url, {"campaign": table.campaign.pk})
    assert gm.get(url).status_code == 403
    player.post(url)
    assert url in gm.get(reverse("inbox", args=[table.campaign.pk])).text
    review = gm.get(url).text
    shown = ("own powers: Kindle and Quench", "sense 3D+1", "Bought Blaster Pistol", "Outer Rim, day 1", "under way")
    shown += ("New power: Quench", "only warmth: +1", "New species: Vodran Drifter")
    assert [words for words in shown if words not in review] == []
    assert "own suspicion" not in review
    assert not Character.objects.exists()
    gm.post(url, {"whose": "kept"})
    assert Character.objects.get(name="Kira Sunward").owner.user == table.player


def test_a_gm_is_told_why_a_character_cannot_come_in(table, signed_in):
    file = todays("d6-character")
    del file["own_skills"]
    review = upload(signed_in(table.gm), file, table.campaign).text
    assert "which this campaign lacks" in review
    assert ">Accept<" not in review


def test_previews_that_were_left_do_not_pile_up(table):
    archive = read(encoded(todays("mettle-character")))
    Arrival.objects.receive(archive, by=table.other)
    Arrival.objects.update(created_at=timezone.now() - timedelta(days=2))
    kept = [Arrival.objects.receive(archive, by=table.gm) for _ in range(MOST_PREVIEWS + 2)][2:]
    assert list(Arrival.objects.all()) == kept


def test_a_campaigns_preview_does_not_read_the_file_again(table, signed_in):
    client = signed_in(table.gm)
    url = here(upload(client, todays("d6-campaign")))
    Arrival.objects.update(content=b"")
    assert "Kira Sunward" in client.get(url).text


def test_a_portraits_digest_cannot_break_its_reply(table, signed_in):
    file = todays("d6-character")
    file["portraits"][0]["digest"] = "two\nlines"
    assert "damaged at portraits, row 1, digest" in upload(signed_in(table.gm), file).text


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/*.json")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_file_of_any_release_reads_the_same_after_its_preview(table, signed_in, path):
    upload(signed_in(table.gm), json.loads(path.read_bytes()))
    assert Arrival.objects.get().archive.to_bytes() == read(path.read_bytes()).to_bytes()
