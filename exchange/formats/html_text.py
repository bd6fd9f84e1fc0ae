"""HTML as plain text."""

import re
from collections.abc import Mapping

from lxml import etree

from exchange.formats.limits import DEEPEST_HTML, LONGEST_FIELD
from exchange.formats.parsed import Unreadable
from exchange.formats.words import printable

_PICTURE = re.compile(r";base64,[A-Za-z0-9+/=]++")
_NO_TAG = re.compile(r"<(?![^<>]*+>|!--)")  # "Range <short", in a field that is plain text
_GAPS = {
    **dict.fromkeys(("p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "blockquote", "hr", "section"), "\n\n"),
    **dict.fromkeys(("div", "ul", "ol", "li", "tr", "dl", "dt", "dd", "pre"), "\r"),  # a break, unless there is one
    **dict.fromkeys(("td", "th"), " "),
}
# A line break in the source, held as \v, is no second break beside one that a tag makes.
_BESIDE_A_BREAK = re.compile(r"(?<![ \v])[ \v]++(?=[\r\n])|(?<=[\r\n]) *+\v[ \v]*+")


class HtmlText:
    """A target for lxml's parser, which then builds no tree."""

    def __init__(self) -> None:
        self.open: list[tuple[str, list[str]]] = [("", [])]  # each open element, with its text so far
        self.secrets: list[str] = []  # the sections that Foundry shows to no other player
        self.has_tags = False

    def read(self, markup: str) -> str:
        parser = etree.HTMLParser(target=self)  # type: ignore[arg-type]
        parser.feed(f"<body>{markup}")
        return re.sub(r"(?<=\n)\r++|(\r++)", lambda gap: "\n" if gap[1] else "", str(parser.close()))

    def shown(self, tag: str, words: str) -> str:
        if tag == "secret":
            self.secrets.append(" ".join(words.split()))
        if tag in ("secret", "script", "style", "title"):
            return ""
        return "\n" if tag == "br" else f"{_GAPS.get(tag, '')}{words}{_GAPS.get(tag, '')}"

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.open) > DEEPEST_HTML:  # the parser searches all the open elements at every stray end tag
            raise Unreadable(f"This sheet has HTML that is nested deeper than the limit of {DEEPEST_HTML} levels.")
        self.has_tags |= tag not in ("html", "body")
        self.open.append(("secret" if "secret" in re.split(r"[\s-]", attributes.get("class", "")) else tag, []))

    def end(self, _: str) -> None:
        tag, parts = self.open.pop()
        self.open[-1][1].append(self.shown(tag, "".join(parts)))

    def data(self, words: str) -> None:
        self.open[-1][1].append(words.replace("\n", "\v"))

    def close(self) -> str:
        return _BESIDE_A_BREAK.sub("", "".join(part for _, parts in self.open for part in parts))


def read_html(markup: str) -> tuple[str, bool]:
    """The text, and whether a secret section was left out of it. Text with no tags keeps its own line breaks."""
    # Enough that what is left after its tags is still seen to be too long.
    start = _PICTURE.sub("", markup)[: 5 * LONGEST_FIELD]
    text = (
        (html := HtmlText()).read(_NO_TAG.sub("&lt;", printable(start))).replace("\v", " " if html.has_tags else "\n")
    )
    lines = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    return re.sub("\n{3,}", "\n\n", lines).strip(), bool(html.secrets)
