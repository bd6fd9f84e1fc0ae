"""Turns forms, tables and a wiki's infoboxes into labelled lines."""

import re
from itertools import pairwise

from d6.powers import FORCE_SKILLS
from exchange.formats.statblocks import vocabulary
from exchange.formats.statblocks.codes import CODE
from exchange.formats.statblocks.labels import MEANINGS, Kind, any_of, squeezed

FEWEST_BLANKS = 5  # with fewer, the text is no form, and its underscores are its own

_FLAGS = re.I | re.M | re.A
_DASHED = re.compile(rf"^( *+(?:{any_of(Kind.NAMING, Kind.DETAIL, Kind.ANSWER)})) [-–—=] (?=\S)", _FLAGS)
_BLANK = re.compile(r"(?P<colon>: ?)?(?<!_)_{4,}+(?: _{4,}+)*+(?P<last>$)?", re.M)
_COLUMN_HEADINGS = re.compile(r"^(?:name|skill)[ \n|]{1,3}dice$", _FLAGS)
# Only the yes or no at the end shows that each figure belongs to the caption below it.
_FIGURES_ABOVE = re.compile(
    rf"^(?:[0-9,]{{1,20}}\n(?:{any_of(Kind.NUMBER)})\n){{2,5}}(?:yes|no|y|n)\n(?:{any_of(Kind.ANSWER)})$", _FLAGS
)

_NOTHING = ("-", "–", "—")
_NUMBER = re.compile("[0-9][0-9,]*")
_NUMBERS = {label for label, (kind, _) in MEANINGS.items() if kind is Kind.NUMBER}
_LONGEST_HEADING = 3  # "Dark Side Points"

DEEPEST_TEMPLATE = 5
_EDIT_LINK = re.compile(r"\[ ?edit(?: \| edit source| source)? ?\]", re.I)
_NOTES_AND_PICTURES = re.compile(
    r"<ref(?:erences)?\b[^<>]*+(?<=/)>|<ref\b[^<>]*+>[^<]*+</ref>"
    r"|\[\[(?:file|image|category):[^\[\]]*+\]\]"
    r"|(?<=[^\s\[])\[(?:[0-9]{1,2}|citation needed)\]",  # a footnote's mark, which no space sets off as it does a count
    re.I,
)
_LINK = re.compile(r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")
_INNERMOST_TEMPLATE = re.compile(r"\{\{([^{}]*+)\}\}")
_SHOW_THEIR_WORDS = {"w", "wp", "nowrap", "small"}


def from_forms(text: str) -> str:
    """A form, on paper or on the web, has labels that lack their colons, and blanks that are ruled."""
    unruled, blanks = _BLANK.subn(_for_blank, text)
    text = _COLUMN_HEADINGS.sub("", unruled if blanks >= FEWEST_BLANKS else text)
    return _FIGURES_ABOVE.sub(_captions_first, _DASHED.sub(r"\1: ", text))


def _for_blank(blank: re.Match[str]) -> str:
    """A dash keeps a label from taking the next line for its value."""
    if not blank["colon"]:
        return ","
    return ": " if blank["last"] is None else ": —"


def _captions_first(run: re.Match[str]) -> str:
    lines = run[0].split("\n")
    return "\n".join(f"{caption}: {figure}" for figure, caption in zip(lines[::2], lines[1::2], strict=False))


def from_tables(text: str) -> str:
    """A row of headings over a row of values becomes one line of pairs."""
    lines = text.split("\n")
    for above, below in pairwise([number for number, line in enumerate(lines) if line]):
        words, values = (lines[number].replace("|", " ").split() for number in (above, below))
        if len(values) > 1 and (pairs := _pairs(words, values)):
            lines[above], lines[below] = ", ".join(pairs), ""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def _pairs(words: list[str], values: list[str]) -> list[str]:
    """None at all, unless each value has a heading that suits it and no word is left over."""
    pairs, start = [], 0
    for value in values:
        phrases = (" ".join(words[start : start + length]) for length in range(_LONGEST_HEADING, 0, -1))
        if not (heading := next((phrase for phrase in phrases if phrase and _suits(phrase, value)), "")):
            return []
        start += len(heading.split())
        if value not in _NOTHING:
            pairs.append(f"{heading} {value}" if CODE.fullmatch(value) else f"{heading}: {value}")
    return pairs if start == len(words) else []


def _suits(heading: str, value: str) -> bool:
    if squeezed(heading) in _NUMBERS:
        return value in _NOTHING or bool(_NUMBER.fullmatch(value))
    is_rating = value in _NOTHING or CODE.fullmatch(value)
    return bool(is_rating and " " not in heading and (heading.lower() in FORCE_SKILLS or vocabulary.attribute(heading)))


def from_wiki(text: str) -> tuple[str, list[str]]:
    """The text with any infobox as lines, and the footnotes, pictures and other templates that were taken out."""
    taken: list[str] = []

    def take(match: re.Match[str]) -> str:
        taken.append(match[0])
        return ""

    def expand(template: re.Match[str]) -> str:
        name, *arguments = map(str.strip, template[1].split("|"))
        if arguments and name.lower() in _SHOW_THEIR_WORDS:
            return arguments[-1]
        lines = {argument: _as_line(argument) for argument in arguments if not argument.endswith("=")}
        if sum(map(bool, lines.values())) < 2:
            return take(template)
        taken.extend(argument for argument, line in lines.items() if argument and not line)
        return "\n".join(("", *filter(None, lines.values()), ""))

    text = _LINK.sub(r"\1", _NOTES_AND_PICTURES.sub(take, _EDIT_LINK.sub("", text)))
    for _ in range(DEEPEST_TEMPLATE):
        text = _INNERMOST_TEMPLATE.sub(expand, text)
    return text, list(dict.fromkeys(taken))


def _as_line(argument: str) -> str:
    """From `force_points = 2`, "Force points: 2". Blank for what a sheet has no place for."""
    key, equals, value = argument.partition("=")
    if not equals or not (label := " ".join(key.lower().replace("_", " ").split())):
        return ""
    first, _, rest = label.partition(" ")
    if rest == "skills" and vocabulary.attribute(first):
        label = rest
    kind, _ = MEANINGS.get(squeezed(label), (Kind.ASIDE, ""))
    has_a_place = kind is not Kind.ASIDE or label in FORCE_SKILLS or vocabulary.attribute(label)
    return f"{label.capitalize()}: {value.strip()}" if has_a_place else ""
