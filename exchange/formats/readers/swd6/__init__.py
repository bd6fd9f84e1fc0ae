"""The SWD6 Character Generator's .swd6.json, which holds only what was added to a species' minimums."""

from typing import Any

from d6.powers import FORCE_SKILLS
from d6.stats import ATTRIBUTES
from exchange.formats.parsed import Unreadable, WrittenCharacter, WrittenSkill
from exchange.formats.readers.node import Node, labelled, paragraphs, total
from exchange.formats.readers.swd6.gear import read_gear
from exchange.formats.readers.swd6.species import minimums

NAME = "SWD6 Character Generator"

KEYS = dict(zip(("dex", "kno", "mec", "per", "str", "tec"), ATTRIBUTES, strict=True))
DROID_MINIMUM = 3


def recognises(document: dict[str, Any]) -> bool:
    return isinstance(document.get("info"), dict) and ("attrs" in document or document.get("kind") == "ship")


def read(document: Node) -> WrittenCharacter:
    info, points = document["info"], document["points"]
    if "attrs" not in document.value:
        raise Unreadable(
            "This is a ship from the SWD6 Character Generator. Only its characters and droids can be read."
        )
    character = WrittenCharacter(
        name=info["name"].line(),
        template=info["occupation"].line() or info["degree"].line(),
        force_sensitive=info["forceSensitive"].flag(),
        powers=[power.line() for power in document["powers"].each()],
        dark_side_points=points["dsp"].number(),
        move=points["moveImp"].number() or 0,
        story=_story(document),
    )
    if (version := document["version"].number()) not in (None, 1):
        character.assumed.append(f"This file is of version {version}, and was read as version 1. Check its numbers.")
    least = _species(character, document)
    for key, attribute in KEYS.items():
        if (added := total(document["attrs"][key], document["attrsCP"][key])) is not None:
            character.attributes[attribute] = least.get(attribute, 0) + added
    for skill in FORCE_SKILLS:
        if pips := total(document["force"][skill], document["forceCP"][skill]):
            character.force[skill] = pips
    _skills(character, document)
    _points(character, document)
    read_gear(character, document)
    for key in ("mods", "modsCP", "customMods"):
        if document[key]:
            document[key].at("the droid's modifications").leave_unread()
    if info["portrait"]:
        character.left_out.append("the portrait, which can be added on the sheet")
    return character


def _species(character: WrittenCharacter, document: Node) -> dict[str, int]:
    """The minimums, where the file or the generator has them. Otherwise the rulebook will have to."""
    info, custom = document["info"], document["customSpecies"]
    name, custom_name = info["species"].line(), custom["name"].line()
    character.species = (info["nearHuman"].line() if name == "Near-Human" else "") or name
    if info["degree"] and not name:
        character.species, character.move = "Droid", info["move"].number()
        return dict.fromkeys(ATTRIBUTES, DROID_MINIMUM)
    # The generator saves a blank custom species with every character, so that one is there proves nothing.
    is_custom = name.lower() in ("custom", "", custom_name.lower())
    if custom["mins"] and (is_custom or "name" not in custom.value):
        mins = custom["mins"]
        values = [
            node.pips() for node in ([mins[key] for key in KEYS] if isinstance(mins.value, dict) else mins.each())
        ]
        character.species = custom_name or name
        if len(values) == len(KEYS) and None not in values:
            character.move = (custom["move"].number() or 10) + (character.move or 0)
            lines = (line.text() for key in ("abilities", "story") for line in custom[key].each())
            character.story["abilities"] = paragraphs(*lines, character.story["abilities"])
            return {attribute: pips or 0 for attribute, pips in zip(ATTRIBUTES, values, strict=True)}
        mins.leave_unread()
    elif least := minimums(character.species[:100], info["gender"].line()[:100]):
        character.move = least.move + (character.move or 0)
        return least.attributes
    character.above_species_minimum = True
    return {}


def _skills(character: WrittenCharacter, document: Node) -> None:
    parents = {
        f"{row['attr'].line()}|{row['name'].line()}": row["spec"].line() for row in document["extraSkills"].each()
    }
    for key, entry in document["skills"].pairs():
        attribute_key, _, name = key.partition("|")
        # The generator keeps an entry for any skill that was ever clicked.
        if (added := total(entry["c"], entry["cp"])) == 0:
            continue
        attribute, advanced = KEYS.get(attribute_key.lower(), ""), name.upper().startswith("(A)")
        base = 0 if advanced else character.attributes.get(attribute)
        if added is None or base is None:
            entry.leave_unread()
            continue
        skill = WrittenSkill(name[3:].strip() if advanced else name, base + added, attribute, advanced=advanced)
        if parent := parents.get(key):
            skill.name, skill.specialization = parent, skill.name
        character.skills.append(skill)


def _points(character: WrittenCharacter, document: Node) -> None:
    points = document["points"]
    current = points["fpCurrent"] if points["fpCurrent"].value is not None else document["info"]["forcePoints"]
    character.force_points = (2 if character.force_sensitive else 1) if current.value is None else current.number()
    earned, other = points["cpEarned"].number() or 0, points["cpSpentOther"].number() or 0
    character.points_history = (
        f"The file keeps no balance, only {earned:,} earned and {other:,} spent outside training."
    )


def _story(document: Node) -> dict[str, str]:
    info = document["info"]
    facts = {"gender": "Gender", "age": "Age", "height": "Height", "weight": "Weight", "planet": "Homeworld"}
    facts |= {"manufacturer": "Maker", "bodyType": "Body", "locomotion": "Locomotion", "scale": "Scale"}
    facts |= {"matrix": "Personality matrix", "player": "Played by"}
    looks = labelled({label: info[key].line() for key, label in facts.items()})
    return {
        "quote": info["quote"].text(),
        "description": paragraphs(looks, info["description"].text()),
        "personality": info["personality"].text(),
        "background": paragraphs(info["history"].text(), document["notes"].text(), info["notes"].text()),
        "objectives": info["objectives"].text(),
        "abilities": paragraphs(info["raceNotes"].text(), _databases(info)),
    }


def _databases(info: Node) -> str:
    slots = ((info[f"dbSkill{slot}"].line(), info[f"dbLevel{slot}"].line()) for slot in (1, 2))
    return "\n".join(f"Database: {skill} ({level})" for skill, level in slots if skill not in ("", "None"))
