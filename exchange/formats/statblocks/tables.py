"""A row of headings over a row of values becomes one line of pairs."""

import re
from itertools import pairwise

from d6.powers import FORCE_SKILLS
from exchange.formats.statblocks import vocabulary
from exchange.formats.statblocks.codes import CODE
from exchange.formats.statblocks.labels import MEANINGS, Kind, squeezed

_NOTHING = ("-", "–", "—")
_NUMBER = re.compile("[0-9][0-9,]*")
_NUMBERS = {label for label, (kind, _) in MEANINGS.items() if kind is Kind.NUMBER}
_MOST_WORDS = 3  # "Dark Side Points"


def turned(text: str) -> str:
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
        phrases = (" ".join(words[start : start + length]) for length in range(_MOST_WORDS, 0, -1))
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
