"""The mail server, if there is one. No message repeats EMAIL_URL, because it holds a password."""

import os
from contextlib import suppress
from urllib.parse import SplitResult, unquote, urlsplit

from jedi.hosting.setup_error import SetupError
from jedi.settings.public import PUBLIC_NAME, PUBLIC_URL

_USUAL_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


def _server(given: str) -> tuple[SplitResult, int]:
    if not PUBLIC_URL:
        raise SetupError("EMAIL_URL needs PUBLIC_URL too: the links in a mail are built from it.")
    with suppress(ValueError, KeyError):
        if (url := urlsplit(given)).hostname and url.path in ("", "/") and not (url.query or url.fragment):
            usual_port = _USUAL_PORTS[url.scheme]
            return url, url.port or usual_port
    raise SetupError(
        "EMAIL_URL should look like smtp://user:password@host:587, with any punctuation in the password "
        "percent-encoded. Begin it smtps:// for TLS from the start, or smtp+plain:// for no encryption."
    )


SENDS_MAIL = bool(_given := os.environ.get("EMAIL_URL", "").strip())

if SENDS_MAIL:
    _url, EMAIL_PORT = _server(_given)
    EMAIL_HOST = _url.hostname
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_url.username or ""), unquote(_url.password or "")
    if not (EMAIL_HOST_USER + EMAIL_HOST_PASSWORD).isascii():  # smtplib would fail, with the password in its error
        raise SetupError("The name and password in EMAIL_URL can have only ASCII characters.")
    EMAIL_USE_TLS, EMAIL_USE_SSL = _url.scheme == "smtp", _url.scheme == "smtps"
    EMAIL_TIMEOUT = 10
    DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM") or f"Jedi Tracker <jedi-tracker@{PUBLIC_NAME}>"
