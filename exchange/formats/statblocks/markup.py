"""From HTML, BBCode, Markdown, wiki text or a PDF's text to plain lines. Indents, bullets and headings are kept.

Unlike `readers.html_text`, this is given text that may not be markup at all, so it takes out only tags that it knows.
"""

import html
import re
import unicodedata

from exchange.formats.statblocks.codes import DICE
from exchange.formats.words import TERMINAL_COLOURS, printable

HEADING = "\x01"  # begins a line that the markup made a heading
BULLET = "•"

_CHARACTERS = (
    dict.fromkeys([0x200E, 0x200F], "")
    | dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000], " ")
    | dict.fromkeys([*map(ord, "●▪■◦‣∙"), *range(0xF000, 0xF100)], BULLET)  # a PDF's symbol fonts use the latter
    | dict.fromkeys([0x2010, 0x2011], "-")
    | {point: unicodedata.normalize("NFKC", chr(point)) for point in (*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F))}
    | {0x09: "    "}
)
_BREAKS = {"br", "div", "tr", "dt", "dd", "table", "pre", "center", "section", "article", "body", "code", "spoiler"}
_PARAGRAPHS = {"p", "hr", "blockquote", "quote"}
_LISTS = {"ul", "ol", "list"}
_INLINE = "a|b|i|u|s|em|strong|span|font|small|big|sup|sub|img|url|color|size|html|meta|link|tbody|thead|dl|o:p"
_NAMES = "|".join([*_BREAKS, *_PARAGRAPHS, *_LISTS, _INLINE, "li|td|th|h[1-6]|left|right|indent|main|header|footer"])
_TAG = re.compile(
    rf"<(/?)({_NAMES}|!doctype(?: [^<>]*+)?)(?:\s[^<>=]*+=[^<>]*+|[\s/]*+)>"
    rf"|\[(/?)((?![as]\])(?:{_NAMES})|\*)(?:=[^\[\]\n]*+)?\]",  # "[A]" marks an advanced skill
    re.I,
)
_UNSEEN = re.compile(r"(?:<!--|<(script|style|head)\b).*?(?:(?P<closed>(?(1)</\1>|-->))|\Z)", re.I | re.S)
_STRUCK = re.compile(
    r"<(s|del|strike)>(?P<html>[^<]*+(?:<(?!/?(?:s|del|strike)>)[^<]*+)*)</\1>"
    r"|\[(s|strike)\](?P<bbcode>[^\[]*+(?:\[(?!/?(?:s|strike)\])[^\[]*+)*)\[/\3\]"
    r"|(?<!~)~~(?P<markdown>[^~\s][^~\n]*+)~~(?!~)",
    re.I,
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,10}|#[0-9]{1,5}|#[xX][0-9a-fA-F]{1,4});")

_RULE = re.compile(r"[-=_*~|:+─━═ ]{3,}|(?:```|~~~)\w*")
_HEADING = re.compile(r"#{1,6} (.*)|={2,6}([^=].*)==")
_BULLET = re.compile(rf"(?:[-*+–] (?!{DICE})|{BULLET} ?)")
_STYLES = (
    (re.compile(r"!?\[([^\[\]]*+)\]\((?:https?:|[/#.])[^()\[ ]*+\)"), r"\1"),
    (re.compile(r"\*{2,3}|(?<!_)__(?!_)|'{2,5}|`"), ""),
    (re.compile(r"(?<![\w*\\])([*_])(?! )([^*_]++)\1(?!\w)"), r"\2"),
    (re.compile(r"\\([-+*_.#()\[\]])|\\$"), r"\1"),
    (re.compile(rf"(?<![._])[._]{{3,}}+ ?(?={DICE})"), " "),
)


def unstruck(text: str) -> tuple[str, list[str]]:
    """The text without what is struck through, such as last month's rating, and a line for each such passage."""
    passages = (struck["html"] or struck["bbcode"] or struck["markdown"] or "" for struck in _STRUCK.finditer(text))
    taken = [f"Struck through: {words}" for passage in passages if (words := " ".join(plain(passage).split()))]
    return _STRUCK.sub("", text), taken


def plain(text: str) -> str:
    text = TERMINAL_COLOURS.sub("", text)
    text = _without_tags(_UNSEEN.sub(lambda unseen: "" if unseen["closed"] else unseen[0], text))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = printable(re.sub(r"\xad\s*", "", text)).translate(_CHARACTERS)
    lines = map(_plain_line, text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def _without_tags(text: str) -> str:
    pieces, depth, end, after_break = [], 0, 0, False
    for tag in _TAG.finditer(text):
        closing, name = bool(tag[1] or tag[3]), (tag[2] or tag[4]).lower()
        if name in _LISTS:
            depth = max(depth + (-1 if closing else 1), 0)
        layout = _layout(name, closing, min(depth, 8))
        between = _after_break(text[end : tag.start()]) if after_break else text[end : tag.start()]
        pieces += [between.rstrip() if layout else between, layout]
        end, after_break = tag.end(), bool(layout)
    return "".join([*pieces, _after_break(text[end:]) if after_break else text[end:]])


def _after_break(text: str) -> str:
    """A line break in the source, next to a tag that makes one, is not a second."""
    return text.lstrip() if text.lstrip(" ").startswith("\n") else text


def _layout(name: str, closing: bool, depth: int) -> str:
    if name in ("li", "*"):
        return "" if closing else f"\n{'  ' * depth}{BULLET} "
    if name in ("td", "th"):
        return " " if closing else "| "
    if name[0] == "h" and name[1:].isdigit():
        return "\n" if closing else "\n# "
    return "\n\n" if name in _PARAGRAPHS else "\n" if name in _BREAKS or (name in _LISTS and closing) else ""


def _plain_line(line: str) -> str:
    line = re.sub(r"^(?:> ?)+", "", line)
    words = " ".join(line.split())
    if not words or _RULE.fullmatch(words):
        return ""
    start = " " * min(len(line) - len(line.lstrip()), 40)
    if heading := _HEADING.fullmatch(words):
        start, words = HEADING, (heading[1] or heading[2] or "").strip("#= ")
    elif bullet := _BULLET.match(words):
        start, words = f"{start}{BULLET} ", words[bullet.end() :]
    for style, replacement in _STYLES:
        words = style.sub(replacement, words)
    return start + words if (words := " ".join(words.strip("| ").split())) else ""
