"""A character, a creature or a template, with its skills as totals."""

import re
from dataclasses import replace

from d6.dice import code
from d6.words import listed
from exchange.formats import statblocks
from exchange.formats.parsed import Unreadable, WrittenCharacter, WrittenSkill
from exchange.formats.readers.foundry import fields, gear
from exchange.formats.readers.foundry.fields import ATTRIBUTES, FORCE_SKILLS, THE_FORCE, Item
from exchange.formats.readers.node import Node, labelled, paragraphs, total
from exchange.formats.statblocks.codes import DICE, dice_by_name
from exchange.formats.words import quoted

_ABILITIES = ("specialability", "advantage", "disadvantage")
# Skills are read apart. The rest are a sheet's own buttons, or name what it was made from.
_IGNORED = ("skill", "specialization", "action", "character-template", "species-template")
# An NPC's sheet has no field for them, so compendiums count them as a piece of gear.
_POINTS_AS_GEAR = "character points"
_FIRST_CUSTOM_FIELD = "cf1"
_WITH_NO_PLACE = {
    "wounds": "wound level",
    "funds": "funds",
    "scale": "scale, in pips",
    "custom2": "second custom field",
    "custom3": "third custom field",
    "custom4": "fourth custom field",
}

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

# A player's actor starts with every skill in the game. More than this many at the attribute's code are that list.
MOST_UNRAISED = 15


def read_actor(document: Node) -> WrittenCharacter:
    stats = fields.payload(document)
    character = WrittenCharacter(
        name=document["name"].line(),
        species=fields.line(stats["species"]),
        template=fields.line(stats["chartype"]),
        is_creature=document["type"].line().lower() == "creature",
        force_sensitive=stats["metaphysicsextranormal"].inner("value").flag(),
        move=fields.number(stats["move"].at("Move")),
        character_points=fields.number(stats["characterpoints"].at("Character Points")),
        force_points=fields.number(stats["fatepoints"].at("Force Points")),
        dark_side_points=fields.number(_dark_side_points(stats).at("Dark Side Points")),
        credits=fields.number(stats["credits"].at("Credits")),
        story=_story(stats),
    )
    items = fields.items(document["items"])
    read_skills(character, stats["attributes"], items)
    _read_items(character, items)
    _note_the_rest(character, document)
    return character


def _read_items(character: WrittenCharacter, items: list[Item]) -> None:
    abilities = []
    specializations = {f"{skill.name}: {skill.specialization}".lower() for skill in character.skills}
    for item in items:
        if item.kind == "gear" and item.name.lower().endswith(_POINTS_AS_GEAR) and character.character_points is None:
            character.character_points = item.stats["quantity"].number()
            character.assumed.append(f"Character Points were taken from the item {quoted(item.name)}.")
            continue
        if item.kind in gear.KINDS:
            character.gear.append(gear.read_gear(character, item, specializations))
            continue
        if item.kind == "manifestation":
            character.powers.append(item.name)
            character.power_notes[item.name] = item.stats["description"].prose()
            used = (name for key, name in FORCE_SKILLS.items() if item.stats["skills"][key].inner("value").flag())
            character.power_skills[item.name] = tuple(used)
        elif item.kind in _ABILITIES:
            abilities.append(": ".join(filter(None, (item.name, item.stats["description"].prose()))))
        elif item.kind not in _IGNORED:
            character.left_out.append(f"{item.name} (an item of the type {item.kind or 'unknown'})")
        if item.kind != "manifestation":  # a power's effects are in the catalogue
            character.left_out += [gear.effect(item.name, *change) for change in fields.changes(item.effects)]
    if abilities:
        character.story["abilities"] = paragraphs(*abilities)


def _dark_side_points(stats: Node) -> Node:
    """The first custom field, which later versions keep among any number of them."""
    moved = stats["customfields"][_FIRST_CUSTOM_FIELD]
    return stats["custom1"] if moved.value is None else moved


def _story(stats: Node) -> dict[str, str]:
    looks = labelled({key.title(): fields.line(stats[key]) for key in ("gender", "age", "height", "weight")})
    return {
        "description": paragraphs(looks, fields.prose(stats["description"])),
        "personality": fields.prose(stats["personality"]),
        "background": fields.prose(stats["background"]),
        "connections": labelled({"Crew of": stats["vehicle"]["name"].line()}),
    }


