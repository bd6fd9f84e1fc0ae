"""Makes a file's words safe to store and to show."""

import re
import unicodedata
from itertools import groupby

from d6.powers import slugify

# PostgreSQL refuses NUL, UTF-8 has no lone surrogates, and the rest are invisible or steer a terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060\ud800-\udfff\ufeff\ufffe\uffff]")
TERMINAL_COLOURS = re.compile(r"\x1b\[[0-9;]{0,40}m")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")
_PILE_OF_ACCENTS = re.compile(r"[^\w\s\x00-\x7f]{30}(?=.)")


def printable(text: str) -> str:
    text = _UNPRINTABLE.sub("", _LINE_END.sub("\n", TERMINAL_COLOURS.sub("", text)))
    # Composing takes time by the square of a run of accents, so a long run is broken up, as Unicode advises.
    return unicodedata.normalize("NFC", _PILE_OF_ACCENTS.sub(_break_up, text))


def _break_up(run: re.Match[str]) -> str:
    return f"{run[0]}\u034f" if all(map(unicodedata.combining, run[0])) else run[0]


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def shortened(text: str, longest: int) -> str:
    line = one_line(text)
    return f"{line[:longest].rstrip()}…" if len(line) > longest else line


def quoted(text: str, longest: int = 80) -> str:
    return f"“{shortened(text, longest)}”"


def species_key(species: str) -> str:
    """Wookie, Wookiee and Wookiees are one name."""
    return "".join(letter for letter, _ in groupby(slugify(species).replace("-", ""))).removesuffix("s")
