# ruff: noqa: F811
import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.urls import reverse

from campaigns.discord import api
from campaigns.discord.models import Webhook
from campaigns.discord.outbox import MOST_WAITING, outbox
from d6.checks import INITIATIVE
from d6.pools import Pool
from play.free_rolls import roll_freely
from play.moves import rolling
from tests.campaigns.discord.mock_discord import WEBHOOK
from tests.cast import fresh, skill
from tests.d6.loaded_dice import Loaded
from tests.mock_discord import discord  # noqa: F401
from tests.real_server import PATIENCE

HOOK = WEBHOOK.removeprefix("https://discord.com")


@pytest.fixture
def webhook(transactional_db, table, discord):
    webhook = Webhook.objects.connect(table.campaign, WEBHOOK, by=table.gm)
    assert "Outer Rim" in lines(discord)[0]
    discord.posts.clear()
    discord.called.clear()
    yield webhook
    discord.awake.set()
    outbox.drain(PATIENCE)


def lines(discord):
    assert outbox.drain(PATIENCE)
    return [line for _, message in discord.posts for line in message["content"].splitlines()]


def announce(table, text):
    with table.campaign.locked() as write:
        write.played()
        table.campaign.announce(text)


def test_discords_own_addresses_are_accepted():
    for host in ("discord.com", "discordapp.com", "canary.discord.com", "ptb.discord.com"):
        assert api.webhook_address(f" https://{host}{HOOK}\n") == WEBHOOK
    assert api.webhook_address(f"{WEBHOOK}?thread_id=1234567") == f"{WEBHOOK}?thread_id=1234567"


def test_no_other_address_is():
    hosts = ["discord.com.example", "notdiscord.example", "discord.com@host.example", "discord.com:8443", "dıscord.com"]
    others = [f"http://discord.com{HOOK}", f"{WEBHOOK}/../..", f"{WEBHOOK}/slack", f"{WEBHOOK}\r\nA: b", HOOK, ""]
    assert not any(map(api.webhook_address, [*others, *(f"https://{host}{HOOK}" for host in hosts)]))


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("Ana rolls 4D+1: 17 (Moderate).", "Ana rolls 4D+1: 17 (Moderate)."),
        ("@everyone <@&1>", r"\@everyone \<\@&1\>"),
        ("[a](https://b.example) ||c|| **d** `e` :f:", r"\[a\](https\://b.example) \|\|c\|\| \*\*d\*\* \`e\` \:f:"),
        ("# Big\n> quote \\", r"\# Big \> quote \\"),
    ],
)
def test_text_stays_text(typed, sent):
    assert api.plain(typed) == sent


def test_a_line_is_posted_after_the_commit_with_mentions_off(table, webhook, discord):
    with transaction.atomic():
        announce(table, "Never happened")
        transaction.set_rollback(True)
    with transaction.atomic():
        announce(table, "@everyone")
        assert lines(discord) == []
    assert lines(discord) == [r"\@everyone"]
    assert discord.posts == [(HOOK, {"content": r"\@everyone", "allowed_mentions": {"parse": []}, "flags": 4})]


def test_the_partys_finished_training_is_posted_and_the_gms_characters_is_not(table, webhook, discord):
    villain = table.teacher(name="Darth Secret", cp=20)
    table.approved(table.character(cp=20), skill("dodge"))
    lesson = table.ask(villain, skill("dodge"))
    table.downtime(30)
    assert fresh(lesson).state == "done"
    [line] = lines(discord)
    assert line.startswith("Ana finished dodge")


def test_a_discord_that_hangs_delays_nothing_and_the_queue_is_bounded(table, webhook, discord):
    discord.awake.clear()
    announce(table, "First")
    assert discord.called.wait(PATIENCE)
    for number in range(MOST_WAITING + 1):
        announce(table, f"Roll number {number}")
    assert "some were dropped" in fresh(webhook).failure
    discord.awake.set()
    assert lines(discord) == ["First", *(f"Roll number {number}" for number in range(MOST_WAITING))]
    assert len(discord.posts) == 3
    assert all(len(message["content"]) <= api.LONGEST_MESSAGE for _, message in discord.posts)


def test_a_plea_to_slow_down_earns_a_second_try(table, webhook, discord):
    discord.answers = [(429, {"Retry-After": "0.01"})]
    announce(table, "Again")
    assert lines(discord) == ["Again", "Again"]
    assert not fresh(webhook).failure


def test_the_gm_sees_the_last_failure_and_no_redirect_is_followed(table, webhook, discord, signed_in):
    gm = signed_in(table.gm)
    answers = {"deleted": (404, {}), "status 307": (307, {"Location": "/elsewhere"}), "not be reached": (None, {})}
    for words, answer in answers.items():
        discord.answers = [answer]
        announce(table, "Hello")
        lines(discord)
        assert fresh(webhook).is_failing
        assert words in gm.get(reverse("discord", args=[table.campaign.pk])).text
    announce(table, "Hello")
    assert len(lines(discord)) == len(answers) + 1
    assert not fresh(webhook).is_failing


def test_only_the_gm_sets_the_address_and_no_page_shows_it_again(table, signed_in):
    gm, url = signed_in(table.gm), reverse("discord", args=[table.campaign.pk])
    with pytest.raises(PermissionDenied):
        Webhook.objects.connect(table.campaign, WEBHOOK, by=table.player)
    refused = gm.post(url, {"address": "https://chat.example/hook"})
    assert (refused.status_code, Webhook.objects.count()) == (422, 0)
    assert "not a Discord webhook" in refused.text
    saved = gm.post(url, {"address": WEBHOOK}, follow=True).text
    assert "Connected" in saved
    assert "not-a-real-token" not in saved
    gm.post(reverse("disconnect_discord", args=[table.campaign.pk]))
    assert not Webhook.objects.exists()


def test_public_rolls_are_posted_and_secret_ones_are_not(table, webhook, discord):
    roll_freely(table.campaign, Pool(3), by=table.gm, label="the ambush", secret=True)
    rolling.roll(table.teacher(), INITIATIVE, by=table.gm)
    rolling.roll(table.character("*Ana*"), INITIATIVE, by=table.player, dice=Loaded(2, 3, 4))
    assert lines(discord) == [r"\*Ana\* rolls initiative 3D: 9"]
