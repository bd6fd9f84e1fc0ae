"""From wikitext, HTML, BBCode, Markdown or a PDF's text to plain lines, with their bullets, headings and cells.

A paste may mix them or be none of them, so each parser takes its turn, and leaves what it doesn't know.
"""

import re
import unicodedata

import mwparserfromhell
from markdown_it import MarkdownIt
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from exchange.formats.html_text import HtmlText
from exchange.formats.limits import MOST_MARKDOWN, MOST_TANGLED, MOST_WIKI_MARKS, require_at_most
from exchange.formats.statblocks.codes import DICE
from exchange.formats.statblocks.labels import BULLET, HEADING, kind_of
from exchange.formats.words import printable

_CHARACTERS = (
    dict.fromkeys([0x200E, 0x200F], "")
    | dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000], " ")
    | dict.fromkeys([*map(ord, "●▪■◦‣∙"), *range(0xF000, 0xF100)], BULLET)  # a PDF's symbol fonts use the latter
    | dict.fromkeys([0x2010, 0x2011], "-")
    | {point: unicodedata.normalize("NFKC", chr(point)) for point in (*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F))}
)
_WIKI_MARK = re.compile(r"\{[{|]|\[(?:\[|\w*+:?//)|<ref", re.I)
_SIMPLE_MARK = re.compile(
    r"\{\{[^][{}<]*+\}\}|\[\[[^][{}<]*+\]\]|\[[^][{}<\n]*+\]|<ref[^][{}<>]*+(?:>[^][{}<]*+</ref>|(?<=/)>)"
)
# The wiki's parser goes back over its text for each mark that nothing closes, so it gets some pages at a time.
_PAGES = re.compile(r".{1,20000}(?:\n\n|\Z)|.{1,20000}", re.S)
# A footnote's mark has no space before it, as a count has.
_FOOTNOTE = re.compile(
    r"(\[ ?edit(?: \| edit source| source)? ?\])|(?<=[^\s\[])\[(?:[0-9]{1,2}|citation needed)\]", re.I
)
_TAG = re.compile(
    r"</?(?P<html>[a-z][\w:]*+)(?:\s[^<>=]*+=[^<>]*+|[\s/]*+)>|<(?P<unseen>!--|!doctype|\?xml)?"
    r"|\[(?!s\](?![^\[]*+(?:\[(?!/?s\])[^\[]*+)*\[/s\]))(?P<end>/?)(?P<bbcode>[a-z]++[1-6]?|\*)(?:=[^\[\]\n]*+)?\]",
    re.I,
)
_LEFT_OPEN = {"*", "b", "body", "br", "dd", "div", "dt", "font", "hr", "html", "i", "img", "li", "link", "meta", "p"}
_LEFT_OPEN |= {"span", "td", "th", "tr"}
_BBCODE = {"*": "li", "list": "ul", "quote": "blockquote", "code": "div", "spoiler": "div", "center": "div"}
_RULE = re.compile(r"[-=_*~|:+─━═\s]{3,}|(?:```|~~~)\w*")
_HEADING = re.compile(r"#{1,6} (.*)|={2,6}([^=].*)==")
_BULLET = re.compile(rf"[-*+–] (?!{DICE})|{BULLET} ?|\*++(?=[^*]*+$)")
_MARKDOWN_MARK = re.compile(r"[*_~\[\\]")
_LEFT_OVER = re.compile(r"\*{2,3}|(?<!_)__(?!_)|'{2,5}|`|\\$|^:+")  # bold that spans lines, and a wiki's own marks


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.startswith(("http", "/", "#", "."))  # and not "[rifle](5D)"


_MARKDOWN = _Markdown("zero").enable(["emphasis", "escape", "image", "link", "strikethrough"])


