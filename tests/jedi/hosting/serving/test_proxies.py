"""Who is believed about a request's sender and scheme."""

from contextlib import closing
from http.client import HTTPConnection

import pytest
from django.core.signals import request_started

from jedi.hosting.serving.listening import trusted_proxies
from jedi.hosting.setup_error import SetupError
from tests.real_server import RealServer


@pytest.mark.parametrize(
    ("trusted", "seen"),
    [
        ("", ("203.0.113.9", "https")),
        ("10.0.0.2, 127.0.0.0/8", ("203.0.113.9", "https")),
        ("10.0.0.2", ("127.0.0.1", "http")),
    ],
)
def test_forwarded_headers_count_only_from_a_trusted_proxy(trusted, seen, monkeypatch, transactional_db):
    monkeypatch.setenv("TRUSTED_PROXIES", trusted)
    requests = []

    def note(environ, **_):
        requests.append((environ["REMOTE_ADDR"], environ["wsgi.url_scheme"]))

    request_started.connect(note)
    site = RealServer()
    with closing(HTTPConnection("127.0.0.1", site.port)) as line:
        # The first address is the client's own claim, to which the proxy has added the true one.
        line.request(
            "GET", "/healthz", headers={"X-Forwarded-For": "10.9.9.9, 203.0.113.9", "X-Forwarded-Proto": "https"}
        )
        line.getresponse()
    site.stop()
    request_started.disconnect(note)
    assert requests == [seen]


@pytest.mark.parametrize("trusted", ["*", "0.0.0.0/0", "proxy", "10.0.0.0/33"])
def test_everyone_or_a_name_is_no_proxy(trusted, monkeypatch):
    monkeypatch.setenv("TRUSTED_PROXIES", trusted)
    with pytest.raises(SetupError, match="TRUSTED_PROXIES"):
        trusted_proxies()