def _note_the_rest(character: WrittenCharacter, document: Node) -> None:
    stats = fields.payload(document)
    for key, label in _WITH_NO_PLACE.items():
        if value := stats[key].inner("value", "score"):
            value.at(label).leave_unread()
    for key, value in stats["customfields"].pairs():
        if value and key != _FIRST_CUSTOM_FIELD:
            value.at(f"custom field {key}").leave_unread()
    fields.leave_modifiers(stats)
    # An item's effects are copied to its actor, and have been noted with the item.
    for effect in document["effects"].each():
        if ".Item." not in effect["origin"].line():
            source = effect["name"].line() or effect["label"].line() or "a condition"
            character.left_out += [gear.effect(source, *change) for change in fields.changes(Node([effect.value]))]


def read_template(document: Node) -> WrittenCharacter:
    """Compendiums fill in few of its fields, and paste the whole stat block in its description."""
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
    _read_items(character, items)
    description = fields.prose(stats["description"])
    if not (block := _stat_block(description, character)):
        character.story["description"] = description
        return character
    taken = {key: value for key in _FILLED_IN if (value := getattr(block, key)) and not getattr(character, key)}
    # Where the template has its own, the description's dice would be lost.
    is_overruled = any(getattr(block, key) and key not in taken for key in ("force", "skills", "gear"))
    if taken:
        character.assumed.append(
            f"Taken from the template's description: {listed(map(_FILLED_IN.__getitem__, taken))}."
        )
    return replace(
        character,
        **taken,
        story=block.story | character.story,
        assumed=character.assumed + block.assumed,
        unread=[description] if is_overruled else block.unread,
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


def read_skills(character: WrittenCharacter, attributes: Node, items: list[Item]) -> None:
    bases = _attributes(character, attributes)
    unraised: list[WrittenSkill] = []
    for item in items:
        if item.kind not in ("skill", "specialization"):
            continue
        key = item.stats["attribute"].line().lower()
        advanced = bool(item.stats["isAdvancedSkill"].flag())
        above, base = total(item.stats["base"], item.stats["mod"]), 0 if advanced else bases.get(key)
        skill = WrittenSkill(item.name, None, ATTRIBUTES.get(key, ""), advanced=advanced)
        if item.kind == "specialization" and (parent := item.stats["skill"].line()):
            skill.name, skill.specialization = parent, _narrowed(item.name, parent)
        if item.stats["base"].value is None and item.stats["mod"].value is None:
            character.skills.append(skill)
        elif above is None or base is None:
            character.left_out.append(f"{item.name}, whose dice or attribute can't be told")
        elif key == THE_FORCE and item.kind == "skill" and (name := _force_skill(item.name)):
            character.force[name] = max(base + above, character.force.get(name, base + above))
        else:
            skill.pips = base + above
            (character.skills if above else unraised).append(skill)
    if len(unraised) > MOST_UNRAISED:
        character.assumed.append(f"Left off {len(unraised)} skills that were never raised. They roll the attribute.")
    else:
        character.skills += unraised
    if not character.force and (dice := bases.get(THE_FORCE)):
        character.left_out.append(f"{code(dice)} in the Force itself, since only control, sense and alter are rolled")
    # Compendiums fill these with the rules, which are too long to keep.
    if codes := dice_by_name({item.name: _with_dice(item) for item in items if item.kind in _IGNORED}):
        character.assumed.append(f"The file's descriptions of these are not kept, nor the dice in them: {codes}.")


def _with_dice(item: Item) -> str:
    """Its description, unless there can be no code in it, since reading HTML is slow."""
    description = item.stats["description"]
    return description.prose() if re.search(DICE, str(description.value)) else ""


def _attributes(character: WrittenCharacter, attributes: Node) -> dict[str, int | None]:
    bases: dict[str, int | None] = {THE_FORCE: 0}
    modified = []
    for key, attribute in attributes.pairs():
        base = bases[key] = total(attribute.inner("base"))
        if key in ATTRIBUTES and base is not None:
            character.attributes[ATTRIBUTES[key]] = base
        elif key != THE_FORCE and base:
            character.left_out.append(f"{'Orneriness' if key == 'orn' else f'the attribute {key}'} {code(base)}")
        if isinstance(attribute.value, dict) and (mod := attribute["mod"].number()):
            modified.append(f"{ATTRIBUTES.get(key, 'the Force' if key == THE_FORCE else key).title()} ({mod:+} pips)")
    if modified:
        character.assumed.append(f"Left out Foundry's passing modifier to {listed(modified)}.")
    return bases


def _force_skill(name: str) -> str | None:
    plain = name.lower().removeprefix("force").strip(" :")
    return plain if plain in FORCE_SKILLS.values() else FORCE_SKILLS.get(plain)


def _narrowed(name: str, parent: str) -> str:
    """Some name a specialization in full: `Blaster: Blaster Rifle`."""
    head, colon, rest = name.partition(":")
    return rest.strip() if colon and rest.strip() and head.strip().lower() == parent.lower() else name
