import json
from io import BytesIO

import pytest
from django.urls import reverse

from campaigns.web.sizes import MEGABYTE

QUOTE = json.dumps({"kind": "skill", "current": "4D"}).encode()


def stating(client, url, megabytes):
    length = str(megabytes * MEGABYTE)
    return client.post(url, b"", content_type="multipart/form-data; boundary=x", CONTENT_LENGTH=length)


def in_chunks(client, url, body):
    unstated = {"CONTENT_LENGTH": "", "HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input": body}
    return client.generic("POST", url, CONTENT_TYPE="application/json", **unstated)


@pytest.fixture
def portrait(table):
    return reverse("hang_portrait", args=[table.character().pk])


@pytest.mark.parametrize("url", ["/sign-in/", "/api/v1/plan", "/no/such/page/"])
def test_a_large_request_is_refused_by_its_stated_length(client, url):
    response = stating(client, url, 3)
    assert (response.status_code, "at most 2 MB" in response.text) == (413, True)


def test_a_view_with_an_allowance_takes_that_much_and_no_more(table, signed_in, portrait):
    client = signed_in(table.player)
    assert client.post(portrait, {"picture": BytesIO(bytes(3 * MEGABYTE))}).status_code == 422
    response = stating(client, portrait, 26)
    assert (response.status_code, "at most 25 MB" in response.text) == (413, True)


def test_the_allowance_is_only_for_those_signed_in(client, portrait):
    body = BytesIO(bytes(10 * MEGABYTE))
    assert in_chunks(client, portrait, body).url.startswith("/sign-in/")
    assert body.tell() < 3 * MEGABYTE
    assert stating(client, portrait, 3).url.startswith("/sign-in/")


def test_a_body_sent_in_chunks_is_read(client):
    assert in_chunks(client, "/api/v1/quote/ability", BytesIO(QUOTE)).json()["character_points"] == 4


def test_a_body_sent_in_chunks_is_read_no_further_than_the_limit(client):
    body = BytesIO(bytes(10 * MEGABYTE))
    assert in_chunks(client, "/api/v1/plan", body).status_code == 413
    assert body.tell() < 3 * MEGABYTE
