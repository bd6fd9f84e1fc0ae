from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from campaigns.accounts import hosts
from campaigns.models import Campaign, Invitation, Role, User
from campaigns.refusal import Code
from tests.cast import PASSWORD, fresh
from tests.refusals import refused


def sign_up(client, invitation, name="newcomer", again=PASSWORD):
    return client.post(invitation.get_absolute_url(), {"username": name, "password1": PASSWORD, "password2": again})


@pytest.fixture
def invitation(table):
    return Invitation.objects.to_campaign(table.campaign, by=table.gm, role=Role.PLAYER)


def test_the_first_link_makes_the_host_and_then_is_gone(db, client):
    invitation = Invitation.objects.for_first_host()
    assert Invitation.objects.for_first_host() == invitation
    sign_up(client, invitation)
    assert User.objects.get().is_host
    client.logout()
    assert sign_up(client, invitation, "second").status_code == 410
    assert Invitation.objects.for_first_host() is None


def test_only_the_host_invites_to_the_site_and_that_makes_no_host(table, client):
    with pytest.raises(PermissionDenied):
        Invitation.objects.to_account(by=table.gm)
    sign_up(client, Invitation.objects.to_account(by=User.objects.create_superuser("host")))
    assert not User.objects.get(username="newcomer").is_host


def test_the_host_has_no_reachable_path_a_campaign(table, signed_in):
    host = signed_in(User.objects.create_superuser("host"))
    assert host.get(table.campaign.get_absolute_url()).status_code == 404


def test_a_players_link_signs_the_whole_table_up_and_in(table, client, invitation):
    for name in ("first", "second"):
        client.logout()
        assert client.get(sign_up(client, invitation, name).url).status_code == 200
        assert table.campaign.members.get(user__username=name).role == Role.PLAYER


def test_someone_with_an_account_joins_by_posting_not_by_looking(table, signed_in, invitation):
    client = signed_in(table.outsider)
    client.get(invitation.get_absolute_url())
    assert not table.outsider.memberships.exists()
    client.post(invitation.get_absolute_url())
    assert table.outsider.memberships.exists()


def test_a_gm_who_tries_their_own_links_neither_steps_down_nor_uses_them_up(table, signed_in, invitation):
    for link in (invitation, Invitation.objects.to_campaign(table.campaign, by=table.gm, role=Role.GM)):
        signed_in(table.gm).post(link.get_absolute_url())
        assert table.campaign.member(table.gm).is_gm
        assert not fresh(link).closed


@pytest.mark.parametrize(("how", "says"), [("expired", "has expired"), ("revoked", "withdrawn")])
def test_a_dead_link_says_why_and_makes_no_account(table, client, invitation, how, says):
    if how == "expired":
        Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    else:
        invitation.revoke(by=table.gm)
    response = sign_up(client, invitation)
    assert (response.status_code, says in response.text) == (410, True)
    assert not User.objects.filter(username="newcomer").exists()


@pytest.mark.parametrize(("typed", "says"), [({"name": "PLAYER"}, "is taken"), ({"again": "other"}, "match")])
def test_a_bad_sign_up_comes_back_with_its_reason(client, invitation, typed, says):
    response = sign_up(client, invitation, **typed)
    assert (response.status_code, says in response.text) == (422, True)


def test_a_name_signs_in_whatever_its_capitals(table, client):
    assert client.login(username="Player", password=PASSWORD)


def test_a_lone_game_becomes_a_group_when_someone_joins(table):
    campaign = Campaign.objects.start(by=table.player, name="Mine", solo=True)
    assert campaign.rules.automatic_approval
    Invitation.objects.to_campaign(campaign, by=table.player, role=Role.PLAYER).accept(table.other)
    assert not fresh(campaign).solo
    assert not campaign.rules.automatic_approval


def test_a_suspended_gm_cannot_come_back_by_their_own_link(table, client, invitation):
    host = User.objects.create_superuser("host")
    hosts.set_suspended(table.gm, True, by=host)
    assert sign_up(client, invitation).status_code == 410
    hosts.set_suspended(table.gm, False, by=host)
    assert sign_up(client, invitation).status_code == 302


def test_a_public_demo_does_not_open_sign_up(table, settings):
    table.gm.is_demo = True
    settings.PUBLIC_URL, settings.PUBLIC_DEMO = "https://jedi.example", True
    with refused(Code.UNAVAILABLE):
        Invitation.objects.to_campaign(table.campaign, by=table.gm, role=Role.PLAYER)
    settings.OPEN_SIGN_UP = True
    Invitation.objects.to_campaign(table.campaign, by=table.gm, role=Role.PLAYER).require_open()


def test_a_weak_password_is_marked_where_it_was_first_typed(client, invitation):
    typed = {"username": "Ben", "password1": "12345678", "password2": "12345678"}
    assert (
        'id="id_password1_error">This password is too common' in client.post(invitation.get_absolute_url(), typed).text
    )
