"""What a browser would send for a page's form, if nothing in it were touched."""

from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

Fields = dict[str, list[str]]


class _Forms(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.posted: list[tuple[str, Fields]] = []
        self.fields: Fields = {}
        self.select = self.textarea = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        name, kind = given.get("name", ""), given.get("type")
        if tag == "form" and given.get("method") == "post":
            self.fields = {}
            self.posted.append((given.get("action", ""), self.fields))
        elif tag == "input" and name and kind != "file":
            if kind not in ("checkbox", "radio"):
                self.fields.setdefault(name, []).append(given.get("value", ""))
            elif "checked" in given:
                self.fields.setdefault(name, []).append(given.get("value", "on"))
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select and ("selected" in given or self.select not in self.fields):
            self.fields[self.select] = [given.get("value", "")]
        elif tag == "textarea":
            self.textarea, self.fields[name] = name, [""]

    def handle_data(self, data: str) -> None:
        if self.textarea:
            self.fields[self.textarea][0] += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "form":
            self.fields = {}
        elif tag in ("select", "textarea"):
            self.select = self.textarea = ""


def filled_in(html: str, page: str, path: str) -> Fields:
    """The first form on the page that posts to this path."""
    forms = _Forms()
    forms.feed(html)
    for action, fields in forms.posted:
        if urlsplit(urljoin(page, action)).path == path:
            return fields
    raise LookupError(f"{page} has no form that posts to {path}")
