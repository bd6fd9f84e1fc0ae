"""A restore brings back data, and no way in that has been closed since."""

import pytest
from django.db import transaction
from django.utils import timezone

from campaigns.accounts import hosts
from campaigns.accounts.reset_link import ResetLink
from campaigns.api.models import Token
from campaigns.discord.models import Webhook
from campaigns.models import Campaign, Invitation, Role, User
from characters.models import ShareLink
from jedi.hosting.backup import writing
from tests.cast import Table
from tests.jedi.hosting.backup.restoring import restore

NEW_PASSWORD = "one that has not leaked"

pytestmark = pytest.mark.usefixtures("same_tables_are_only_emptied")


def test_what_was_revoked_since_the_backup_stays_revoked_and_the_rest_still_works(table, tmp_path, capsys):
    host, former_host = (User.objects.create_superuser(name) for name in ("host", "former host"))
    ana, ben = table.character(), table.character("Ben")
    _, kept_link = (ShareLink.objects.make(each, by=table.player) for each in (ana, ben))
    token, kept_token = (Token.objects.issue(by=table.gm, name=name)[0] for name in ("Leaked", "Kept"))
    Invitation.objects.to_account(by=host)
    elsewhere = Campaign.objects.start(by=table.gm, name="Core Worlds")
    kept_invitation = Invitation.objects.to_campaign(elsewhere, by=table.gm, role=Role.PLAYER)
    table.gm.change_email("gm@example.org")
    reset, [kept_reset] = ResetLink.objects.hand_over(table.player), ResetLink.objects.to_mail("gm")
    Webhook.objects.create(campaign=table.campaign, address="https://discord.invalid/1")
    table.player.subscriptions.create(endpoint="https://push.invalid/lost-phone")
    table.player.change_email("lost@example.org")
    table.campaign.member(table.other).change_role(Role.GM, by=table.gm)
    writing.save(tmp_path / "site.zip", "1")

    ShareLink.objects.revoke(ana, by=table.player)
    token.revoke(by=table.gm)
    reset.use(NEW_PASSWORD)
    table.player.change_email("new@example.org")
    Webhook.objects.disconnect(table.campaign, by=table.gm)
    hosts.set_suspended(table.outsider, True, by=host)
    hosts.set_host(former_host, False, by=host)
    table.campaign.member(table.other).change_role(Role.PLAYER, by=table.gm)
    restore(tmp_path / "site.zip", tmp_path)

    assert list(ShareLink.objects.all()) == [kept_link]
    assert list(Token.objects.all()) == [kept_token]
    assert list(Invitation.objects.open()) == [kept_invitation]
    assert list(ResetLink.objects.all()) == [kept_reset]
    assert not Webhook.objects.exists()
    assert not table.player.subscriptions.exists()
    assert User.objects.named("player").check_password(NEW_PASSWORD)
    assert User.objects.named("player").email == "new@example.org"
    assert not User.objects.named("outsider").is_active
    assert list(User.objects.hosts()) == [host]
    said = capsys.readouterr().out
    revoked = "1 share link, 1 API token, 1 invitation, 1 reset link, 1 Discord webhook and 1 notification subscription"
    assert f"Kept revoked: {revoked}." in said
    assert "Live: 1 share link, 1 API token, 1 invitation and 1 reset link." in said
    assert not table.campaign.member(table.other).is_gm
    assert "Kept for other: no longer being a GM of Outer Rim." in said


def test_a_message_that_was_sent_since_the_backup_is_not_sent_again(table, tmp_path):
    webhook = Webhook.objects.create(campaign=table.campaign, address="https://discord.invalid/1")
    sent, waiting = (webhook.messages.create(text=f"Ana rolled {total}") for total in (12, 15))
    writing.save(tmp_path / "site.zip", "1")
    sent.delete()
    restore(tmp_path / "site.zip", tmp_path)
    assert list(webhook.messages.all()) == [waiting]


