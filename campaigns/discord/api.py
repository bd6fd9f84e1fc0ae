"""Discord's webhooks: which addresses are its own, how text stays text there, and one post."""

import json
import re
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

LONGEST_MESSAGE = 2000  # Discord's limit
LONGEST_LINE = 400  # before escaping, which can double it
TIMEOUT = 5
NO_PREVIEWS = 1 << 2

_ADDRESS = re.compile(
    r"https://(?:(?:canary|ptb)\.)?discord(?:app)?\.com/api(?:/v[0-9]{1,2})?"
    r"/webhooks/(?P<hook>[0-9]{5,25}/[A-Za-z0-9_-]{20,150})/?(?P<thread>\?thread_id=[0-9]{5,25})?"
)
# Emphasis, spoilers, masked links and mentions; :emoji: and bare links; what opens a heading or a list.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]@]|:(?=\S)|^[#+-]|(?<=[0-9])\.(?= )|\.(?=gg/)")


class Undelivered(Exception):
    """Why a post failed, in words for the GM. They never include the address, which is a password."""


class TooFast(Undelivered):
    def __init__(self, retry_after: str) -> None:
        super().__init__("Discord asked for fewer messages, and some were dropped.")
        self.seconds = float(retry_after) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after) else 1.0


def webhook_address(text: str) -> str | None:
    """The address in its usual form, if it is a Discord webhook's."""
    match = _ADDRESS.fullmatch(text.strip())
    return f"https://discord.com/api/webhooks/{match['hook']}{match['thread'] or ''}" if match else None


def plain(text: str) -> str:
    """One line that Discord will show as it was typed."""
    line = " ".join(text.split())
    return _MARKUP.sub(r"\\\g<0>", line if len(line) <= LONGEST_LINE else f"{line[: LONGEST_LINE - 1]}…")


def connect() -> HTTPConnection:
    """The host is fixed here, whatever is stored, and `http.client` follows no redirect."""
    return HTTPSConnection("discord.com", timeout=TIMEOUT)


def post(address: str, content: str) -> None:
    message = {"content": content, "allowed_mentions": {"parse": []}, "flags": NO_PREVIEWS}
    headers = {"Content-Type": "application/json", "User-Agent": "JediTracker"}
    connection = connect()
    try:
        connection.request(
            "POST", urlsplit(address)._replace(scheme="", netloc="").geturl(), json.dumps(message), headers
        )
        response = connection.getresponse()
    except (OSError, HTTPException):
        raise Undelivered("Discord could not be reached from this server.") from None
    finally:
        connection.close()
    if response.status == HTTPStatus.TOO_MANY_REQUESTS:
        raise TooFast(response.getheader("Retry-After", ""))
    if response.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        raise Undelivered(
            "Discord doesn't know this webhook. It may have been deleted: make a new one and paste it here."
        )
    if not HTTPStatus.OK <= response.status < HTTPStatus.MULTIPLE_CHOICES:
        raise Undelivered(f"Discord answered with status {response.status}, and did not take the message.")
