"""Every host sees every reset link and every invitation to the site, so none may outlast a host."""

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.accounts.reset_link import ResetLink
from campaigns.models import Invitation, Role, User
from jedi.account_deletion.deletion import delete_account
from tests.cast import fresh


@pytest.fixture
def host(db):
    return User.objects.create_superuser("host")


@pytest.fixture
def second_host(db):
    return User.objects.create_superuser("second")


@pytest.fixture(params=["unmake_host", "suspend_account", "deleted"])
def lose_role(request, host, second_host, signed_in):
    if request.param == "deleted":
        return lambda: delete_account(fresh(second_host))
    return lambda: signed_in(host).post(reverse(request.param), {"account": second_host.pk})


@pytest.mark.parametrize("maker", ["host", "second_host"])
def test_the_links_that_a_former_host_made_or_saw_stop_working(table, client, lose_role, maker, request):
    maker = request.getfixturevalue(maker)
    reset, invitation = ResetLink.objects.from_host(table.gm, by=maker), Invitation.objects.to_account(by=maker)
    lose_role()
    assert client.get(reset.get_absolute_url()).status_code == 410
    assert client.get(invitation.get_absolute_url()).status_code == 410


def test_links_that_no_host_could_see_go_on_working(table, client, lose_role):
    table.gm.change_email("gm@rim.example")
    [mailed] = ResetLink.objects.to_mail("gm")
    invitation = Invitation.objects.to_campaign(table.campaign, by=table.gm, role=Role.PLAYER)
    lose_role()
    assert client.get(mailed.get_absolute_url()).status_code == 200
    assert client.get(invitation.get_absolute_url()).status_code == 200


def test_a_request_that_began_before_the_role_was_lost_makes_no_link(table, second_host, lose_role):
    lose_role()
    with pytest.raises(PermissionDenied):
        ResetLink.objects.from_host(table.gm, by=second_host)
    with pytest.raises(PermissionDenied):
        Invitation.objects.to_account(by=second_host)


def test_the_hosts_links_outlast_someone_who_was_no_host(table, host, client, signed_in):
    invitation = Invitation.objects.to_account(by=host)
    signed_in(host).post(reverse("suspend_account"), {"account": table.player.pk})
    delete_account(table.other)
    assert client.get(invitation.get_absolute_url()).status_code == 200
