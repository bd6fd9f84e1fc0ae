"""A character template. Compendiums fill in few of its fields, and paste the whole stat block in its description."""

from dataclasses import replace

from d6.words import listed
from exchange.formats import statblocks
from exchange.formats.parsed import Unreadable, WrittenCharacter
from exchange.formats.readers.foundry import fields
from exchange.formats.readers.foundry.actors import read_items
from exchange.formats.readers.foundry.skills import read_skills
from exchange.formats.readers.node import Node

# What the description supplies where the field was left as it came.
_FILLED_IN = {
    "force": "Force skills",
    "powers": "powers",
    "force_sensitive": "Force-sensitivity",
    "force_points": "Force Points",
    "dark_side_points": "Dark Side Points",
    "character_points": "Character Points",
    "credits": "credits",
    "move": "Move",
    "species": "species",
    "skills": "skills",
    "gear": "gear",
}


def read_template(document: Node) -> WrittenCharacter:
    stats = fields.payload(document)
    name = document["name"].line()
    character = WrittenCharacter(
        name=name,
        template=name,
        species=fields.line(stats["species"]),
        force_sensitive=stats["me"].flag(),
        move=fields.number(stats["move"]),
        character_points=fields.number(stats["cp"]),
        force_points=fields.number(stats["fp"]),
        credits=fields.number(stats["credits"]),
    )
    items = fields.items(stats["items"])
    read_skills(character, stats["attributes"], items)
    read_items(character, items)
    description = fields.prose(stats["description"])
    if not (block := _stat_block(description, character)):
        character.story["description"] = description
        return character
    taken = {key: value for key in _FILLED_IN if (value := getattr(block, key)) and not getattr(character, key)}
    if "force" in taken:
        character.left_out = [words for words in character.left_out if " in the Force, " not in words]
    if taken:
        character.assumed.append(
            f"Taken from the template's description: {listed(map(_FILLED_IN.__getitem__, taken))}."
        )
    return replace(
        character,
        **taken,
        story=block.story | character.story,
        assumed=character.assumed + block.assumed,
        unread=block.unread,
    )


def _stat_block(description: str, character: WrittenCharacter) -> WrittenCharacter | None:
    """The description's own account of the template, if it is one and has the same attributes."""
    try:
        block, *others = statblocks.read(description)
    except Unreadable:
        return None
    if others or not isinstance(block, WrittenCharacter):
        return None
    return block if block.attributes == character.attributes else None
