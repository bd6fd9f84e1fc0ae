import pytest

from campaigns.models import Campaign, Invitation, Role, User
from campaigns.refusal import Code
from characters.audit import audit
from jedi import demo
from jedi.commands.reset_password import link_for
from jedi.demo.removal import remove
from jedi.demo.story import CAMPAIGN
from jedi.hosting.setup_error import SetupError
from tests.cast import PASSWORD, fresh
from tests.refusals import refused


@pytest.fixture
def demo_gm(db):
    """The demo in little: the whole one takes seconds to play."""
    user = User.objects.create_user("demo-gm", password=PASSWORD, is_demo=True)
    Campaign.objects.start(by=user, name=CAMPAIGN)
    return user


def sign_in(client, **where):
    return client.post("/sign-in/", {"username": "demo-gm", "password": PASSWORD}, **where)


def test_the_demo_is_not_built_on_a_public_site(db, settings):
    settings.PUBLIC_URL = "https://jedi.example"
    with pytest.raises(SetupError, match="PUBLIC_DEMO"):
        demo.build()
    assert (User.objects.count(), demo.warning()) == (0, "")


def test_data_that_once_had_the_demo_shuts_its_accounts_out_when_it_goes_public(demo_gm, client, settings):
    assert (sign_in(client).status_code, demo.warning()) == (302, "")
    settings.PUBLIC_URL = "https://jedi.example"
    assert client.get("/account/").status_code == 302
    assert "on a public site" in sign_in(client).text
    assert "can't sign in.\nTo delete them: jedi-tracker remove-demo" in demo.warning()
    settings.PUBLIC_DEMO = True
    assert (sign_in(client).status_code, "from anywhere" in demo.warning()) == (302, True)


def test_a_host_who_never_said_it_was_public_is_covered_too(demo_gm, client):
    assert "on a public site" in sign_in(client, REMOTE_ADDR="11.22.33.44").text
    assert sign_in(client, REMOTE_ADDR="192.168.1.20").status_code == 302


def test_a_demo_account_is_never_the_host(demo_gm):
    with refused(Code.UNAVAILABLE):
        Invitation.objects.for_first_host().accept(demo_gm)


def test_no_visitor_can_take_a_demo_account_from_the_others(demo_gm, signed_in):
    visitor, new = signed_in(demo_gm), dict.fromkeys(["new_password1", "new_password2"], "mine alone now")
    for url, typed in [("/account/delete/", {"password": PASSWORD}), ("/account/", {"old_password": PASSWORD} | new)]:
        assert "one of the demo" in visitor.post(url, typed, follow=True).text
    assert fresh(demo_gm).check_password(PASSWORD)


def test_the_whole_demo_can_be_removed(table):
    demo.build()
    assert remove() == [f"Deleted {CAMPAIGN}.", "Deleted 4 demo accounts."]
    assert (list(Campaign.objects.all()), User.objects.accounts().count(), audit().entries) == ([table.campaign], 4, 0)
    assert remove() == ["There is no demo here."]


def test_removal_keeps_a_campaign_that_a_real_person_is_in(table, demo_gm):
    demo_gm.memberships.get().campaign.members.create(user=table.outsider, role=Role.PLAYER)
    assert remove()[0] == f"Kept {CAMPAIGN}, with outsider as its GM."
    assert table.outsider.memberships.get().is_gm


def test_removal_asks_before_deleting_what_someone_made_with_a_demo_account(demo_gm):
    Campaign.objects.start(by=demo_gm, name="My real game")
    with pytest.raises(SetupError, match="My real game"):
        remove()
    assert Campaign.objects.count() == 2
    remove(force=True)
    assert not Campaign.objects.exists()


def test_the_command_for_a_lost_password_prints_a_link_or_names_the_hosts(db, client, settings):
    User.objects.create_superuser("Mara")
    settings.PUBLIC_URL = "https://jedi.example"
    assert "A new password for Mara" in client.get(link_for("mara").split(settings.PUBLIC_URL)[1]).text
    with pytest.raises(SetupError, match="hosted by Mara"):
        link_for("marra")


def test_its_link_is_on_the_port_in_the_environment(db, monkeypatch):
    User.objects.create_superuser("Mara")
    monkeypatch.setenv("PORT", "8123")
    assert "http://127.0.0.1:8123/" in link_for("mara")


def test_a_public_demo_is_built_though_sign_up_is_closed(db, settings):
    settings.PUBLIC_URL, settings.PUBLIC_DEMO = "https://jedi.example", True
    accounts = demo.build()
    assert User.objects.filter(is_demo=True).count() == len(accounts)
