"""A rulebook's names, ready to look up. They are kept between sheets, since a compendium has hundreds."""

from functools import cache, lru_cache

from d6.rulebook import Rulebook
from exchange.importing.matching.names import Names
from exchange.importing.matching.spellings import PAIRS, POWER_ALIASES, SHORT_WORDS, SKILL_ALIASES
from powers import gear_tables


def skill_names(book: Rulebook) -> Names:
    return _skill_names((*book.skills, *book.force_skills))


def power_names(book: Rulebook) -> Names:
    return _power_names(tuple((power.name, power.aliases) for power in book.powers.values()))


def species_names(book: Rulebook) -> Names:
    return _plain_names(tuple(book.species))


@cache
def pair_names() -> Names:
    return Names(PAIRS, short=SHORT_WORDS)


@cache
def weapon_names() -> Names:
    return Names(gear_tables.weapons())


@cache
def armor_names() -> Names:
    return Names(gear_tables.armor())


@lru_cache(maxsize=8)
def _skill_names(names: tuple[str, ...]) -> Names:
    return Names(names, SKILL_ALIASES, SHORT_WORDS)


@lru_cache(maxsize=8)
def _power_names(powers: tuple[tuple[str, tuple[str, ...]], ...]) -> Names:
    return Names(dict(powers), POWER_ALIASES | {alias: name for name, aliases in powers for alias in aliases})


@lru_cache(maxsize=8)
def _plain_names(names: tuple[str, ...]) -> Names:
    return Names(names)
