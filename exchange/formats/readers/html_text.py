"""HTML as plain text. `html.parser` can take time by the square of broken markup, so this reads tags itself."""

import html
import re

from exchange.formats.limits import LONGEST_FIELD

_MOST_READ = 5 * LONGEST_FIELD  # so that what is left after its entities and spaces is still seen to be too long
_TAG = re.compile(r"<!--|-->|<(?P<closes>/?)(?P<name>[a-zA-Z!?][a-zA-Z0-9]*+)(?P<rest>[^<>]*+)>")
_ENDLESS_NUMBER = re.compile(r"&#(?=[0-9]{9}|[xX][0-9a-fA-F]{9})")
_SECRET = re.compile(r"""class=["']?[\w -]{0,100}\bsecret\b""")
_UNSEEN = {"script", "style", "title"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "blockquote", "hr", "section"}
_LINES = {"div", "ul", "ol", "li", "tr", "dl", "dt", "dd", "pre"}


def read_html(markup: str) -> tuple[str, bool]:
    """The text, and whether a secret section, which Foundry shows to no other player, was left out of it.

    Paragraphs and line breaks are kept. Text with no tags keeps its own.
    """
    parts: list[str] = []
    position, hidden_by, depth, had_secret = 0, "", 0, False
    for tag in _TAG.finditer(markup):
        if len(parts) > _MOST_READ:
            break
        name = (tag["name"] or tag[0]).lower()
        if not hidden_by:
            if name == "-->":
                continue
            if (
                words := markup[position : min(tag.start(), position + _MOST_READ)].replace("\n", " ")
            ).strip() or parts[-1:] != ["\n"]:
                parts.append(words)
            secret = bool(_SECRET.search(tag["rest"] or ""))
            if name == "<!--" or secret or (name in _UNSEEN and not tag["closes"]):
                hidden_by, depth, had_secret = name, 1, had_secret or secret
            else:
                parts += _space(name, bool(tag["closes"]), parts)
        elif name == hidden_by != "<!--":
            depth += -1 if tag["closes"] else 1
        elif (hidden_by, name) == ("<!--", "-->"):
            depth = 0
        hidden_by, position = hidden_by if depth else "", tag.end()
    if not hidden_by:
        parts.append(markup[position : position + _MOST_READ].replace("\n", " ") if position else markup[:_MOST_READ])
    text = html.unescape(_ENDLESS_NUMBER.sub("&amp;#", "".join(parts)[:_MOST_READ]))
    lines = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    return re.sub("\n{3,}", "\n\n", lines).strip(), had_secret


def _space(name: str, closes: bool, parts: list[str]) -> list[str]:
    if name in _PARAGRAPHS:
        return ["\n", "\n"]
    if name == "br" or (name in _LINES and parts[-1:] != ["\n"]):
        return ["\n"]
    return [" "] if closes and name in ("td", "th") else []
