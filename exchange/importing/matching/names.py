"""Finds the name that a file's spelling means.

A likeness score can't tell a slip from a neighbour: `control pain` and `control mind` are closer than most
misspellings. So a score only draws up a shortlist, and a name is taken only if each of its words is there.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from d6.powers import slugify, spelling
from d6.rulebook import Rulebook
from d6.skill_aliases import SKILL_ALIASES
from exchange.importing.matching.spellings import POWER_ALIASES, SHORT_WORDS

LONGEST_NAME = 200
FILLERS = frozenset({"and", "or", "the", "of"})


class Match(NamedTuple):
    name: str
    exact: bool  # but for case, spacing and punctuation


class Names:
    def __init__(
        self, names: Iterable[str], aliases: Mapping[str, str] | None = None, short: Mapping[str, str] | None = None
    ) -> None:
        """`aliases` are other names for whole names, and `short` spells out abbreviated words."""
        self._short = short or {}
        self._exact = {spelling(name): name for name in names}
        known = {name: name for name in self._exact.values()}
        spellings = {alias: name for alias, name in (aliases or {}).items() if name in known} | known
        self._phrases = {" ".join(self._words(text)): name for text, name in spellings.items()}
        self._joined = {phrase.replace(" ", ""): name for phrase, name in self._phrases.items()}
        self._shortlist = list(self._phrases)
        self._vocabulary = {word for phrase in self._phrases for word in phrase.split()}
        self._found = lru_cache(maxsize=256)(self._find)  # most sheets have the same few skills

    def find(self, text: str) -> Match | None:
        return self._found(text) if len(text) <= LONGEST_NAME else None

    def _find(self, text: str) -> Match | None:
        if not (letters := spelling(text)):
            return None
        if name := self._exact.get(letters):
            return Match(name, exact=True)
        words = self._words(text)
        if name := self._joined.get("".join(words)):
            return Match(name, exact=False)
        likely = process.extract(" ".join(words), self._shortlist, scorer=fuzz.ratio, score_cutoff=70, limit=5)
        meant = {self._phrases[phrase] for phrase, _, _ in likely if self._misspells(words, phrase.split())}
        return Match(meant.pop(), exact=False) if len(meant) == 1 else None

    def nearest(self, text: str) -> str | None:
        """A name worth a second look, for text that matched none."""
        phrase = " ".join(self._words(text[:LONGEST_NAME]))
        best = process.extractOne(phrase, self._shortlist, scorer=fuzz.token_sort_ratio, score_cutoff=75)
        return self._phrases[best[0]] if best and phrase and (phrase[0] == best[0][0] or " " in phrase) else None

    def _words(self, text: str) -> list[str]:
        words = (word for part in slugify(text).split("-") for word in self._short.get(part, part).split())
        return [word.removesuffix("s") if len(word) > 3 else word for word in words if word not in FILLERS]

    def _misspells(self, words: Sequence[str], meant: Sequence[str]) -> bool:
        if len(words) != len(meant):  # a space too many or too few, and then one slip at most
            return OSA.distance("".join(words), "".join(meant)) <= 1 and len("".join(meant)) >= 8
        return all(word == other or self._is_slip(word, other) for word, other in zip(words, meant, strict=True))

    def _is_slip(self, word: str, meant: str) -> bool:
        """Neither `ride` for `hide`, nor a word that the rules use for something else."""
        if word in self._vocabulary or word[0] != meant[0] or min(len(word), len(meant)) < 3 or len(meant) < 4:
            return False
        return OSA.distance(word, meant) <= (2 if len(meant) >= 9 else 1)


def skill_names(book: Rulebook) -> Names:
    return _cached((*book.skills, *book.force_skills), tuple(SKILL_ALIASES.items()), abbreviated=True)


def power_names(book: Rulebook) -> Names:
    aliases = POWER_ALIASES | {alias: name for name, power in book.powers.items() for alias in power.aliases}
    return _cached(tuple(book.powers), tuple(aliases.items()))


def names_of(table: Iterable[str], *, abbreviated: bool = False) -> Names:
    return _cached(tuple(table), abbreviated=abbreviated)


@lru_cache(maxsize=32)  # a compendium has hundreds of sheets
def _cached(names: tuple[str, ...], aliases: tuple[tuple[str, str], ...] = (), *, abbreviated: bool = False) -> Names:
    return Names(names, dict(aliases), SHORT_WORDS if abbreviated else None)
