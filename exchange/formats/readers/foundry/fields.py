"""What od6s's actors, ships and items have in common."""

from collections.abc import Iterator
from typing import NamedTuple

from d6.checks import SCALE_DICE
from d6.dice import DIE
from d6.gear import bonus
from exchange.formats.readers.node import Node

ATTRIBUTES = {
    "agi": "dexterity",
    "kno": "knowledge",
    "mec": "mechanical",
    "per": "perception",
    "str": "strength",
    "tec": "technical",
}
THE_FORCE = "met"
FORCE_SKILLS = {"channel": "control", "sense": "sense", "transform": "alter"}  # od6s's own names for them
SCALES = {dice * DIE: scale for scale, dice in SCALE_DICE.items()}
_MODIFIED = {"pr": "physical resistance", "er": "energy resistance", "strengthdamage": "Strength damage"}


class Item(NamedTuple):
    name: str
    kind: str
    stats: Node
    effects: Node


def payload(document: Node) -> Node:
    """Under `system` since Foundry 10, and `data` before."""
    return document["system"] if document["system"] else document["data"]


def items(listing: Node) -> list[Item]:
    """A template's items are bare, with no payload."""
    return [
        Item(name, item["type"].line().lower(), (payload(item) or item).at(name or item.path), item["effects"])
        for item in listing.each()
        for name in [item["name"].line()]
        if isinstance(item.value, dict)
    ]


def changes(effects: Node) -> Iterator[tuple[str, Node]]:
    """What the effects that are switched on change: a path within the payload, and by how much."""
    for effect in effects.each():
        if not effect["disabled"]:
            for change in effect["changes"].each():
                yield change["key"].line().partition(".")[2], change["value"]


def leave_modifiers(stats: Node) -> None:
    """Foundry adds them to a roll by itself, and a sheet here has no place for them."""
    for key, value in stats.pairs():
        if isinstance(value.value, dict) and value["mod"]:
            value["mod"].at(f"modifier to {_MODIFIED.get(key, key)}").leave_unread()


def weapon_modifiers(stats: Node) -> dict[str, str]:
    """By label. All but the one to difficulty are pips."""
    return {
        f"Modifier to {name}": mod.line() if name == "difficulty" else f"{'-' if by < 0 else '+'}{bonus(abs(by))[1:]}"
        for name, mod in stats["mods"].pairs()
        if (by := mod.pips())
    }


def number(node: Node) -> int | None:
    return node.inner("value", "score").number()


def pips(node: Node) -> int:
    return node.inner("score", "value").pips() or 0


def line(node: Node) -> str:
    return node.inner("content", "value").line()


def choice(node: Node) -> str:
    """It is stored as a word, or as the key to its translations: from `OD6S.DIFFICULTY_VERY_EASY`, "very easy"."""
    return line(node).split(".")[-1].lower().removeprefix("difficulty_").removeprefix("damage_").replace("_", " ")


def prose(node: Node) -> str:
    return node.inner("content", "value").prose()
