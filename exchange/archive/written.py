"""A file's characters as any other reader would give them, for `jedi-tracker convert`. It needs no database."""

from collections import defaultdict
from typing import Any

from campaigns.games import GameName
from characters.models import Armor, Character, Weapon
from characters.models.character import ACCEPTED
from characters.rules import tables
from characters.sheets.numbers import Numbers
from characters.sheets.story import OPEN_TO_ALL
from d6.sheet import Sheet
from d6.stats import Kind, Stat
from exchange.archive.document import Archive
from exchange.archive.reading import read_document
from exchange.archive.table import Kind as FileKind
from exchange.archive.table import Row
from exchange.written import Unreadable, WrittenCharacter, WrittenGear, WrittenSkill

_PARTS = ("stats", "balances", "openings", "profiles", "weapons", "armor", "items")


def characters_in(document: dict[str, Any]) -> list[WrittenCharacter]:
    """As they stand today."""
    archive = read_document(document)
    if archive.campaign["game"] != GameName.D6:
        raise Unreadable("This is an export from a game other than Star Wars D6. Import it on a site's home page.")
    undone = {entry["undoes"] for entry in archive["entries"]} - {None}
    parts: defaultdict[int, defaultdict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for table in _PARTS:
        for row in archive[table]:
            if row.get("purchase") not in undone:
                parts[row["character"]][table].append(row)
    characters = archive["characters"] if archive.kind == FileKind.CAMPAIGN else [archive.subject]
    return [_character(character, parts[character["id"]], archive) for character in characters]


def _character(character: Row, parts: dict[str, list[Row]], archive: Archive) -> WrittenCharacter:
    attributes = {name: skill.attribute for name, skill in tables.skills().items()}
    attributes |= {row["name"]: row["attribute"] for row in archive["own_skills"]}
    if character["status"] in ACCEPTED:
        stats = {Stat(row["kind"], row["name"]): row["value"] for row in parts["stats"]}
        balances = {row["currency"]: row["amount"] for row in parts["balances"]}
    else:
        numbers = Numbers.from_json(parts["openings"][0]["numbers"])
        stats, balances = dict(numbers.stats), dict(numbers.balances)
        attributes |= {skill.name: skill.attribute for skill in numbers.own_skills}
    sheet = Sheet(character["name"], stats)
    story = {passage.key: profile[passage.key] for profile in parts["profiles"] for passage in OPEN_TO_ALL}
    return WrittenCharacter(
        name=sheet.name,
        species=character["species"],
        is_creature=character["kind"] == Character.Kind.CREATURE,
        attributes=sheet.all(Kind.ATTRIBUTE),
        skills=[
            WrittenSkill(skill, pips, attributes.get(skill, ""), speciality, advanced=kind == Kind.ADVANCED)
            for kind in (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED)
            for name, pips in sheet.all(kind).items()
            for skill, _, speciality in [name.partition(": ")]
        ],
        force=sheet.all(Kind.FORCE),
        powers=sheet.powers,
        force_sensitive=sheet.force_sensitive,
        fallen=sheet.fallen,
        move=sheet.move,
        character_points=balances.get("cp", 0),
        force_points=balances.get("fp", 0),
        dark_side_points=balances.get("dsp", 0),
        credits=balances.get("credits", 0),
        gear=[*map(_weapon, parts["weapons"]), *map(_armor, parts["armor"]), *map(_item, parts["items"])],
        story={key: words for key, words in story.items() if words},
    )


def _weapon(row: Row) -> WrittenGear:
    weapon = Weapon(raw_damage=row["damage"], raw_ranges=row["ranges"])
    damage, ranges = str(weapon.damage or ""), str(weapon.ranges or "")
    return _gear(row, "weapon", skill=row["skill"], damage=damage, ranges=ranges, ammo=row["ammo"])


def _armor(row: Row) -> WrittenGear:
    penalties = Armor(penalties=row["penalties"]).hindrance
    return _gear(row, "armor", physical=row["physical"], energy=row["energy"], penalties=penalties, worn=row["worn"])


def _item(row: Row) -> WrittenGear:
    return _gear(row, "item", quantity=row["quantity"])


def _gear(row: Row, kind: str, **numbers: Any) -> WrittenGear:
    return WrittenGear(row["name"], kind=kind, notes=row["notes"], price=row["price"], **numbers)
