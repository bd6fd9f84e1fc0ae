"""The built-in weapons, armor and equipment, each as the values that a new piece of gear starts with."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from d6.difficulty import Level
from d6.gear import parse_bonus, parse_damage, parse_penalties, parse_ranges
from powers.tables import rows

Listing = Mapping[str, Mapping[str, Any]]


@cache
def weapons() -> Listing:
    levels = {"": None} | {level.label: level.value for level in Level}
    return {
        row["name"]: {
            "name": row["name"],
            "skill": row["skill"],
            "damage": parse_damage(row["damage"]) if row["damage"] else None,
            "ranges": parse_ranges(f"{row['short']}/{row['medium']}/{row['long']}") if row["short"] else None,
            "difficulty": levels[row["melee_difficulty"]],
            "ammo": _number(row["ammo"]),
            "price": _number(row["credits"]),
        }
        for row in rows("weapons")
    }


@cache
def armor() -> Listing:
    return {
        row["name"]: {
            "name": row["name"],
            "physical": parse_bonus(row["physical"] or "0"),
            "energy": parse_bonus(row["energy"] or "0"),
            "penalties": parse_penalties(row["penalty"]),
            "price": _number(row["credits"]),
        }
        for row in rows("armor")
    }


@cache
def equipment() -> Listing:
    return {
        row["name"]: {"name": row["name"], "notes": row["notes"], "price": _number(row["credits"])}
        for row in rows("equipment")
    }


def _number(text: str) -> int | None:
    return int(text) if text else None
