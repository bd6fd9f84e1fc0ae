"""What a browser or a spreadsheet would make of an answer."""

import csv
import json
import re
from html import unescape
from html.parser import HTMLParser
from io import BytesIO, StringIO
from urllib.parse import parse_qs, urlsplit

from openpyxl import load_workbook
from pypdf import PdfReader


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


def words(response):
    """What is read or heard, without the markup."""
    return unescape(
        re.sub(r"<[^>]*>", lambda tag: " ".join(["", *re.findall(r'label="(.*?)"', tag[0]), ""]), response.text)
    )


def faults(html):
    if len(re.findall(r'<form[^>]*method="post"', html)) > html.count('name="once"'):
        yield "a form has no key against counting twice"
    if re.search(r"<style|\sstyle=|<script(?![^>]*\ssrc=)|\son[a-z]+=", html):
        yield "inline script or style"
