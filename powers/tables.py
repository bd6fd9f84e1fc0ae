"""The game's built-in tables, read once from the CSV files in data/tables/."""

import csv
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from d6.dice import parse_rating
from d6.skills import Skill, parse_needs
from d6.species import Sensitivity, Span, Species, Template, parse_bonuses
from d6.stats import ATTRIBUTES

DATA = Path(__file__).parent / "data" / "tables"

Row = Mapping[str, str]


def rows(table: str) -> list[dict[str, str]]:
    return read_table(DATA / f"{table}.csv")


def read_table(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


@cache
def skills() -> Mapping[str, Skill]:
    return {
        row["name"]: Skill(row["name"], row["attribute"], row["advanced"] == "yes", parse_needs(row["needs"]))
        for row in rows("skills")
    }


@cache
def species() -> Mapping[str, Species]:
    return {row["name"]: read_species(row) for row in rows("species")}


@cache
def templates() -> Mapping[str, Template]:
    return {row["name"]: read_template(row) for row in rows("templates")}


def read_species(row: Row) -> Species:
    return Species(
        name=row["name"],
        attribute_dice=parse_rating(row["attribute_dice"]),
        attributes={name: Span(*map(parse_rating, row[name].split("/"))) for name in ATTRIBUTES},
        move=Span(*map(int, row["move"].split("/"))),
        special_abilities=_names(row["special_abilities"]),
        bonuses=tuple(parse_bonuses(_names(row["special_abilities"]))),
    )


def read_template(row: Row) -> Template:
    return Template(
        name=row["name"],
        species=row["species"],
        attributes={name: parse_rating(row[name]) for name in ATTRIBUTES},
        force_skills=_names(row["force_skills"]),
        force_sensitive=Sensitivity(row["force_sensitive"]),
        move=int(row["move"]),
        credits=int(row["credits"]),
        dark_side_points=int(row["dark_side_points"]),
        extra_skill_dice=parse_rating(row["extra_skill_dice"]),
        suggested_skills=_names(row["suggested_skills"]),
        equipment=_names(row.get("equipment", "")),
    )


def _names(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, cell.split(";")))
