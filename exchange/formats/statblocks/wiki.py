"""A wiki's source, or its page as copied. An infobox becomes labelled lines, and the wiki's apparatus is taken out."""

import re

from d6.powers import FORCE_SKILLS
from exchange.formats.statblocks import vocabulary
from exchange.formats.statblocks.labels import MEANINGS, Kind, squeezed

DEEPEST_TEMPLATE = 5

_EDIT_LINK = re.compile(r"\[ ?edit(?: \| edit source| source)? ?\]", re.I)
_APPARATUS = re.compile(
    r"<ref(?:erences)?\b[^<>]*+(?<=/)>|<ref\b[^<>]*+>[^<]*+</ref>"
    r"|\[\[(?:file|image|category):[^\[\]]*+\]\]"
    r"|(?<=[^\s\[])\[(?:[0-9]{1,2}|citation needed)\]",  # a footnote's mark, which no space sets off as it does a count
    re.I,
)
_LINK = re.compile(r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")
_INNERMOST_TEMPLATE = re.compile(r"\{\{([^{}]*+)\}\}")
_SHOW_THEIR_WORDS = {"w", "wp", "nowrap", "small"}


def unwiki(text: str) -> tuple[str, list[str]]:
    """The text, and what was taken out of it."""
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

    text = _LINK.sub(r"\1", _APPARATUS.sub(take, _EDIT_LINK.sub("", text)))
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
