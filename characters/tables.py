"""The game's built-in tables, read once from the CSV files in data/."""

import csv
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from d6.dice import parse_rating
from d6.skills import Skill, parse_needs
from d6.species import Span, Species
from d6.stats import ATTRIBUTES

DATA = Path(__file__).parent / "data"


def rows(table: str) -> list[dict[str, str]]:
    with (DATA / f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@cache
def skills() -> Mapping[str, Skill]:
    return {
        row["name"]: Skill(row["name"], row["attribute"], row["advanced"] == "yes", parse_needs(row["needs"]))
        for row in rows("skills")
    }


@cache
def species() -> Mapping[str, Species]:
    return {
        row["name"]: Species(
            name=row["name"],
            attribute_dice=parse_rating(row["attribute_dice"]),
            attributes={name: Span(*map(parse_rating, row[name].split("/"))) for name in ATTRIBUTES},
            move=Span(*map(int, row["move"].split("/"))),
            special_abilities=tuple(filter(None, row["special_abilities"].split(";"))),
        )
        for row in rows("species")
    }
