"""Cutting text into lines and phrases, with an eye to brackets and to lines that a page's edge broke."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from exchange.formats.statblocks.labels import BULLET, HEADING

HIDDEN = "\x02"
LONGEST_BRACKET = 400  # of one that runs over a line's end
PUNCTUATION = f" \n,;:.|/–—-{BULLET}{HEADING}"

SEPARATOR = re.compile(rf"[;|{BULLET}·]|,(?![0-9]{{3}}\b)")
_BRACKET = re.compile(rf"[(\[]|[)\]]|\n *{BULLET}")
_LINE_OR_BRACKET = re.compile(r"[(\[\n]|\Z")


class Line(NamedTuple):
    text: str
    indent: int
    bulleted: bool


def brackets(text: str) -> tuple[list[tuple[int, int]], list[int]]:
    """The outermost pairs of brackets, and the opening ones that nothing closes."""
    pairs: list[tuple[int, int]] = []
    waiting: list[int] = []
    unclosed: list[int] = []
    for mark in _BRACKET.finditer(text):
        at = mark.start()
        if mark[0] in "([":
            waiting.append(at)
        elif mark[0] not in ")]" or (waiting and at - waiting[-1] > LONGEST_BRACKET and _is_broken(text, at)):
            unclosed += waiting
            waiting.clear()
        elif waiting:
            start = waiting.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, at))
    return pairs, unclosed + waiting


def _is_broken(text: str, at: int) -> bool:
    return "\n" in text[at - LONGEST_BRACKET : at]


def masked(text: str) -> str:
    """The same length of text, with whatever is in brackets hidden.

    A bracket that is never closed reaches to the end of its line, or else to the next phrase that has one.
    """
    pairs, unclosed = brackets(text)
    for start in unclosed:
        stop = _LINE_OR_BRACKET.search(text, start + 1)
        assert stop
        comma = text.rfind(",", start, stop.start()) if stop[0].strip() else -1
        pairs.append((start, max(comma if comma > 0 else stop.start(), start + 1)))
    letters = list(text)
    for start, end in pairs:
        letters[start + 1 : end] = HIDDEN * (end - start - 1)
    return "".join(letters)


def split(text: str, separator: re.Pattern[str] = SEPARATOR) -> list[str]:
    """Cut at the separators that are outside brackets."""
    cuts = [0, *(edge for mark in separator.finditer(masked(text)) for edge in mark.span()), len(text)]
    return [phrase for start, end in zip(cuts[::2], cuts[1::2], strict=True) if (phrase := text[start:end].strip())]


def lines(text: str, runs_on: Callable[[Line, Line], bool]) -> Iterator[Line]:
    """The lines that have words. One that is within brackets, or that `runs_on` from the last, is joined to it."""
    group: list[Line] = []
    mask, at = masked(text), 0
    for written in text.split("\n"):
        in_brackets, at = at > 0 and mask[at - 1] == HIDDEN, at + len(written) + 1
        if not (words := written.lstrip(f" {BULLET}")):
            continue
        indent = len(written) - len(words)
        line = Line(words.rstrip(), indent, BULLET in written[:indent])
        if group and not in_brackets and (line.bulleted or not runs_on(group[-1], line)):
            yield _joined(group)
            group = []
        group.append(line._replace(bulleted=group[0].bulleted) if group else line)
    if group:
        yield _joined(group)


def _joined(group: list[Line]) -> Line:
    parts = (line.text if re.search(r"\w[-/]$", line.text[-2:]) else f"{line.text} " for line in group)
    return group[0]._replace(text="".join(parts).rstrip())


def edges(above: Line, below: Line) -> tuple[str, str]:
    """The phrases on each side of a line's end."""
    return SEPARATOR.split(above.text)[-1].strip(), SEPARATOR.split(below.text, 1)[0].strip()


def prose(text: str) -> str:
    """A passage with its paragraphs and lists, and without the breaks that fall in mid-sentence."""
    text = "\n".join(line.strip() for line in text.replace(HEADING, "").split("\n")).strip()
    text = re.sub(r"(?<=\w)\n(?=[.,;] )", "", text)
    return re.sub(r"(?<=[^\n.!?:\"”])\n\n?(?=[a-z])", lambda gap: "" if text[gap.start() - 1] == "-" else " ", text)


def tidy(text: str) -> str:
    """On one line, without the punctuation that joined it to its neighbours."""
    return " ".join(text.split()).strip(PUNCTUATION)