class Markup(HtmlText):
    def __init__(self) -> None:
        super().__init__()
        self.left_out: list[str] = []  # footnotes, pictures and a wiki's other templates
        self.struck: list[str] = []  # such as last month's rating

    def plain(self, text: str) -> str:
        text = _FOOTNOTE.sub(lambda mark: "" if mark[1] else self._leave_out(mark[0]), _cleaned(text))
        if marks := len(_WIKI_MARK.findall(text)):
            require_at_most(MOST_WIKI_MARKS, marks, "links, templates and tables of a wiki", "This text")
            tangled = len(_WIKI_MARK.findall(_SIMPLE_MARK.sub(" ", text)))
            require_at_most(MOST_TANGLED, tangled, "marks of a wiki that are left open or hold others", "This text")
            pages = _PAGES.findall(re.sub("(?i)<(?!/?ref)", "\3", text))  # its other tags are for lxml
            text = "".join(self._wiki(mwparserfromhell.parse(page, skip_style_tags=True)) for page in pages)
        text = _cleaned(self.read(_as_html(text.replace("\3", "<"))))
        require_at_most(MOST_MARKDOWN, len(_MARKDOWN_MARK.findall(text)), "marks of Markdown", "This text")
        return "\n".join(map(self._line, text.split("\n")))

    def _leave_out(self, markup: object) -> str:
        self.left_out.append(str(markup).strip().replace("\3", "<"))
        return ""

    def _wiki(self, code: Wikicode) -> str:
        return "".join(map(self._wiki_node, code.nodes))

    def _wiki_node(self, node: nodes.Node) -> str:
        match node:
            case nodes.Template():
                return self._template(node)
            case nodes.Wikilink() if not re.match("(?i)file:|image:|category:", str(node.title)):
                return self._wiki(node.text or node.title)
            case nodes.ExternalLink() if node.title:
                return self._wiki(node.title)
            case nodes.Heading():
                return f"# {self._wiki(node.title)}"
            case nodes.Tag() if node.wiki_markup:
                return f"<{node.tag}>{self._wiki(node.contents)}</{node.tag}>" if node.contents else str(node)
            case nodes.Tag() | nodes.Wikilink():
                return self._leave_out(node)
        return str(node)

    def _template(self, template: nodes.Template) -> str:
        """An infobox becomes labelled lines: from `force_points = 2`, "Force points: 2"."""
        if template.params and template.name.matches(("w", "wp", "nowrap", "small")):
            return self._wiki(template.params[-1].value)
        given = [(re.sub(r"[\s_]+", " ", str(each.name)).strip().lower(), each) for each in template.params]
        labelled = [(re.sub(r"^\w+ (?=skills$)", "", name), each) for name, each in given if each.value.strip()]
        if sum(bool(kind_of(label)) for label, _ in labelled) < 2:
            return self._leave_out(template)
        is_ship = any(label in ("hull", "body strength") for label, _ in labelled)
        lines = (
            f"{label.capitalize()}: {self._wiki(each.value).strip()}\n"
            if is_ship or kind_of(label)
            else self._leave_out(each)
            for label, each in labelled
        )
        return f"\n{''.join(lines)}"

    def shown(self, tag: str, words: str) -> str:
        match tag:
            case "s" | "del" | "strike":
                self.struck.append(words)
                return ""
            case "td" | "th":
                return f"| {words.strip()} "
            case "tr":  # the source's line breaks between cells don't end the row
                words = re.sub(r"\v *+(?=\| )", "", words)
            case "li":
                depth = sum(name in ("ul", "ol") for name, _ in self.open)
                return f"\r{'  ' * depth}{BULLET} {words.strip()}\r"
        return f"\r# {words.strip()}\r" if re.fullmatch("h[1-6]", tag) else super().shown(tag, words)

    def _line(self, line: str) -> str:
        line = re.sub(r"^(?:> ?)+", "", line)
        if _RULE.fullmatch(words := line.strip()):
            return ""
        start = line[: len(line) - len(line.lstrip())]
        if heading := _HEADING.fullmatch(words):
            start, words = HEADING, (heading[1] or heading[2] or "").strip("#= ")
        elif bullet := _BULLET.match(words):
            start, words = f"{start}{BULLET} ", words[bullet.end() :]
        if _MARKDOWN_MARK.search(words):
            tokens, words, is_struck = _MARKDOWN.parseInline(words)[0].children or (), "", False
            for token in tokens:
                if token.type == "s_open":
                    self.struck.append("")
                if is_struck := token.type == "s_open" or (is_struck and token.type != "s_close"):
                    self.struck[-1] += token.content
                else:
                    words += token.content
        return start + words if (words := _LEFT_OVER.sub("", words).strip()) else ""


def _cleaned(text: str) -> str:
    return printable(re.sub(r"\xad\s*", "", text)).translate(_CHARACTERS)


def _as_html(text: str) -> str:
    """BBCode's tags become HTML's. What only looks like a tag, such as "<a big man>" or "[A]", stays text."""
    tags = _LEFT_OPEN | {name.lower() for name in re.findall(r"[<\[]/([\w:]++)", text)}
    last_comment = text.rfind("-->")

    def tag(found: re.Match[str]) -> str:
        if (name := (found["bbcode"] or "").lower()) in tags:
            return f"<{found['end']}{_BBCODE.get(name, name)}>"
        is_unseen = found["unseen"] and (found["unseen"] != "!--" or found.start() < last_comment)
        return found[0] if is_unseen or (found["html"] or "").lower() in tags else found[0].replace("<", "&lt;")

    return _TAG.sub(tag, text)
