"""Tells the old one-byte encodings apart, by which of them spells the likeliest words.

General detectors weigh a whole text's language. These files are English but for a name or two, so only those count.
"""

import re
import unicodedata
from itertools import islice, pairwise
from typing import NamedTuple

WESTERN = "cp1252"

_WESTERN_LETTERS = ("éèàç êâîôûëïùœ", "äöüß é", "áéíóúñ ü", "ãçéáíóõ êâôúà", "àèéìòù ", "åäöæø é", "áéíóúðþ ýæö")
_CYRILLIC_LETTERS = ("оеаинтсрвлкмдпуяыіь гзбчйхжшюцщэфъёїєґ",)


class Page(NamedTuple):
    codec: str
    name: str
    alphabets: tuple[str, ...]  # one for each language: its common letters beyond ASCII, a space, and its rarer ones


# In order of preference, where two spell equally well.
PAGES = (
    Page(WESTERN, "Windows-1252 (Western European)", _WESTERN_LETTERS),
    Page(
        "cp1250",
        "Windows-1250 (Central European)",
        ("ąćęłńóśż ź", "áčéěířšůýž ďňťúó", "áéíóöőü úű", "čćšž đ", "ăâîşţ ", "áčéíľšťúýž ďôäňó"),
    ),
    Page("cp1251", "Windows-1251 (Cyrillic)", _CYRILLIC_LETTERS),
    Page("cp1253", "Windows-1253 (Greek)", ("αοιετσνηυρπκμλςάέίόή ωδγχθφβξζψύώϊϋΐ",)),
    Page("mac_roman", "Mac Roman", _WESTERN_LETTERS),
    Page("cp850", "DOS 850 (Western European)", _WESTERN_LETTERS),
    Page("koi8_r", "KOI8-R (Cyrillic)", _CYRILLIC_LETTERS),
)
_WORD = re.compile(rb"[A-Za-z]{0,2}+[\x80-\xff][A-Za-z\x80-\xff]{0,30}")
_MOST_WORDS = 300
# How well a sign fits, by how many of its two neighbours are letters.
_SIGNS = (
    dict.fromkeys("’‘“”„«»–—…•·°×½¼¾©®™€£§¿¡±²³\xa0", 1.0),
    dict.fromkeys("’‘“”«»–—…\xa0", 1.0) | dict.fromkeys("„•°×½©®™¿¡²³", 0.5),
    dict.fromkeys("–—…\xa0\xad", 0.5) | {"’": 1.75},
)
_HEAD_START = 0.4
_CLEAR_LEAD = 1


def likeliest(data: bytes) -> tuple[str, str]:
    """A codec, and a warning unless the file is plainly Windows-1252."""
    words = [match[0] for match in islice(_WORD.finditer(data), _MOST_WORDS)]
    readings = {page: [word.decode(page.codec, "replace") for word in words] for page in PAGES}
    scores = {page: _score(page, reading) for page, reading in readings.items()}
    # Most such files are from Windows, unless their lines end as an old Mac's did.
    from_mac = b"\r" in data and b"\n" not in data
    for page in PAGES:
        scores[page] += _HEAD_START * (page.codec == ("mac_roman" if from_mac else WESTERN))
    best = max(PAGES, key=scores.__getitem__)
    rivals = [page for page in PAGES if readings[page] != readings[best] and scores[best] - scores[page] < _CLEAR_LEAD]
    if best.codec == WESTERN and not rivals and scores[best] > _HEAD_START:
        return best.codec, ""
    warning = f"This file doesn't say its encoding, and was read as {best.name}. If “{_example(data, best)}” is wrong,"
    return best.codec, f"{warning} save it as UTF-8 and try again."


def _example(data: bytes, page: Page) -> str:
    start = match.start() if (match := _WORD.search(data)) else 0
    nearby = data[max(start - 20, 0) : start + 30].decode(page.codec, "replace")
    return next((word for word in re.split(r'[\x00-\x20",;:]', nearby) if not word.isascii()), nearby)


def _score(page: Page, words: list[str]) -> float:
    letters = [letter for word in words for letter in word.lower() if letter.isalpha() and not letter.isascii()]

    def fit(alphabet: str) -> float:
        common, rare = alphabet.split(" ")
        return sum(1 if letter in common else 0.5 if letter in rare else -0.5 for letter in letters)

    return max(map(fit, page.alphabets)) + sum(map(_shape, words))


def _shape(word: str) -> float:
    """Marks down what no spelling has: a sign or a capital inside a word, two scripts, or accent upon accent."""
    score = 0.0
    for before, sign, after in zip(f" {word}", word, f"{word[1:]} ", strict=False):
        if not sign.isalpha():
            score += -3 if sign in (before, after) else _SIGNS[before.isalpha() + after.isalpha()].get(sign, -3)
    for one, other in pairwise(word):
        if not (one.isalpha() and other.isalpha()) or (one + other).isascii():
            continue
        score -= 3 * (one.islower() and other.isupper()) + 3 * (one == "ς")
        if _script(one) != _script(other):
            score -= 3
        elif _script(one) == "LATIN" and not one.isascii() and not other.isascii():
            score -= 0.75
    if word.isalpha() and not word.isascii():
        score -= (len(word) == 1) + 2 * (word[:2].isupper() and word[2:].islower()) + word.endswith("σ")
    return score


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
