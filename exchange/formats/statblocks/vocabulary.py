"""The game's own words. They only help to cut text in the right places: names are passed on as written."""

import re
from collections.abc import Mapping
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from d6.powers import Power
from d6.skills import Skill
from d6.stats import ATTRIBUTES
from exchange.formats.statblocks.verbatim import is_verbatim
from powers import tables
from powers.catalogue import built_in

_SHORT = {name[:length]: name for name in ATTRIBUTES for length in (3, 4)} | {"agility": "dexterity"}
_BY_LAST_WORD = dict.fromkeys(("repair", "engineering", "programming"), "technical") | dict.fromkeys(
    ("operation", "piloting", "gunnery"), "mechanical"
)
_PUNCTUATION = re.compile(r"[\s/'’.&-]")


def key(name: str) -> str:
    return _PUNCTUATION.sub("", name.casefold())


def attribute(word: str) -> str | None:
    """The attribute that a word names, in full, in short or with a slip."""
    lower = word.lower()
    if lower in ATTRIBUTES or lower in _SHORT:
        return _SHORT.get(lower, lower)
    # Two slips would make Technical of a skill called "technician", so they pass only in a heading's capitals.
    slips = 2 if word.isupper() else 1
    return next((name for name in ATTRIBUTES if name[0] == lower[0] and OSA.distance(name, lower) <= slips), None)


@cache
def _skills() -> Mapping[str, Skill]:
    return {key(name): skill for name, skill in tables.skills().items()}


def skill(name: str) -> Skill | None:
    return _skills().get(key(name))


def likely_attribute(name: str) -> str:
    """Blank where a skill's name gives no clue."""
    return known.attribute if (known := skill(name)) else _BY_LAST_WORD.get(name.lower().rpartition(" ")[2], "")


def resembles_skill(name: str) -> bool:
    slips = 2 if len(name) > 8 else 1 if len(name) > 4 else 0
    return process.extractOne(key(name), _skills().keys(), scorer=OSA.distance, score_cutoff=slips) is not None


def power(name: str) -> Power | None:
    return None if is_verbatim(name) else built_in().find(name)


def leading_species(text: str) -> str:
    """The species that a phrase such as "Zabrak Young Jedi" begins with, as written."""
    known, words = {key(name) for name in tables.species()}, text.split(" ", 2)
    return next((name for length in (2, 1) if key(name := " ".join(words[:length])) in known), "")
