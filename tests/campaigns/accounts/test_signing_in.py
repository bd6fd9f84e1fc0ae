"""The lockout, and who may sign up."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from campaigns.accounts.forms import SignUpForm
from campaigns.accounts.lockout import MOST_AT_ONE_PLACE, MOST_FOR_A_NAME, MOST_FROM_AN_ADDRESS, SignInAttempt
from campaigns.accounts.reset_link import ResetLink
from campaigns.models import Invitation, Role, User
from tests.cast import PASSWORD

HOME, AWAY = "192.0.2.1", "198.51.100.1"
NEWCOMER = {"username": "Ben", "password1": PASSWORD, "password2": PASSWORD}


def sign_in(name, password=PASSWORD, *, at=HOME, client=None):
    return (client or Client()).post("/sign-in/", {"username": name, "password": password}, REMOTE_ADDR=at)


def guess(name, times, **kwargs):
    return [sign_in(name, "wrong", **kwargs).status_code for _ in range(times)]


def minutes_pass(minutes):
    SignInAttempt.objects.update(made_at=F("made_at") - timedelta(minutes=minutes))


def besiege(user):
    SignInAttempt.objects.bulk_create(
        SignInAttempt(target=user.pk, address=f"203.0.113.{n}") for n in range(MOST_FOR_A_NAME)
    )


def test_ten_wrong_passwords_lock_a_name_at_that_address_in_any_capitals(table):
    assert guess("gm", 4) + guess(" GM ", 3) + guess("ｇｍ", 4) == [200] * 10 + [429]
    refused = sign_in("gm")
    assert (refused.status_code, 890 < int(refused["Retry-After"]) <= 900) == (429, True)
    assert "Too many wrong passwords for that name. Try again in 15 minutes." in refused.text
    assert sign_in("gm", at=AWAY).status_code == sign_in("player").status_code == 302


def test_a_name_that_nobody_has_is_locked_just_the_same_and_is_not_stored(db):
    assert guess("hunter2", 11) == [200] * 10 + [429]
    assert "hunter2" not in str(list(SignInAttempt.objects.values()))


def test_a_lock_runs_out_however_often_they_knock(table):
    guess("gm", MOST_AT_ONE_PLACE)
    minutes_pass(14)
    assert guess("gm", MOST_AT_ONE_PLACE) == [429] * MOST_AT_ONE_PLACE
    minutes_pass(1)
    assert sign_in("gm").status_code == 302
    assert not SignInAttempt.objects.exists()


def test_a_right_password_clears_only_its_own_count(table):
    guess("gm", 9), guess("player", 9)
    sign_in("player")
    assert (guess("player", 2), guess("gm", 2)) == ([200, 200], [200, 429])


def test_guesses_from_many_addresses_never_lock_out_a_browser_that_the_gm_has_used(table, client):
    sign_in("gm", client=client), client.post("/sign-out/")
    besiege(table.gm)
    assert sign_in("gm", at=AWAY).status_code == 429
    assert sign_in("gm", at=AWAY, client=client).status_code == 302


def test_a_known_browser_has_only_so_many_guesses_and_vouches_for_no_other_name(table, client):
    sign_in("player", client=client), client.post("/sign-out/")
    assert guess("player", 11, client=client)[-2:] == [200, 429]
    client.cookies[f"known-{table.gm.pk}"] = client.cookies[f"known-{table.player.pk}"].value
    besiege(table.gm)
    assert sign_in("gm", client=client).status_code == 429


def test_a_reset_link_lets_a_besieged_gm_in_on_a_new_browser(table, client):
    besiege(table.gm)
    link = ResetLink.objects.hand_over(table.gm).get_absolute_url()
    client.post(link, {"new_password1": "another long one", "new_password2": "another long one"})
    client.post("/sign-out/"), besiege(table.gm)
    assert sign_in("gm", "another long one", client=client).status_code == 302


def test_one_address_can_try_only_so_many_names(table):
    SignInAttempt.objects.bulk_create(
        SignInAttempt(target=f"name {n}", address=HOME) for n in range(MOST_FROM_AN_ADDRESS - 1)
    )
    assert sign_in("gm").status_code == 302
    guess("one more", 1)
    assert "from your network" in sign_in("gm").text


def test_someone_signed_in_gets_no_uncounted_guesses(table, signed_in):
    client = signed_in(table.player)
    client.post("/sign-in/", {"username": "gm", "password": PASSWORD, "once": "key"})
    assert client.session["_auth_user_id"] == str(table.player.pk)


@pytest.mark.django_db(transaction=True)
def test_guesses_sent_together_to_several_workers_count_each_other():
    def at_a_worker(_):
        try:
            return guess("gm", 3)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as workers:
        answers = [status for statuses in workers.map(at_a_worker, range(8)) for status in statuses]
    assert set(answers) == {200, 429}
    assert answers.count(200) <= MOST_AT_ONE_PLACE


def test_sign_up_is_by_invitation_unless_the_host_opens_it(client, settings, db):
    assert "by invitation" in client.post("/sign-up/", NEWCOMER).text
    assert (User.objects.count(), "/sign-up/" in client.get("/sign-in/").text) == (0, False)
    settings.OPEN_SIGN_UP = True
    assert "/sign-up/" in client.get("/sign-in/").text
    assert "Welcome to Jedi Tracker, Ben." in client.post("/sign-up/", NEWCOMER, follow=True).text
    assert not User.objects.get().is_host


def test_a_name_taken_between_the_check_and_the_save_is_an_error_of_the_form(table, client, monkeypatch):
    link = Invitation.objects.to_campaign(table.campaign, by=table.gm, role=Role.PLAYER).get_absolute_url()
    check = SignUpForm.is_valid
    monkeypatch.setattr(SignUpForm, "is_valid", lambda form: check(form) and User.objects.create_user("ben"))
    assert "That name is taken" in client.post(link, NEWCOMER).text
