"""A Star Wars D6 sheet, as a file would say it: the way back from `exchange.matching`."""

from collections.abc import Iterator
from dataclasses import replace

from characters.models import Character, Currency
from characters.models.gear import Gear
from characters.rules.rulebook import rulebook
from characters.sheets.story import COUNT
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import ATTRIBUTES, Kind
from exchange.printout import open_story
from exchange.written import WrittenCharacter, WrittenGear, WrittenSkill


def written(character: Character) -> WrittenCharacter:
    """With every power that it holds, secret or not: whoever may open a sheet may see those."""
    sheet, balances = character.sheet(), character.balances()
    book = rulebook(character.campaign, with_secrets=True)
    powers = {_power(name, sheet, book): book.powers.get(name) for name in sheet.powers}
    return WrittenCharacter(
        name=character.name,
        species=character.species,
        is_creature=character.kind == Character.Kind.CREATURE,
        attributes={name: sheet.attribute(name) for name in ATTRIBUTES if sheet.attribute(name)},
        skills=list(_skills(sheet, book)),
        force={skill: sheet.force(skill) for skill in book.force_skills if sheet.force(skill)},
        powers=list(powers),
        power_skills={name: power.skills for name, power in powers.items() if power},
        force_sensitive=sheet.force_sensitive,
        fallen=sheet.fallen,
        move=sheet.move,
        character_points=balances[Currency.CP],
        force_points=balances[Currency.FP],
        dark_side_points=balances[Currency.DSP],
        credits=balances[Currency.CREDITS],
        gear=list(_gear(character)),
        story={key: passage.text for key, passage in open_story(character).items() if key != COUNT.key},
    )


def _skills(sheet: Sheet, book: Rulebook) -> Iterator[WrittenSkill]:
    for attribute in ATTRIBUTES:
        for stat, pips in book.skills_under(sheet, attribute).items():
            name, _, specialization = stat.name.partition(": ")
            yield WrittenSkill(name, pips, attribute, specialization, advanced=book.skills[name].advanced)


def _power(name: str, sheet: Sheet, book: Rulebook) -> str:
    species = sheet.all(Kind.LIFE_WEB) if name in book.powers and book.powers[name].per_species else ()
    return f"{name} ({', '.join(species)})" if species else name


def _gear(character: Character) -> Iterator[WrittenGear]:
    for weapon in character.weapons.all():
        damage, ranges = str(weapon.damage or ""), str(weapon.ranges or "")
        level = "" if weapon.difficulty is None else weapon.get_difficulty_display()
        yield replace(
            _piece(weapon), skill=weapon.skill, damage=damage, ranges=ranges, difficulty=level, ammo=weapon.ammo
        )
    for armor in character.armors.all():
        yield replace(
            _piece(armor), physical=armor.physical, energy=armor.energy, penalties=armor.hindrance, worn=armor.worn
        )
    for item in character.items.all():
        yield replace(_piece(item), quantity=item.quantity)


def _piece(gear: Gear) -> WrittenGear:
    return WrittenGear(gear.name, kind=gear.kind, notes=gear.notes, price=gear.price)
