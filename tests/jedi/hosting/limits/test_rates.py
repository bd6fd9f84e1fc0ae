import re

import pytest
from django.test import Client
from django.urls import resolve, reverse

from campaigns.web.sizes import USUAL_MEGABYTES, allowance
from jedi.hosting.limits import rates
from jedi.hosting.limits.rates import CALCULATORS, LIMITS, RateLimiter
from tests.access.walking import ARGUMENT, ROUTES

ODDS = "/api/v1/odds?code=3D&difficulty=10"


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def two_of_each(monkeypatch):
    monkeypatch.setattr(rates, "RateLimiter", lambda most, seconds: RateLimiter(2, seconds, Clock()))


def test_a_limiter_gives_its_whole_allowance_at_once_and_then_one_at_a_time():
    turns = RateLimiter(1200, 60, clock := Clock())
    assert not any(turns.take("ana") for _ in range(1200))
    assert (turns.take("ana"), turns.take("ana"), turns.take("ben")) == (0.05, 0.05, 0)
    clock.now += 0.05
    assert (turns.take("ana"), turns.take("ana")) == (0, 0.05)


def test_a_full_meter_forgets_the_quietest_and_keeps_the_one_who_is_knocking(monkeypatch):
    monkeypatch.setattr(rates, "MOST_KEYS", 3)
    turns = RateLimiter(1, 60, Clock())
    for passer in range(10):
        turns.take(passer), turns.take("knocker")
    assert (turns.take("knocker"), turns.take(0)) == (60, 0)


@pytest.mark.django_db
def test_a_thousand_calculations_pass_at_once_with_no_query(client, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert {client.get(ODDS).status_code for _ in range(1000)} == {200}


def test_a_calculator_past_its_limit_says_when_to_come_back(client, two_of_each):
    *_, refused = (client.get(ODDS, HTTP_X_FORWARDED_FOR=f"192.0.2.{n}") for n in range(3))
    assert (refused.status_code, refused["Retry-After"]) == (429, "30")
    assert f"{CALCULATORS.rate} from one address. Nothing was done. Try again in 30 seconds" in refused.json()["detail"]
    assert client.get(ODDS, REMOTE_ADDR="192.0.2.1").status_code == 200


@pytest.mark.parametrize(
    ("addresses", "last"),
    [
        (["2001:db8::1", "2001:db8::2", "2001:db8::3"], 429),
        (["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"], 200),
        (["192.0.2.1", "192.0.2.1", "::ffff:192.0.2.1"], 429),
        (["::ffff:192.0.2.1", "::ffff:192.0.2.1", "::ffff:192.0.2.2"], 200),
    ],
)
def test_one_household_is_one_address(client, two_of_each, addresses, last):
    assert [client.get(ODDS, REMOTE_ADDR=address).status_code for address in addresses] == [200, 200, last]


def test_rolls_are_counted_by_account_and_pages_stay_open(table, two_of_each):
    client, url = Client(), reverse("free_roll", args=[table.campaign.pk])
    client.force_login(table.player)
    assert [client.post(url, {"code": "3D"}).status_code == 429 for _ in range(3)] == [False, False, True]
    assert client.get(table.campaign.get_absolute_url()).status_code == 200
    client.force_login(table.other)
    assert client.post(url, {"code": "3D"}).status_code != 429


def test_the_mail_form_gives_no_more_tries_of_a_password_from_other_addresses(table, signed_in, two_of_each):
    gm = signed_in(table.gm)
    tries = [gm.post("/account/mail/", {"password": "wrong"}, REMOTE_ADDR=f"192.0.2.{n}") for n in range(3)]
    assert [each.status_code for each in tries] == [422, 422, 429]


def test_every_route_that_takes_an_upload_has_a_limit_of_its_own():
    named = {route for limit in LIMITS for route in limit.routes}
    uploads = {
        name for name, route in ROUTES.items() if allowance(resolve(ARGUMENT.sub("1", route)).func) > USUAL_MEGABYTES
    }
    assert {"bring_in", "hang_portrait"} <= uploads <= named


@pytest.mark.parametrize(
    "url", ["/shared/x/sheet.pdf", "/characters/1/sheet.pdf", "/characters/1/export/", "/move-in/1/"]
)
def test_what_is_costly_to_make_is_counted_though_it_is_only_fetched(client, db, two_of_each, url):
    assert [client.get(url).status_code == 429 for _ in range(3)] == [False, False, True]


def test_every_limit_names_routes_that_exist():
    named = {route for limit in LIMITS for route in limit.routes}
    assert {route.removeprefix("api:") for route in named} <= ROUTES.keys()


def test_the_manual_states_every_limit(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/hosting.md").read_text().lower()
    for limit in LIMITS:
        each = "address" if limit.by_address else "account"
        assert re.search(rf"\| {limit.what.lower()}[^|]*\| {limit.rate} \| {each} \|", manual), limit.what
