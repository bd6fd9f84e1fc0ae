"""Weapons and armor are rows. Other equipment is free text, in six boxes."""

from d6.gear import bonus
from exchange.formats import limits
from exchange.formats.parsed import WrittenCharacter, WrittenGear
from exchange.formats.readers.node import labelled, paragraphs
from exchange.formats.readers.roll20.fields import Fields

UNTOUCHED_DICE = 1  # of a row's attack, parry, damage and protection


def read_gear(character: WrittenCharacter, fields: Fields) -> None:
    weapons = [_weapon(row) for row in fields.rows("weapons") if row.touched("weapon", "damagedice", "damagepip")]
    armors = [_armor(character, row) for row in fields.rows("armors") if row.touched("armorname", "armorphdice")]
    character.gear = [*weapons, *_lightsaber(character, fields, weapons), *armors, *_equipment(fields)]


def _weapon(row: Fields) -> WrittenGear:
    rolls = {
        "Attack in Roll20": row.code("weaponskill", "weaponskillpip", UNTOUCHED_DICE),
        "Parry in Roll20": row.code("weaponparryskill", "weaponparryskillpip", UNTOUCHED_DICE),
        "Rate of fire": row["rof"].line(),
    }
    return WrittenGear(
        row["weapon"].line(),
        kind="weapon",
        damage=row.code("damagedice", "damagepip", UNTOUCHED_DICE),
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
            character.assumed.append(f"Never changed in Roll20, and so at its {UNTOUCHED_DICE}D: {name} ({kind}).")
    return WrittenGear(
        name,
        kind="armor",
        physical=row.rating("armorphdice", "armorphpip", UNTOUCHED_DICE) or 0,
        energy=row.rating("armorendice", "armorenpip", UNTOUCHED_DICE) or 0,
        penalties=f"-{bonus(penalty)[1:]} dexterity" if penalty else "",
        notes=paragraphs(row["armor_other"].text(), row.rest()),
    )


def _equipment(fields: Fields) -> list[WrittenGear]:
    lines = [line for box in range(1, 7) for line in fields[f"geartext{box}"].text().splitlines()]
    names = [name for line in lines if (name := line.strip(" \t-*•"))]
    limits.require_at_most(limits.MOST_ENTRIES, len(names), "lines of equipment", "This sheet")
    return [WrittenGear(name) if len(name) <= 100 else WrittenGear(f"{name[:60]}…", notes=name) for name in names]
