"""The minimums that the generator counts from. Several differ from the rules' here: a Twi'lek's Dexterity by a die."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from d6.dice import parse_rating
from d6.stats import ATTRIBUTES
from exchange.formats.words import as_spoken
from powers.tables import read_table


class Minimums(NamedTuple):
    attributes: dict[str, int]
    move: int


def minimums(species: str, gender: str) -> Minimums | None:
    """None for a species outside the generator's main list."""
    return _table().get(as_spoken(f"{species} {gender}")) or _table().get(as_spoken(species))


@cache
def _table() -> dict[str, Minimums]:
    return {
        as_spoken(row["name"]): Minimums({name: parse_rating(row[name]) for name in ATTRIBUTES}, int(row["move"]))
        for row in read_table(Path(__file__).with_name("species.csv"))
    }
