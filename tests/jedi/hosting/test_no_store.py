"""No page of a signed-in user stays in the browser, where Back would show it to the next person."""

import pytest


@pytest.mark.parametrize("url", ["/", "/account/", "/powers/", "/no-such-page/"])
def test_a_signed_in_page_may_not_be_stored(table, signed_in, url):
    assert signed_in(table.gm).get(url).get("Cache-Control") == "no-store"


def test_a_stranger_s_page_may_be_stored(client, db):
    assert "Cache-Control" not in client.get("/powers/")


def test_a_static_file_may_be_stored(table, signed_in):
    assert "no-store" not in signed_in(table.gm).get("/static/datapad.css")["Cache-Control"]
