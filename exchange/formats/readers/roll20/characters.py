"""A character, with its powers and gear."""

import re

from d6.gear import bonus
from d6.powers import FORCE_SKILLS
from d6.stats import ATTRIBUTES
from d6.words import counted
from exchange.formats import limits
from exchange.formats.parsed import WrittenCharacter, WrittenGear, WrittenSkill
from exchange.formats.readers.node import labelled, paragraphs
from exchange.formats.readers.roll20.fields import Fields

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

_SKILL = "|".join(FORCE_SKILLS)
_HEADING = re.compile(rf"((?:{_SKILL})(?:(?:[ ,&/+]|and){{1,6}}(?:{_SKILL})){{0,2}})(?: powers)? ?(?::|$)", re.I)
_PIECE = re.compile(r"(?:[^,;(]|\([^()]{0,200}+\)|\()++")
_EXPLAINED = re.compile(r": | [-–—] ")
_MOST_WORDS = 7

UNTOUCHED_GEAR_DICE = 1  # of a row's attack, parry, damage and protection


def read_character(name: str, bio: str, fields: Fields) -> WrittenCharacter:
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
    _read_powers(character, fields)
    _read_gear(character, fields)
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
    lines = [(row[f"{prefix}_desc"].line(), row.number(f"{prefix}_amount") or 0) for row in log]
    if lines:
        character.left_out.append(f"the {noun} log: {'; '.join(f'{words} {amount:+}' for words, amount in lines)}")
    if not fields[f"{prefix}totalswitch"]:
        return typed
    summed = sum(amount for _, amount in lines)
    character.assumed.append(f"The balance of {counted(summed, noun)} is the sum of the log.")
    return summed


def _story(bio: str, fields: Fields) -> dict[str, str]:
    looks = labelled({key.title(): fields[key].line() for key in ("gender", "age", "height", "weight")})
    return {
        "quote": fields["quotes"].text(),
        "description": paragraphs(looks, fields["physical_description"].text()),
        "personality": fields["personality"].text(),
        "background": paragraphs(fields["background"].text(), bio, fields["notes"].text()),
        "objectives": fields["objectives"].text(),
        "connections": fields["connections"].text(),
        "abilities": fields["specialabilities"].text(),
    }


def _read_powers(character: WrittenCharacter, fields: Fields) -> None:
    """They are rows under each Force skill, or free text in one box."""
    for skill in FORCE_SKILLS:
        for row in fields.rows(f"{skill}powers"):
            if name := row[f"{skill}powername"].line():
                character.powers.append(name)
                character.list_under(name, (skill,))
                character.power_notes[name] = row.rest()
    skills: tuple[str, ...] = ()
    for line in fields["forcepowers"].text().splitlines():
        line = line.strip(" \t-*•")
        if heading := _HEADING.match(line):
            skills, line = tuple(re.findall(_SKILL, heading[1].lower())), line[heading.end() :]
        _read_line_of_powers(character, line, skills)
        limits.require_at_most(
            limits.MOST_ENTRIES, len(character.powers) + len(character.unread), "powers", "This sheet"
        )


def _read_line_of_powers(character: WrittenCharacter, line: str, skills: tuple[str, ...]) -> None:
    names, *notes = [line] if "life web" in line.lower() else _EXPLAINED.split(line, maxsplit=1)
    for name in filter(None, (piece.strip(" .") for piece in _PIECE.findall(names))):
        if len(name.partition("(")[0].split()) > _MOST_WORDS:
            character.unread.append(name)
        else:
            character.powers.append(name)
            character.list_under(name, skills)
            character.power_notes[name] = "".join(notes)
    # What follows a name may be its description, or more names after a heading of the player's own.
    character.unread += [line.strip()] if notes else []


def _read_gear(character: WrittenCharacter, fields: Fields) -> None:
    """Weapons and armor are rows. Other equipment is free text, in six boxes."""
    weapons = [_weapon(row) for row in fields.rows("weapons") if row.touched("weapon", "damagedice", "damagepip")]
    armors = [_armor(character, row) for row in fields.rows("armors") if row.touched("armorname", "armorphdice")]
    character.gear = [*weapons, *_lightsaber(character, fields, weapons), *armors, *_equipment(fields)]


def _weapon(row: Fields) -> WrittenGear:
    rolls = {
        "Attack in Roll20": row.code("weaponskill", "weaponskillpip", UNTOUCHED_GEAR_DICE),
        "Parry in Roll20": row.code("weaponparryskill", "weaponparryskillpip", UNTOUCHED_GEAR_DICE),
        "Rate of fire": row["rof"].line(),
    }
    return WrittenGear(
        row["weapon"].line(),
        kind="weapon",
        damage=row.code("damagedice", "damagepip", UNTOUCHED_GEAR_DICE),
        ranges=row.ranges("pointblankrange", "shortrange", "medrange", "longrange"),
        ammo=row.number("ammo"),
        notes=paragraphs(labelled(rolls), row.rest()),
    )


def _lightsaber(character: WrittenCharacter, fields: Fields, weapons: list[WrittenGear]) -> list[WrittenGear]:
    """The Force section has a line of its own for Lightsaber Combat, whose weapon may have a row as well."""
    parts = {"attack": "skill", "parry": "parryskill", "damage": "damage"}
    rolls = {roll: fields.code(f"lightsaber{part}dice", f"lightsaber{part}pip") for roll, part in parts.items()}
    has_a_row = any("saber" in weapon.name.lower() for weapon in weapons)
    damage = "" if has_a_row else rolls.pop("damage")
    if words := ", ".join(f"{roll} {code}" for roll, code in rolls.items() if code):
        character.left_out.append(f"the line for Lightsaber Combat ({words}), which is worked out here")
    return [WrittenGear("Lightsaber", skill="lightsaber", damage=damage)] if damage else []


def _armor(character: WrittenCharacter, row: Fields) -> WrittenGear:
    name, penalty = row["armorname"].line(), row.rating("armor_dex_pen", "armor_dex_penpip")
    for kind, dice in (("physical", "armorphdice"), ("energy", "armorendice")):
        if not row.touched(dice):
            character.assumed.append(f"Never changed in Roll20, and so at its {UNTOUCHED_GEAR_DICE}D: {name} ({kind}).")
    return WrittenGear(
        name,
        kind="armor",
        physical=row.rating("armorphdice", "armorphpip", UNTOUCHED_GEAR_DICE) or 0,
        energy=row.rating("armorendice", "armorenpip", UNTOUCHED_GEAR_DICE) or 0,
        penalties=f"-{bonus(penalty)[1:]} dexterity" if penalty else "",
        notes=paragraphs(row["armor_other"].text(), row.rest()),
    )


def _equipment(fields: Fields) -> list[WrittenGear]:
    lines = [line for box in range(1, 7) for line in fields[f"geartext{box}"].text().splitlines()]
    names = [name for line in lines if (name := line.strip(" \t-*•"))]
    limits.require_at_most(limits.MOST_ENTRIES, len(names), "lines of equipment", "This sheet")
    return [WrittenGear(name) if len(name) <= 100 else WrittenGear(f"{name[:60]}…", notes=name) for name in names]
