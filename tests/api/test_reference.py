"""The examples in the OpenAPI description, which the reference page offers to send."""

import json
import re
from collections import Counter
from importlib import import_module

import pytest
from django.db import transaction
from django.test import Client
from pydantic import BaseModel

from d6.refusal import Code
from d6.training import Rule
from jedi.api import ROUTERS
from mettle.sheet import talent
from tests.api.bots import POWERS, Bot, answer, prepare
from tests.cast import Table, ready_to_roll, skill
from tests.mettle.cast import MettleTable


@pytest.fixture
def routes(client):
    """By operation id, each with its method, its path and the examples of its query and body."""
    description, routes = client.get("/api/v1/openapi.json").json(), {}
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            asked = [each for each in route["parameters"] if each["in"] == "query" and each["required"]]
            query, body = {each["name"]: each["schema"]["examples"][0] for each in asked}, ""
            if "requestBody" in route:
                shape = route["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
                body = json.dumps(description["components"]["schemas"][shape]["examples"][0])
            routes[route["operationId"]] = route | {"method": method, "path": path, "query": query, "body": body}
    return routes


def run(route, token=None, **ids):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    sent = (route["method"].upper(), route["path"].format(**ids), route["body"], "application/json")
    return Client(enforce_csrf_checks=True).generic(*sent, query_params=route["query"], headers=headers)


def test_the_description_lists_the_codes_of_a_refusal(client):
    shapes = client.get("/api/v1/openapi.json").json()["components"]["schemas"]
    assert shapes["Refused"]["required"] == ["detail", "reasons", "code"]
    kinds = [shapes[each["$ref"].rpartition("/")[2]] for each in shapes["Refused"]["properties"]["code"]["anyOf"]]
    assert [kind["enum"] for kind in kinds] == [list(Code), list(Rule)]


def test_no_two_shapes_share_a_name():
    """The description has one shape for each name, and would show it for both."""
    shapes = {each for module in ROUTERS for each in vars(import_module(module)).values() if isinstance(each, type)}
    names = Counter(shape.__name__ for shape in shapes if issubclass(shape, BaseModel))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_calculators_examples_work(routes):
    answers = {name: answer(run(route)) for name, route in routes.items() if "security" not in route}
    calculators = {"quote_force", "quote_ability", "plan_path", "odds", "attack_odds", "mettle_odds"}
    assert answers.keys() == {"list_powers", "list_stock", *calculators}
    assert (answers["quote_force"]["allowed"], answers["quote_force"]["result"]) == (True, "3D+2")
    assert (answers["quote_ability"]["allowed"], answers["quote_ability"]["result"]) == (True, "5D")
    assert (answers["plan_path"]["reachable"], answers["plan_path"]["character_points"]) == (True, 4)
    assert answers["odds"] == answer(Client().get("/api/v1/odds", {"code": "4D+2", "difficulty": 15}))


@pytest.mark.parametrize("game", ["d6", "mettle"])
def test_the_other_examples_work_with_a_token_and_the_ids(db, routes, game):
    table = Table() if game == "d6" else MettleTable()
    hero = table.character(cp=90, control="3D", sense="3D", powers=POWERS) if game == "d6" else table.character(xp=900)
    asked = table.ask(hero, skill("dodge") if game == "d6" else talent("Survival"))
    ids = {"campaign_id": table.campaign.pk, "character_id": hero.pk, "training_id": asked.pk, "purchase_id": asked.pk}
    villain = table.teacher()
    token = Bot(table.gm).secret
    for name, route in routes.items():
        if "security" in route and ("/v1/mettle/" in route["path"]) == (game == "mettle"):
            with transaction.atomic():
                rolls = route["path"].endswith("{training_id}/roll")
                due = {"training_id": ready_to_roll(table, table.character("Smith")).pk} if rolls else {}
                due |= prepare(route["path"], table, hero, villain) if game == "d6" else {}
                # The examples' characters have the ids 1 and 2.
                body = re.sub(r"\b[12]\b", lambda id_: str((hero, villain)[int(id_[0]) - 1].pk), route["body"])
                response = run(route | {"body": body} if "Fights" in route["tags"] else route, token, **ids | due)
                transaction.set_rollback(True)
            assert response.status_code == 200, (name, response.text)
