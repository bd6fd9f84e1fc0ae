"""Foundry VTT's documents, in the system OpenD6 Space (od6s)."""

from typing import Any

from exchange.formats.parsed import NoSheet, Skipped, WrittenCharacter, WrittenShip
from exchange.formats.readers.foundry.actors import read_actor, read_template
from exchange.formats.readers.foundry.fields import payload
from exchange.formats.readers.foundry.ships import read_ship
from exchange.formats.readers.node import Node

NAME = "Foundry VTT (od6s)"

_ITEMS = {
    "manifestation": "Force power",
    "skill": "skill",
    "specialization": "specialization",
    "specialability": "special ability",
    "species-template": "species",
    "weapon": "weapon",
    "vehicle-weapon": "vehicle's weapon",
    "starship-weapon": "starship's weapon",
    "armor": "suit of armor",
    "gear": "piece of gear",
    "container": "container",
}
# The other documents, each by a key that only it has.
_DOCUMENTS = {
    "pages": "journal entry",
    "content": "journal entry",
    "walls": "scene",
    "command": "macro",
    "results": "roll table",
    "sounds": "playlist",
    "sorting": "folder",
}


def has_payload(document: dict[str, Any]) -> bool:
    return "system" in document or "data" in document


def recognises(document: dict[str, Any]) -> bool:
    if has_payload(document):
        return isinstance(document.get("type"), str)
    return "name" in document and any(key in document for key in _DOCUMENTS)


def read(document: Node) -> WrittenCharacter | WrittenShip:
    name = document["name"].line()[:100]
    if not has_payload(document.value):
        raise NoSheet(f"a Foundry {next(what for key, what in _DOCUMENTS.items() if key in document.value)}", name)
    kind, system = document["type"].line().lower(), payload(document).value
    stats = system if isinstance(system, dict) else {}
    attributes = stats.get("attributes")
    is_d6 = isinstance(attributes, dict) and "agi" in attributes and bool({"kno", "mec", "tec"} & set(attributes))
    game = _game(document)
    if is_d6 and kind in ("character", "npc", "creature"):
        return read_actor(document)
    if is_d6 and kind == "character-template":
        return read_template(document)
    if kind in ("starship", "vehicle") and {"toughness", "maneuverability"} & set(stats) and game in ("", "od6s"):
        return read_ship(document)
    if kind not in _ITEMS and {"items", "token", "prototypeToken"} & set(document.value):
        if game == "od6s":
            raise NoSheet("a Foundry actor with no attributes", name)
        what = f"a Foundry actor of another game system{f' ({game})' if game else ''}"
        raise NoSheet(what, name, "Only OpenD6 Space (od6s) can be read.")
    advice = "In Foundry, right-click an actor and choose Export Data."
    if kind == "manifestation":
        advice = "To add a power, use the campaign's own powers, or a spreadsheet of them."
    what = f"Foundry's entry for a {_ITEMS[kind]}" if kind in _ITEMS else f"a Foundry item of the type “{kind[:30]}”"
    raise NoSheet(what, name, advice)


def _game(document: Node) -> str:
    apart = Node(document.value)  # Foundry's own bookkeeping is no part of the sheet, whatever it holds
    game = apart["_stats"]["systemId"].line() or apart["flags"]["exportSource"]["system"].line()
    return game.removeprefix("nonex-ist-")[:40]  # its name since version 3


def current(entries: list[Any], skipped: list[Skipped]) -> list[tuple[int, Any]]:
    """Each document as it last stood, with its place in the file. The rest are added to `skipped`.

    A .db file is a log: a change appends the whole document again, and a deletion appends a marker.
    """
    latest: dict[str | int, tuple[int, Any]] = {}
    for number, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, dict) else {}
        if "$$indexCreated" in fields or "$$indexRemoved" in fields:
            continue
        key = fields["_id"] if fields.get("_id") and isinstance(fields["_id"], str) else number
        deleted = bool(fields.get("$$deleted"))
        if earlier := latest.pop(key, None):
            reason = "It was deleted in Foundry." if deleted else "The file has a later version of it."
            skipped.append(Skipped(label(earlier[1], earlier[0]), reason))
        if not deleted:
            latest[key] = number, entry
    return list(latest.values())


def label(entry: Any, number: int) -> str:
    return (Node(entry)["name"].line()[:100] if isinstance(entry, dict) else "") or f"Entry {number:,}"
