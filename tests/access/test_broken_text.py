"""A NUL, or half of a surrogate pair, is refused and breaks nothing."""

import json
import re
from urllib.parse import quote

import pytest
from django.db import transaction

from campaigns.api.models import Token
from campaigns.models import User
from tests.access.reading import Page
from tests.access.walking import QUERIES, ROUTES, address, arguments_for, attempt, read_the_query


def broken(names):
    return "&".join(f"{quote(name)}=a%00%ED%A0%80" for name in sorted(names) if not re.search(r"\d", name))


def test_no_field_query_or_address_fails_on_a_nul_or_half_a_surrogate(table, signed_in, pdfs_as_data):
    ana = table.character(control="3D+1", cp=20)
    arguments = arguments_for(table, ana)
    User.objects.filter(pk=table.gm.pk).update(is_superuser=True)
    gm = signed_in(table.gm)
    gm.raise_request_exception = False
    gm.defaults["HTTP_AUTHORIZATION"] = f"Bearer {Token.objects.issue(by=table.gm, name='Bot')[1]}"
    routes = {name: route for name, route in ROUTES.items() if name != "sign_out"}
    fields, queries, deaf = {*QUERIES}, {*QUERIES}, set()
    for name, route in routes.items():
        if re.search(r"\.\w+$", route):  # a file, which has no fields
            continue
        response = attempt(gm, "get", address(route, arguments))
        assert response.status_code < 500, name
        if not read_the_query(response):
            deaf.add(name)
        if response.status_code != 405 and "html" in response["Content-Type"]:
            page = Page(response.text)
            fields, queries = fields | page.fields, queries | page.queries

    query, body = broken(queries), broken(fields)
    failed = set()
    for name, route in routes.items():
        url = address(route, arguments)
        answers = [attempt(gm, "post", url, body, content_type="application/x-www-form-urlencoded")]
        if name not in deaf:
            answers.append(attempt(gm, "get", f"{url}?{query}"))
        for word in re.findall(r"<str:(\w+)>", route):
            answers.append(attempt(gm, "get", address(route, arguments | {word: "a\0"})))
        failed |= {name for answer in answers if answer.status_code >= 500}
    assert failed == set()


@pytest.mark.parametrize("charset", ["utf-7", "unicode_escape", "hex"])
def test_a_request_cannot_choose_a_codec_that_makes_surrogates(client, db, charset):
    body = b"username=%2B2AA-%5Cud800&password=x"
    kind = f"application/x-www-form-urlencoded; charset={charset}"
    assert "don&#39;t match" in client.generic("POST", "/sign-in/", body, CONTENT_TYPE=kind).text


@pytest.mark.parametrize("text", ["a\0", "a\ud800"], ids=["nul", "surrogate"])
def test_the_calculators_refuse_them_in_json(client, text):
    bodies = [
        ("quote/ability", {"kind": text, "current": text}),
        ("quote/ability", {"kind": "skill", "current": "4D", text: 1}),
        ("quote/force", {"student": {"control": text}, "skill": text}),
        ("quote/force", {"student": {"powers": [text]}, "power": text}),
        ("plan", {"student": {}, "teachers": [{"powers": [text]}], "goal": {"powers": [text]}}),
    ]
    for path, body in bodies:
        assert client.post(f"/api/v1/{path}", json.dumps(body), "application/json").status_code == 422, body


@pytest.mark.parametrize("text", ["a\0", "a\ud800"], ids=["nul", "surrogate"])
@pytest.mark.parametrize("field", ["name", "house_rules"])
def test_what_gets_past_a_form_to_the_database_is_refused_in_words(table, signed_in, monkeypatch, field, text):
    def edit(campaign, **_):
        with transaction.atomic():
            type(campaign).objects.update(**{field: text})

    monkeypatch.setattr(type(table.campaign), "edit", edit)
    response = signed_in(table.gm).post(f"/campaigns/{table.campaign.pk}/settings/", {"name": "Rim"})
    assert (response.status_code, "a character that isn&#39;t text" in response.text) == (400, True)
