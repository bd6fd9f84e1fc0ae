from exchange.formats.parsed import WrittenCharacter
from exchange.formats.readers.foundry import fields, gear
from exchange.formats.readers.foundry.fields import FORCE_SKILLS, Item
from exchange.formats.readers.foundry.skills import read_skills
from exchange.formats.readers.node import Node, labelled, paragraphs
from exchange.formats.words import quoted

_ABILITIES = ("specialability", "advantage", "disadvantage")
# Skills are read apart. The rest are a sheet's own buttons, or name what it was made from.
_PASSED_OVER = ("skill", "specialization", "action", "character-template", "species-template")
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
    read_items(character, items)
    _note_the_rest(character, document)
    return character


def read_items(character: WrittenCharacter, items: list[Item]) -> None:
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
        elif item.kind not in _PASSED_OVER:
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
    for key, label in (("pr", "physical"), ("er", "energy")):
        if value := stats[key].inner("mod"):
            value.at(f"pips of resistance to {label} damage").leave_unread()
    # An item's effects are copied to its actor, and have been noted with the item.
    for effect in document["effects"].each():
        if ".Item." not in effect["origin"].line():
            source = effect["name"].line() or effect["label"].line() or "a condition"
            character.left_out += [gear.effect(source, *change) for change in fields.changes(Node([effect.value]))]