def test_whoever_was_removed_or_deleted_their_account_gets_no_way_back_in(table, tmp_path, capsys):
    table.campaign.member(table.other).change_role(Role.GM, by=table.gm)
    bo, name = table.character("Bo", by=table.other), table.outsider.username
    writing.save(tmp_path / "site.zip", "1")
    table.campaign.member(table.other).remove(by=table.gm)
    table.outsider.delete()
    restore(tmp_path / "site.zip", tmp_path)

    assert {member.user for member in table.campaign.members.all()} == {table.gm, table.player}
    assert table.campaign.characters.get() == bo
    assert not User.objects.named(name).is_active
    said = capsys.readouterr().out
    assert "Kept for other: having left Outer Rim." in said
    assert f"{name} was no longer on this site, and is back but suspended." in said


def test_a_campaign_keeps_its_only_gm_and_the_host_is_told(table, tmp_path, capsys):
    writing.save(tmp_path / "site.zip", "1")
    table.campaign.member(table.other).change_role(Role.GM, by=table.gm)
    table.campaign.member(table.gm).remove(by=table.gm)
    restore(tmp_path / "site.zip", tmp_path)
    assert table.campaign.member(table.gm).is_gm
    assert "gm is a GM of Outer Rim again, since the backup has no other." in capsys.readouterr().out


def test_a_later_backup_brings_back_a_member_whom_an_earlier_one_lacked(table, tmp_path):
    writing.save(tmp_path / "monday.zip", "1")
    table.campaign.members.create(user=table.outsider, role=Role.PLAYER)
    writing.save(tmp_path / "tuesday.zip", "1")
    restore(tmp_path / "monday.zip", tmp_path)
    restore(tmp_path / "tuesday.zip", tmp_path)
    assert table.campaign.members.filter(user=table.outsider).exists()


def test_a_link_that_was_off_because_its_maker_was_no_longer_a_gm_stays_off(table, tmp_path):
    co_gm = table.campaign.member(table.other)
    co_gm.change_role(Role.GM, by=table.gm)
    own = table.character("Bo", by=table.other)
    hidden, kept = (ShareLink.objects.make(each, by=table.other) for each in (table.teacher(), own))
    by_the_gm = ShareLink.objects.make(table.character(), by=table.gm)
    writing.save(tmp_path / "site.zip", "1")
    co_gm.change_role(Role.PLAYER, by=table.gm)
    assert not ShareLink.objects.get(pk=hidden.pk).works
    restore(tmp_path / "site.zip", tmp_path)
    assert {link for link in ShareLink.objects.all() if link.works} == {kept, by_the_gm}


def test_another_site_s_backup_loses_nothing_and_what_is_live_is_counted(db, tmp_path, capsys):
    with transaction.atomic():
        elsewhere = Table()
        ShareLink.objects.make(elsewhere.character(), by=elsewhere.player)
        Token.objects.issue(by=elsewhere.gm, name="A bot")
        writing.save(tmp_path / "site.zip", "1")
        transaction.set_rollback(True)
    Table()
    restore(tmp_path / "site.zip", tmp_path)
    said = capsys.readouterr().out
    assert "Kept revoked" not in said
    assert "Live: 1 share link" in said
    assert Token.objects.exists()
    assert "Whatever was revoked after the backup was made works again" in said


def test_a_backup_that_is_ahead_of_this_database_is_taken_as_it_is(table, tmp_path):
    """As when a site moves back to a machine that it left."""
    with transaction.atomic():
        table.gm.change_password(NEW_PASSWORD)
        User.objects.filter(pk=table.gm.pk).update(last_login=timezone.now())
        Token.objects.issue(by=table.gm, name="Made on the other machine")
        writing.save(tmp_path / "site.zip", "1")
        transaction.set_rollback(True)
    restore(tmp_path / "site.zip", tmp_path)
    assert User.objects.named("gm").check_password(NEW_PASSWORD)
    assert Token.objects.exists()


def test_trying_one_backup_after_another_revives_nothing(table, tmp_path):
    writing.save(tmp_path / "monday.zip", "1")
    User.objects.update(last_login=timezone.now())
    token, _ = Token.objects.issue(by=table.gm, name="Leaked")
    writing.save(tmp_path / "tuesday.zip", "1")
    token.revoke(by=table.gm)
    restore(tmp_path / "monday.zip", tmp_path)
    restore(tmp_path / "tuesday.zip", tmp_path)
    assert not Token.objects.exists()
