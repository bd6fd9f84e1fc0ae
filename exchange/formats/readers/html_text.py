"""HTML as plain text."""

import re
from collections.abc import Mapping

from lxml import etree

from exchange.formats.limits import DEEPEST_HTML, LONGEST_FIELD
from exchange.formats.parsed import Unreadable
from exchange.formats.words import printable

_PICTURE = re.compile(r";base64,[A-Za-z0-9+/=]++")
_NO_TAG = re.compile(r"<(?![^<>]*+>|!--)")  # "Range <short", in a field that is plain text
_UNSEEN = {"script", "style", "title"}
_GAPS = {
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "blockquote", "hr", "section"), "\n\n"),
    **dict.fromkeys(("div", "ul", "ol", "li", "tr", "dl", "dt", "dd", "pre"), "\r"),  # a break, unless there is one
    **dict.fromkeys(("td", "th"), " "),
}


class _Text:
    """A target for lxml's parser, which then builds no tree."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.shown = [True]  # for each open element
        self.had_secret = self.has_tags = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.shown) > DEEPEST_HTML:  # the parser searches all the open elements at every stray end tag
            raise Unreadable(f"This sheet has HTML that is nested deeper than the limit of {DEEPEST_HTML} levels.")
        secret = "secret" in re.split(r"[\s-]", attributes.get("class", ""))
        self.had_secret |= secret
        self.has_tags |= tag not in ("html", "body")
        self.shown.append(self.shown[-1] and not secret and tag not in _UNSEEN)
        if self.shown[-1]:
            self.parts.append("\n" if tag == "br" else _GAPS.get(tag, ""))

    def end(self, tag: str) -> None:
        if self.shown.pop():
            self.parts.append(_GAPS.get(tag, ""))

    def data(self, words: str) -> None:
        if self.shown[-1]:
            self.parts.append(words.replace("\n", "\v"))

    def close(self) -> str:
        text = "".join(self.parts).replace("\v", " " if self.has_tags else "\n")
        return re.sub(r"(?:(?<=\n)|(\r))[ \r]++|(\r)", lambda gap: "\n" if gap[1] or gap[2] else "", text)


def read_html(markup: str) -> tuple[str, bool]:
    """The text, and whether a secret section, which Foundry shows to no other player, was left out of it.

    Paragraphs and line breaks are kept. Text with no tags keeps its own.
    """
    # Enough that what is left after its tags is still seen to be too long.
    start = _PICTURE.sub("", markup)[: 5 * LONGEST_FIELD]
    parser = etree.HTMLParser(target=(target := _Text()))  # type: ignore[arg-type]
    parser.feed("<body>" + _NO_TAG.sub("&lt;", printable(start)))
    lines = "\n".join(" ".join(line.split()) for line in str(parser.close()).split("\n"))
    return re.sub("\n{3,}", "\n\n", lines).strip(), target.had_secret
