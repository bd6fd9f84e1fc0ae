"""The page at /api/v1/docs."""

import re
import shlex
from html import unescape
from string import Template

import pytest
from django.db import transaction
from django.test import Client

from jedi.api_reference import Description, prose
from mettle.sheet import talent
from tests.api.bots import Bot, answer
from tests.cast import Table, skill
from tests.mettle.cast import MettleTable

PAGE = "/api/v1/docs"


def words(html):
    return " ".join(unescape(re.sub("<.*?>", "", html)).split())


@pytest.fixture
def panels(client):
    """Each route and shape, by its anchor."""
    return dict(re.findall(r'<article class="panel" id="(\w+)">(.*?)</article>', client.get(PAGE).text, re.DOTALL))


def run(panel, **variables):
    """Do what the panel's curl line would."""
    line = Template(words(re.search("<pre.*</pre>", panel)[0])).substitute(variables)
    program, address, *rest = shlex.split(line)
    options = dict(zip(rest[::2], rest[1::2], strict=True))
    headers = dict([options.pop("-H").split(": ")]) if "-H" in options else {}
    body = options.pop("--json", "")
    method = options.pop("-X", "POST" if body else "GET")
    assert (program, options) == ("curl", {})
    assert address.startswith("http://testserver/api/v1/")
    return Client(enforce_csrf_checks=True).generic(method, address, body, "application/json", headers=headers)


def test_every_route_is_there_and_every_link_leads_somewhere(client, panels):
    html = client.get(PAGE).text
    for path, methods in client.get("/api/v1/openapi.json").json()["paths"].items():
        for method, route in methods.items():
            token = "needs a token" if "security" in route else "no token"
            assert words(panels[route["operationId"]]).startswith(f"{method.upper()} {path} {token}")
    links, anchors = set(re.findall('href="#(.*?)"', html)), re.findall(' id="(.*?)"', html)
    assert panels.keys() <= links <= set(anchors)
    assert len(anchors) == len(set(anchors))
    assert 'href="/api/v1/openapi.json"' in html


@pytest.mark.parametrize(
    ("panel", "says"),
    [
        ("odds", 'Query code string · at most 40 characters · such as "4D+2" difficulty integer · at least 0'),
        ("odds", 'wild_one optional "count" or "remove" · default "count" What a 1 on the wild die\'s first throw'),
        ("odds", "The answer probability number fraction string"),
        ("odds", "Errors: 422 Malformed"),
        ("plan_path", "teachers optional list of Jedi · at most 50 items"),
        ("list_powers", "The answer: a list of these name string"),
        ("roll", "Path character_id integer Header Idempotency-Key optional string · matches ^[ -~]{1,255}$ Any text"),
        ("roll", 'or "heroic" or null · at least 1 · at most 1,000'),
        ("roll_log", "rolls list of (RollOut or MettleRollOut)"),
        ("sheet", "balances map of string to integer"),
        ("SeatOut", 'game "d6" or "mettle"'),
        ("ShareIn", "id integer · at least 1 points"),
    ],
    ids=lambda text: text.split()[0],
)
def test_a_field_has_its_type_limits_and_description(panels, panel, says):
    assert says in words(panels[panel])


def test_the_calculators_curl_lines_work(panels):
    answers = {name: answer(run(panel)) for name, panel in panels.items() if "no token" in panel}
    assert answers.keys() == {"list_powers", "quote_force", "quote_ability", "plan_path", "odds", "mettle_odds"}
    assert (answers["quote_force"]["allowed"], answers["quote_force"]["result"]) == (True, "3D+2")
    assert (answers["quote_ability"]["allowed"], answers["quote_ability"]["result"]) == (True, "5D")
    assert (answers["plan_path"]["reachable"], answers["plan_path"]["character_points"]) == (True, 4)
    assert answers["odds"] == answer(Client().get("/api/v1/odds", {"code": "4D+2", "difficulty": 15}))


@pytest.mark.parametrize("game", ["d6", "mettle"])
def test_the_other_curl_lines_work_with_a_token_and_the_ids(db, panels, game):
    table = Table() if game == "d6" else MettleTable()
    hero = table.character(cp=90) if game == "d6" else table.character(xp=900)
    asked = table.ask(hero, skill("dodge") if game == "d6" else talent("Survival"))
    ids = {"CAMPAIGN_ID": table.campaign.pk, "CHARACTER_ID": hero.pk, "TRAINING_ID": asked.pk, "PURCHASE_ID": asked.pk}
    token = Bot(table.gm).secret
    for name, panel in panels.items():
        if "needs a token" in panel and ("/v1/mettle/" in words(panel)) == (game == "mettle"):
            with transaction.atomic():
                response = run(panel, TOKEN=token, **ids)
                transaction.set_rollback(True)
            assert response.status_code == 200, (name, response.text)


def test_it_is_drawn_once_and_each_reader_gets_their_own_frame_and_address(table, client, monkeypatch, settings):
    settings.ALLOWED_HOSTS = ["testserver", "jedi.example.org"]
    assert "Sign in" in client.get(PAGE).text
    monkeypatch.delattr(Description, "routes")
    client.force_login(table.player)
    html = unescape(client.get(PAGE, secure=True, headers={"Host": "jedi.example.org"}).text)
    assert 'curl "https://jedi.example.org/api/v1/powers"' in html
    assert "your account" in html
    assert "testserver" not in html


def test_a_description_stays_text_but_for_its_code_and_links():
    assert prose("<b> `a<b` [token](/account/)") == '&lt;b&gt; <code>a&lt;b</code> <a href="/account/">token</a>'
