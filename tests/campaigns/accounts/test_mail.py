"""From EMAIL_URL to a mail server that speaks TLS."""

import runpy
import ssl
import subprocess

import pytest

from campaigns.accounts import mail
from campaigns.models import User
from campaigns.refusal import Refusal
from jedi.settings import public
from tests.campaigns.accounts.mock_mail import MockMailServer


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    file = tmp_path_factory.mktemp("mail") / "server.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*command.split(), "-keyout", file.with_suffix(".key"), "-out", file], check=True, capture_output=True
    )
    return file


@pytest.fixture
def tls(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    return context


@pytest.fixture
def send(settings, monkeypatch, pytestconfig):
    def through(scheme, server):
        monkeypatch.setattr(public, "PUBLIC_URL", "https://jedi.example")
        monkeypatch.setenv("EMAIL_URL", f"{scheme}://me:hush%21@127.0.0.1:{server.server_address[1]}")
        for name, value in runpy.run_path(pytestconfig.rootpath / "jedi/settings/mail.py").items():
            if name.startswith("EMAIL_"):
                setattr(settings, name, value)
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        mail.ask_to_confirm(User(pk=1, username="gm"), "gm@rim.example")

    return through


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_the_password_and_the_mail_go_encrypted(send, tls, certificate, monkeypatch, scheme):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with MockMailServer(tls, at_once=scheme == "smtps") as server:
        send(scheme, server)
    assert (server.sign_ins, [each["To"] for each in server.mails]) == ([("me", "hush!", True)], ["gm@rim.example"])


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_a_server_whose_certificate_is_not_trusted_gets_neither(send, tls, caplog, scheme):
    with MockMailServer(tls, at_once=scheme == "smtps") as server, pytest.raises(Refusal):
        send(scheme, server)
    assert (server.sign_ins, server.mails, "certificate verify failed" in caplog.text) == ([], [], True)


def test_nor_does_one_that_offers_no_encryption(send, caplog):
    with MockMailServer() as server, pytest.raises(Refusal):
        send("smtp", server)
    assert (server.sign_ins, server.mails, "STARTTLS" in caplog.text) == ([], [], True)
