"""Every URL, with every role and both methods. A new route fails here until a module in routes/ lists it."""

import re
from copy import deepcopy
from http.cookies import SimpleCookie
from importlib import import_module
from pathlib import Path

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver

from tests.access.roles import ABSENT, ANYONE, BOTS, MEMBERS, ROLES, Split

AREAS = [import_module(f"tests.access.routes.{file.stem}") for file in Path(__file__).parent.glob("routes/*.py")]
ALLOWED = {name: who for area in AREAS for name, who in area.ROUTES.items()}
ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")


def routes(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield entry.name, prefix + str(entry.pattern)


ROUTES = dict(routes())


@pytest.fixture
def arguments(table):
    character = table.character(control="3D+1", cp=20)
    return {name: value for area in AREAS for name, value in area.arguments(table, character).items()}


@pytest.fixture
def visit(table, client, signed_in):
    """Make one request, and leave no trace of it."""
    cookies = {
        role: SimpleCookie() if role == "stranger" else signed_in(getattr(table, role)).cookies for role in ROLES
    }

    def visit(role, method, url):
        client.cookies = deepcopy(cookies[role])
        with transaction.atomic():
            response = getattr(client, method)(url)
            transaction.set_rollback(True)
        return response

    return visit


def outcome(response):
    if response.get("Location", "").startswith("/sign-in/"):
        return "sign in"
    return {401: "no token", 403: "forbidden", 404: "hidden"}.get(response.status_code, "let in")


def expected(role, who, route):
    if role in who:
        return "let in"
    if who == BOTS:
        return "no token"
    if role == "stranger":
        return "sign in"
    if who == ABSENT:
        return "hidden"
    return "forbidden" if role in MEMBERS or not ARGUMENT.search(route) else "hidden"


def test_every_route_is_listed():
    assert ROUTES.keys() == ALLOWED.keys()
    assert len(ROUTES) == len(list(routes()))


def test_each_role_gets_exactly_as_far_as_it_may(visit, arguments):
    wrong = []
    for name, route in ROUTES.items():
        if name not in ALLOWED or name == "api-root":  # ninja's placeholder, which is a 404 for all
            continue
        url = ARGUMENT.sub(lambda match: str(arguments[match[1]]), route)
        for method in ("get", "post"):
            who = getattr(ALLOWED[name], method) if isinstance(ALLOWED[name], Split) else ALLOWED[name]
            for role in ROLES:
                response = visit(role, method, url)
                if response.status_code != 405 and outcome(response) != expected(role, who, route):
                    wrong.append(f"{role} {method} {name}: {outcome(response)}")
                if who != ANYONE and response.status_code == 200 and "html" in response["Content-Type"]:
                    wrong += [f"{name}: {fault}" for fault in faults(response.content.decode())]
    assert wrong == []


def faults(html):
    if len(re.findall(r'<form[^>]*method="post"', html)) > html.count('name="once"'):
        yield "a form has no key against counting twice"
    if re.search(r"<style|\sstyle=|<script(?![^>]*\ssrc=)|\son[a-z]+=", html):
        yield "inline script or style"


@pytest.mark.parametrize("secret", ["teacher", "submitted"])
def test_a_gms_character_and_an_unaccepted_sheet_do_not_exist_for_other_players(table, visit, arguments, secret):
    character = table.teacher(name="Darth Secret") if secret == "teacher" else table.submitted("Darth Secret")
    arguments["character_id"] = character.pk
    for name, route in ROUTES.items():
        url = ARGUMENT.sub(lambda match: str(arguments[match[1]]), route)
        for method in ("get", "post") if "character_id" in route else ("get",):
            response = visit("other", method, url)
            assert "character_id" not in route or response.status_code in (401, 404, 405), name
            assert b"Darth Secret" not in response.content, name
