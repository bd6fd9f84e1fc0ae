import re
from urllib.parse import unquote

from d6.powers import FORCE_SKILLS
from d6.stats import ATTRIBUTES
from d6.words import counted
from exchange.formats.parsed import WrittenCharacter, WrittenSkill
from exchange.formats.readers.node import Node, labelled, paragraphs
from exchange.formats.readers.roll20.fields import Fields
from exchange.formats.readers.roll20.gear import read_gear
from exchange.formats.readers.roll20.powers import read_powers

# Perception's is misspelt on the sheet itself.
SKILL_SECTIONS = {
    "dexskills": "dexterity",
    "knowskills": "knowledge",
    "mechskills": "mechanical",
    "perckills": "perception",
    "percskills": "perception",
    "strskills": "strength",
    "techskills": "technical",
}
UNTOUCHED_DICE = 3


def read_character(name: str, bio: Node, fields: Fields) -> WrittenCharacter:
    character = WrittenCharacter(
        name=fields["charactername"].line() or name,
        species=fields["species"].line(),
        template=fields["type"].line(),
        force_sensitive=fields["forcesensitive"].flag(),
        move=fields.number("move", 10),
        force_points=fields.number("forcepoints", 1),
        dark_side_points=fields.number("darksidepoints"),
        story=_story(bio, fields),
    )
    character.character_points = _balance(character, fields, "characterpoints", "cp", "Character Point")
    character.credits = _balance(character, fields, "credits", "credit", "credit")
    for attribute in ATTRIBUTES:
        if (pips := fields.rating(attribute, f"{attribute}pip", UNTOUCHED_DICE)) is not None:
            character.attributes[attribute] = pips
    character.force = {skill: pips for skill in FORCE_SKILLS if (pips := fields.rating(skill, f"{skill}pip"))}
    untouched = [attribute.title() for attribute in ATTRIBUTES if not fields.touched(attribute)]
    if untouched := untouched + _read_skills(character, fields):
        character.assumed.append(f"Never changed in Roll20, and so at its {UNTOUCHED_DICE}D: {', '.join(untouched)}.")
    read_powers(character, fields)
    read_gear(character, fields)
    return character


def _read_skills(character: WrittenCharacter, fields: Fields) -> list[str]:
    """Returns the names of those whose dice were never changed."""
    untouched = []
    for section, attribute in SKILL_SECTIONS.items():
        name, dice, pips = (f"{section.removesuffix('s')}{part}" for part in ("name", "dice", "pip"))
        for row in fields.rows(section):
            if row.touched(name, dice, pips):
                character.skills.append(
                    WrittenSkill(row[name].line(), row.rating(dice, pips, UNTOUCHED_DICE), attribute)
                )
            if row.touched(name) and not row.touched(dice):
                untouched.append(row[name].line())
    return untouched


def _balance(character: WrittenCharacter, fields: Fields, name: str, prefix: str, noun: str) -> int | None:
    """The sheet shows either a typed number or, by a switch, the sum of a log."""
    typed, log = fields.number(name), fields.rows(f"{prefix}table")
    if not log:
        return typed
    lines = [(row[f"{prefix}_desc"].line(), row.number(f"{prefix}_amount") or 0) for row in log]
    summed = sum(amount for _, amount in lines)
    character.left_out.append(f"the {noun} log: {'; '.join(f'{words} {amount:+}' for words, amount in lines)}")
    if typed is None or fields[f"{prefix}totalswitch"]:
        character.assumed.append(f"The balance of {counted(summed, noun)} is the sum of the log.")
        return summed
    return typed


def _story(bio: Node, fields: Fields) -> dict[str, str]:
    looks = labelled({key.title(): fields[key].line() for key in ("gender", "age", "height", "weight")})
    return {
        "quote": fields["quotes"].text(),
        "description": paragraphs(looks, fields["physical_description"].text()),
        "personality": fields["personality"].text(),
        "background": paragraphs(fields["background"].text(), _bio(bio), fields["notes"].text()),
        "objectives": fields["objectives"].text(),
        "connections": fields["connections"].text(),
        "abilities": fields["specialabilities"].text(),
    }


def _bio(bio: Node) -> str:
    """Roll20 may keep it as JavaScript's escape() leaves it: `%3Cp%3ECaf%E9%u2026`."""
    if isinstance(bio.value, str) and " " not in bio.value and re.search("%(?:3C|20)", bio.value):
        text = re.sub("%u([0-9A-Fa-f]{4})", lambda unit: chr(int(unit[1], 16)), bio.value)
        text = unquote(text, "latin-1").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return bio.holding(text).prose()
    return bio.prose()
