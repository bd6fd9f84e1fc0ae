"""Whatever people type stays text: in every page, file and Discord line."""

import csv
import json
import re
from html.parser import HTMLParser
from io import BytesIO, StringIO
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from django.db import transaction
from openpyxl import load_workbook
from pypdf import PdfReader

from campaigns.discord.outbox import outbox
from campaigns.models import User
from d6.pools import Pool
from d6.powers import slugify
from play.table.rolls import roll_freely
from tests.access.hostile import HOSTILE, d6_scene, mettle_scene, overwrite_every_text
from tests.access.test_every_url import ARGUMENT, ROUTES
from tests.cast import Table, fresh
from tests.playing import roll
from tests.servers import PATIENCE
from tests.table.conftest import discord  # noqa: F401

QUERIES = ["q", "name", "next", "page", "what", "power", "powers", "skill", "label", "code", "teacher", "day", "goal"]
SAME_FOR_ALL = {"powers_csv", "powers_xlsx"}  # but for the secrets, which the GM's has


class Page(HTMLParser):
    """What a browser would make of it."""

    def __init__(self, html):
        super().__init__()
        self.faults, self.texts = [], []
        self.fields, self.queries = set(), set()  # the names that it could send, in a body and in an address
        self._posting = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag == "evil" or any(name.startswith(("evil", "'", '"')) for name, _ in attributes):
            self.faults.append(f"broke out in <{tag}>")
        if tag == "form":
            self._posting = ("method", "post") in attributes and "hx-get" not in dict(attributes)
        for name, value in attributes:
            if name in ("href", "action", "formaction", "hx-get", "hx-post") and value:
                self.queries.update(parse_qs(urlsplit(value).query, keep_blank_values=True))
            if name == "name":
                self.fields.add(value)
                if not self._posting or "hx-get" in dict(attributes):
                    self.queries.add(value)
            elif name == "hx-vals":
                json.loads(value)
            elif name in ("href", "src", "action") and value and not value.startswith(("/", "#", "?", "https://")):
                self.faults.append(f"leads to {value}")

    def handle_data(self, text):
        self.texts.append(text)
        # A title or a text area shows tags as text, up to the one that closes it.
        if "&lt;evil" in text or "&#34;" in text or "49%s" in text:
            self.faults.append(f"garbles {text.strip()[:60]}")


def address(route, arguments):
    return ARGUMENT.sub(lambda match: quote(str(arguments[match[1]]), safe=""), route)


def attempt(client, method, url, *args, **kwargs):
    with transaction.atomic():
        response = getattr(client, method)(url, *args, **kwargs)
        transaction.set_rollback(True)
    return response


def read(response):
    """The text that a person would see, and what is wrong with it."""
    kind, body = response.get("Content-Type", ""), response.getvalue()
    if "html" in kind:
        page = Page(body.decode())
        return "".join(page.texts), page.faults + ["has a raw tag"] * (b"<evil" in body)
    if "csv" in kind:
        cells = [cell for row in csv.reader(StringIO(body.decode("utf-8-sig"))) for cell in row]
        return " ".join(cells), [f"has the formula {cell}" for cell in cells if cell.startswith("=")]
    if "spreadsheet" in kind:
        cells = [cell for sheet in load_workbook(BytesIO(body)) for row in sheet for cell in row if cell.value]
        formulas = [f"has the formula {cell.value}" for cell in cells if cell.data_type == "f"]
        return " ".join(str(cell.value) for cell in cells), formulas
    if "pdf" in kind:
        return " ".join(page.extract_text() for page in PdfReader(BytesIO(body)).pages), []
    return "", []


@pytest.mark.django_db
def test_every_text_of_every_model_stays_text_in_every_page_and_file(signed_in):
    table = Table()
    d6 = d6_scene(table)
    scenes = [(d6[0] | {"slug": slugify(HOSTILE), "power_slug": slugify(HOSTILE)}, d6[1]), mettle_scene(table, d6[0])]
    assert overwrite_every_text() == []
    User.objects.filter(pk=table.gm.pk).update(is_superuser=True)
    gm, player = signed_in(table.gm), signed_in(table.player)

    visits = {}
    for arguments, (first, *others) in scenes:
        for name, route in ROUTES.items():
            url = address(route, arguments | {"character_id": first.pk})
            visits |= {(gm, url): name, (player, f"{url}?{'&'.join(f'{q}={quote(HOSTILE)}' for q in QUERIES)}"): name}
            visits |= {(gm, address(route, arguments | {"character_id": other.pk})): name for other in others}
    wrong, showing, not_pages = set(), set(), set()
    for (client, url), name in visits.items():
        if name in not_pages or (name in SAME_FOR_ALL and client is player):
            continue
        if (response := attempt(client, "get", url)).status_code == 405:
            not_pages.add(name)
        text, faults = read(response)
        wrong |= {f"{name} {fault}" for fault in faults}
        showing |= {name} if "".join(HOSTILE.split()) in "".join(text.split()) else set()
    assert sorted(wrong) == []
    assert showing >= {"sheet", "ledger", "inbox", "screen", "accounts", "shared_sheet", "sheet_pdf", "ledger_csv"}
    assert showing >= SAME_FOR_ALL


@pytest.mark.django_db
def test_and_on_discord(discord, django_capture_on_commit_callbacks):  # noqa: F811
    table = Table()
    _, (ana, *_) = d6_scene(table)
    overwrite_every_text()
    with django_capture_on_commit_callbacks(execute=True):
        roll(ana, f"blaster: {HOSTILE}", 2, 3, 4, 5, 3)
        roll_freely(table.campaign, Pool(3, 0), by=fresh(table.player), label=HOSTILE)
    assert outbox.drain(PATIENCE)
    posted = "\n".join(message["content"] for _, message in discord.posts)
    assert re.sub(r"\\(.)", r"\1", posted).count(HOSTILE) == 4
    assert not re.search(r"[<>*@\[\\]", re.sub(r"\\.", "", posted))
    assert all(message["allowed_mentions"] == {"parse": []} for _, message in discord.posts)
