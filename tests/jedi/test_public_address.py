"""The settings that PUBLIC_URL and EMAIL_URL bring, and how the site then behaves."""

import os
import runpy
import secrets
import subprocess
import sys

import pytest

from jedi.hosting.middleware import POLICY
from jedi.hosting.setup_error import SetupError
from jedi.settings import public

HOST = {"HTTP_HOST": "jedi.example"}


@pytest.fixture
def read(monkeypatch, pytestconfig):
    def settings_of(module, **environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        found = runpy.run_path(pytestconfig.rootpath / f"jedi/settings/{module}.py")
        return {name: value for name, value in found.items() if name.isupper() and name[0] != "_"}

    return settings_of


@pytest.fixture
def behind_https(read, settings):
    for name, value in read("public", PUBLIC_URL="https://jedi.example").items():
        setattr(settings, name, value)
    settings.ALLOWED_HOSTS = ["jedi.example", "127.0.0.1"]


def test_djangos_deployment_check_is_clean_behind_https(postgres, pytestconfig, monkeypatch):
    monkeypatch.delenv("DJANGO_ALLOW_ASYNC_UNSAFE")  # the browser tests' own
    host = {"PUBLIC_URL": "https://jedi.example", "DATABASE_URL": postgres.url, "SECRET_KEY": secrets.token_urlsafe(50)}
    command = [sys.executable, pytestconfig.rootpath / "manage.py", "check", "--deploy"]
    ran = subprocess.run(command, env=os.environ | host, capture_output=True, text=True)
    assert ran.stdout + ran.stderr == "System check identified no issues (0 silenced).\n", ran.stderr


@pytest.mark.parametrize(
    ("given", "url", "name"),
    [
        ("", "", ""),
        (" HTTPS://Jedi.Example:443/ ", "https://jedi.example", "jedi.example"),
        ("https://[2001:db8::1]:8443", "https://[2001:db8::1]:8443", "[2001:db8::1]"),
        ("http://den.local:8000", "http://den.local:8000", "den.local"),
    ],
)
def test_the_address_is_read_as_a_browser_writes_it(read, given, url, name):
    found = read("public", PUBLIC_URL=given)
    assert (found["PUBLIC_URL"], found["PUBLIC_NAME"]) == (url, name)
    assert found.get("SESSION_COOKIE_SECURE", False) == url.startswith("https")


@pytest.mark.parametrize(
    ("name", "value"),
    [("PUBLIC_URL", "jedi.example"), ("PUBLIC_URL", "https://jedi.example/d6"), ("OPEN_SIGN_UP", "yes")],
)
def test_a_mistake_names_its_variable(read, name, value):
    with pytest.raises(SetupError, match=name):
        read("public", **{name: value})


@pytest.mark.parametrize(
    ("scheme", "expected"), [("smtp", [587, True, False]), ("smtps", [465, False, True]), ("smtp+plain", [25, 0, 0])]
)
def test_the_mail_servers_address_says_how_to_reach_it(read, monkeypatch, scheme, expected):
    monkeypatch.setattr(public, "PUBLIC_URL", "https://jedi.example")
    found = read("mail", EMAIL_URL=f"{scheme}://me%40jedi.example:p%2Fw@mail.example")
    assert [found[f"EMAIL_{name}"] for name in ("PORT", "USE_TLS", "USE_SSL")] == expected
    assert (found["EMAIL_HOST_USER"], found["EMAIL_HOST_PASSWORD"]) == ("me@jedi.example", "p/w")


@pytest.mark.parametrize("url", ["imap://me:hush@mail.example:1", "smtp://me:hush/x@mail.example", "smtp://h:hush"])
def test_a_mistaken_mail_address_is_refused_without_its_password(read, monkeypatch, url):
    monkeypatch.setattr(public, "PUBLIC_URL", "https://jedi.example")
    with pytest.raises(SetupError, match="EMAIL_URL should") as refusal:
        read("mail", EMAIL_URL=url)
    assert "hush" not in str(refusal.value)


def test_a_mail_password_that_could_never_be_sent_is_refused_at_the_start(read, monkeypatch):
    monkeypatch.setattr(public, "PUBLIC_URL", "https://jedi.example")
    with pytest.raises(SetupError, match="only ASCII"):
        read("mail", EMAIL_URL="smtp://me:h%C3%BCsh@mail.example")


def test_mail_needs_the_public_address(read):
    with pytest.raises(SetupError, match="needs PUBLIC_URL"):
        read("mail", EMAIL_URL="smtp://mail.example")


def test_plain_http_is_sent_to_the_public_address_but_for_the_health_check(behind_https, client, db):
    assert client.get("/powers/", HTTP_HOST="127.0.0.1:8000").url == "https://jedi.example/powers/"
    assert client.get("/healthz", HTTP_HOST="127.0.0.1:8000").status_code == 200


def test_over_https_every_cookie_is_secure(behind_https, client, table):
    page = client.get("/sign-in/", secure=True, **HOST)
    assert (page["Referrer-Policy"], page["Strict-Transport-Security"][:16]) == ("same-origin", "max-age=15552000")
    client.post("/sign-in/", {"username": "gm", "password": "a long enough password"}, secure=True, **HOST)
    client.post("/theme/", secure=True, **HOST)
    client.post("/campaigns/new/", {"name": "Rim", "preset": "default"}, secure=True, **HOST)
    assert {"sessionid", "csrftoken", "theme"} <= client.cookies.keys()
    assert all(cookie["secure"] and cookie["samesite"] == "Lax" for cookie in client.cookies.values())


def test_a_proxy_that_is_not_trusted_is_named_in_place_of_a_redirect_loop(behind_https, client):
    response = client.get("/", HTTP_X_FORWARDED_PROTO="https", REMOTE_ADDR="172.18.0.3", **HOST)
    assert (response.status_code, "172.18.0.3" in response.text, "TRUSTED_PROXIES" in response.text) == (400, 1, 1)


def test_another_name_is_refused_with_the_way_out(client):
    response = client.get("/sign-in/", HTTP_HOST="elsewhere.example")
    assert (response.status_code, "PUBLIC_URL" in response.text) == (400, True)


@pytest.mark.parametrize("secure", [True, False])
@pytest.mark.parametrize("path", ["/sign-in/", "/", "/nowhere/", "/static/icon.svg", "/api/v1/docs", "/api/v1/odds"])
def test_every_kind_of_response_carries_the_policy(behind_https, client, path, secure):
    assert client.get(path, secure=secure, **HOST)["Content-Security-Policy"] == POLICY
    assert "unsafe" not in POLICY
