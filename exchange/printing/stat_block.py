"""A Star Wars D6 sheet, as a file would say it: the way back from `exchange.importing.matching`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from characters.gear.models import Gear
from characters.models import Armor, Character, Currency, Item, Weapon
from characters.rules.rulebook import rulebook
from characters.sheet.story import COUNT
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import ATTRIBUTES, Kind
from exchange.formats.parsed import WrittenCharacter, WrittenGear, WrittenSkill
from exchange.printing.printout import open_story


def transcribe(character: Character) -> WrittenCharacter:
    """With every power that it holds, secret or not: whoever may open a sheet may see those."""
    book = rulebook(character.campaign, with_secrets=True)
    gear = (*character.weapons.all(), *character.armors.all(), *character.items.all())
    story = {key: passage.text for key, passage in open_story(character).items() if key != COUNT.key}
    return from_parts(character.sheet(), character.template, character.kind, character.balances(), gear, story, book)


def from_parts(
    sheet: Sheet,
    template: str,
    kind: str,
    balances: Mapping[Currency, int],
    gear: Iterable[Gear],
    story: dict[str, str],
    book: Rulebook,
) -> WrittenCharacter:
    """It asks the database nothing, so an archive's rows will do."""
    powers = {_power(name, sheet, book): book.powers.get(name) for name in sheet.powers}
    return WrittenCharacter(
        name=sheet.name,
        template=template,
        species=sheet.species,
        is_creature=kind == Character.Kind.CREATURE,
        attributes={name: sheet.attribute(name) for name in ATTRIBUTES if sheet.attribute(name)},
        skills=[
            WrittenSkill(name, pips, attribute, specialization, advanced=book.skills[name].advanced)
            for attribute in ATTRIBUTES
            for stat, pips in book.skills_under(sheet, attribute).items()
            for name, _, specialization in [stat.name.partition(": ")]
        ],
        force=sheet.all(Kind.FORCE),
        powers=list(powers),
        power_skills={name: power.skills for name, power in powers.items() if power},
        picks=sheet.all(Kind.PICKS),
        force_sensitive=sheet.force_sensitive,
        fallen=sheet.fallen,
        move=sheet.move,
        character_points=balances.get(Currency.CP, 0),
        force_points=balances.get(Currency.FP, 0),
        dark_side_points=balances.get(Currency.DSP, 0),
        credits=balances.get(Currency.CREDITS, 0),
        gear=list(map(_piece, gear)),
        story=story,
    )


def _power(name: str, sheet: Sheet, book: Rulebook) -> str:
    species = sheet.all(Kind.LIFE_WEB) if name in book.powers and book.powers[name].per_species else ()
    return f"{name} ({', '.join(species)})" if species else name


def _piece(gear: Gear) -> WrittenGear:
    piece = WrittenGear(gear.name, kind=gear.kind, notes=gear.notes, price=gear.price)
    if isinstance(gear, Weapon):
        damage, ranges = str(gear.damage or ""), str(gear.ranges or "")
        level = "" if gear.difficulty is None else gear.get_difficulty_display()
        piece = replace(piece, skill=gear.skill, ammo=gear.ammo, colour=gear.colour)
        return replace(piece, damage=damage, ranges=ranges, difficulty=level)
    if isinstance(gear, Armor):
        return replace(piece, physical=gear.physical, energy=gear.energy, penalties=gear.hindrance, worn=gear.worn)
    assert isinstance(gear, Item)
    return replace(piece, quantity=gear.quantity)
