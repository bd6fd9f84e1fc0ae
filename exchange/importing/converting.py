"""What `jedi-tracker convert` prints. Other programs rely on these keys, so they may only be added to."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from campaigns.games import GameName
from characters.creation.numbers import Numbers
from characters.gear.models import Gear
from characters.models import Currency
from characters.rules.rulebook import default_rulebook
from characters.sheet.character import ACCEPTED
from characters.sheet.story import OPEN_TO_ALL
from d6.dice import code
from d6.difficulty import Level
from d6.gear import bonus, show_penalties
from d6.powers import FORCE_SKILLS
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.skills import Skill
from d6.stats import FALLEN, FORCE_SENSITIVE, MOVE, Kind, Stat
from exchange.archive.document import Archive
from exchange.archive.table import Row, Scope
from exchange.archive.tables import TABLES
from exchange.formats.parsed import Sheets, Unreadable, WrittenCharacter, WrittenShip
from exchange.formats.words import one_line, quoted
from exchange.importing.detect import Spreadsheet, detect
from exchange.importing.matching.character import SPECIES, recognise
from exchange.importing.matching.remarks import Recognised, RecognisedGear, RecognisedShip
from exchange.importing.matching.ships import recognise_ship
from exchange.importing.spreadsheets import notation
from exchange.importing.spreadsheets.columns import OVERFLOW, all_columns, roll_column
from exchange.importing.spreadsheets.reading import WrittenPower, read_powers
from exchange.printing.stat_block import from_parts

Json = dict[str, Any]

_HEADINGS = all_columns(FORCE_SKILLS)

_GEAR = [table for table in TABLES if issubclass(table.model, Gear)]
_PARTS = ("stats", "balances", "openings", "profiles", *(table.name for table in _GEAR))


def convert(content: bytes, name: str = "", species: str = "") -> Json:
    """Raises Unreadable. `species` answers the question that a .swd6.json may leave open."""
    powers: list[Json] = []
    match detect(content, name):
        case Spreadsheet(workbook, text, warnings):
            listing = read_powers(workbook or text)
            powers = list(map(_power, listing.powers))
            sheets = Sheets("Spreadsheet of powers", warnings=[*warnings, *(f"Not read: {u}" for u in listing.unread)])
        case Archive(warning=warning) as archive:
            sheets = Sheets("Jedi Tracker", characters_in(archive), warnings=[warning] if warning else [])
        case Sheets() as sheets:
            pass
    book = default_rulebook()
    characters = [recognise(written, book, {SPECIES: species}) for written in sheets.characters]
    for question in (question for character in characters for question in character.questions if question.blocks):
        raise Unreadable(f"{question.text} Answer with --species and one of: {', '.join(question.choices)}.")
    if species and not any(written.above_species_minimum for written in sheets.characters):
        sheets.warnings.append("--species was not used: nothing in this file counts from a species' minimums.")
    return {
        "characters": [
            printed_character(read) | _secrets(written)
            for read, written in zip(characters, sheets.characters, strict=True)
        ],
        "ships": [printed_ship(recognise_ship(written, book)) | _secrets(written) for written in sheets.ships],
        "powers": powers,
        "format": sheets.format,
        "skipped": [{"name": skipped.name, "reason": skipped.reason} for skipped in sheets.skipped],
        "warnings": sheets.warnings,
    }


def _secrets(written: WrittenCharacter | WrittenShip) -> Json:
    return {"secrets": written.secrets} if written.secrets else {}


def printed_character(character: Recognised) -> Json:
    stats, balances = character.numbers.stats, character.numbers.balances

    def codes(*kinds: Kind) -> dict[str, str]:
        return {stat.name: code(value) for stat, value in stats.items() if stat.kind in kinds}

    own_powers = [power.name for power in character.own_powers]
    return {
        "name": character.name,
        "species": character.species,
        "type": character.template,
        "creature": character.is_creature,
        "attributes": codes(Kind.ATTRIBUTE),
        "skills": codes(Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED),
        "advanced_skills": list(codes(Kind.ADVANCED)),
        "own_skills": {skill.name: skill.attribute for skill in character.numbers.own_skills},
        "force": codes(Kind.FORCE),
        "powers": [*codes(Kind.POWER), *own_powers],
        "own_powers": own_powers,
        "life_web": list(codes(Kind.LIFE_WEB)),
        "force_sensitive": FORCE_SENSITIVE in stats,
        "fallen": FALLEN in stats,
        "character_points": balances[Currency.CP],
        "force_points": balances[Currency.FP],
        "dark_side_points": balances[Currency.DSP],
        "credits": balances[Currency.CREDITS],
        "move": stats.get(MOVE, 0),
        "gear": list(map(printed_gear, character.gear)),
        "story": character.story,
        "questions": [question.key for question in character.questions],
        "warnings": list(map(str, character.remarks)),
    }


def printed_gear(piece: RecognisedGear) -> Json:
    """A value that the piece lacks is left out."""
    notations: dict[str, Any] = {"damage": str, "ranges": str, "physical": bonus, "energy": bonus}
    notations["difficulty"] = lambda level: Level(level).label
    notations["penalties"] = lambda penalties: show_penalties(penalties).replace("−", "-")
    values = {key: value for key, value in piece.values.items() if value not in (None, "", {}) and key != "colour"}
    return {"kind": piece.kind} | values | {key: show(values[key]) for key, show in notations.items() if key in values}


def printed_ship(ship: RecognisedShip) -> Json:
    def with_codes(values: Json, *ratings: str) -> Json:
        return values | {key: code(values[key]) for key in ratings if key in values}

    return with_codes(ship.values, "maneuverability", "hull", "shields", "piloting", "gunnery", "shielding") | {
        "weapons": [with_codes(weapon, "fire_control", "damage") for weapon in ship.weapons],
        "warnings": list(map(str, ship.remarks)),
    }


def _power(power: WrittenPower) -> Json:
    cells, warnings = dict(power.cells), []

    def take(column: str, parse: Callable[[str], Any] = str) -> Any:
        try:
            return parse(cells.pop(column, ""))
        except ValueError as error:
            warnings.append(f"In {power.place}: {error}")
            return None

    named = take("skills", lambda text: notation.read_skills(text, FORCE_SKILLS)) or []
    own = {skill: cells.get(roll_column(skill), "") for skill in FORCE_SKILLS}
    written = notation.difficulty_by_skill(own, named, cells.get("difficulty", ""))
    cells |= {roll_column(skill): text for skill, text in written.items()}
    if cells.get("difficulty") in written.values():
        del cells["difficulty"]
    rolls = {skill: take(roll_column(skill), _difficulty) for skill in FORCE_SKILLS}
    skills = [skill for skill, difficulty in rolls.items() if difficulty != ""]
    printed = {
        "name": take("name", one_line),
        "skills": skills,
        "difficulties": {skill: rolls[skill] for skill in skills},
        "requires": take("requires", notation.read_names),
        "kept_up": take("kept_up", lambda text: text.lower() == notation.ALWAYS or notation.read_yes(text)),
        "time_to_use": take("time_to_use"),
        "force_points": take("force_points", notation.read_count),
        "dark_side_points": take("dark_side_points", notation.read_count),
        "secret": take("secret", notation.read_yes),
        "description": take("description") or take("summary"),
    }
    if not printed["name"]:
        warnings.append(f"In {power.place}: It has no name.")
    if not skills:
        warnings.append(f"In {power.place}: It gives no difficulty for any Force skill.")
    if overflow := take(OVERFLOW):
        warnings.append(f"In {power.place}, past the last column and not read: {quoted(overflow)}")
    details = {_HEADINGS[column][0]: text for column, text in cells.items() if text}
    return printed | {"details": details, "warnings": list(dict.fromkeys(warnings))}


def _difficulty(text: str) -> str:
    """As it is written, once it is known to be one. Blank for a skill that is not used."""
    difficulty = notation.read_difficulty(text)
    if difficulty and difficulty.number and not difficulty.modified_by:
        return str(difficulty.number)
    return text if difficulty else ""


def characters_in(archive: Archive) -> list[WrittenCharacter]:
    """As they stand today, and as any other reader would give them. It needs no database."""
    if archive.campaign["game"] != GameName.D6:
        raise Unreadable("This is an export of a game other than Star Wars D6. Import it on a site's home page.")
    undone = {entry["undoes"] for entry in archive["entries"]} - {None}
    parts: defaultdict[int, defaultdict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for table in _PARTS:
        for row in archive[table]:
            if row.get("purchase") not in undone:
                parts[row["character"]][table].append(row)
    own = {row["name"]: Skill(row["name"], row["attribute"], row["advanced"]) for row in archive["own_skills"]}
    book = replace(built_in := default_rulebook(), skills={**built_in.skills, **own})
    characters = archive["characters"] if archive.kind == Scope.CAMPAIGN else [archive.subject]
    return [_exported_character(character, parts[character["id"]], book) for character in characters]


def _exported_character(character: Row, parts: dict[str, list[Row]], book: Rulebook) -> WrittenCharacter:
    if character["status"] in ACCEPTED:
        stats = {Stat(row["kind"], row["name"]): row["value"] for row in parts["stats"]}
        numbers = Numbers(stats, {row["currency"]: row["amount"] for row in parts["balances"]})
    else:
        numbers = Numbers.from_json(parts["openings"][0]["numbers"])
    gear = (
        table.model(**{column.field.attname: row[column.key] for column in table.columns(Scope.CAMPAIGN)})
        for table in _GEAR
        for row in parts[table.name]
    )
    passages = ((passage.key, profile[passage.key]) for profile in parts["profiles"] for passage in OPEN_TO_ALL)
    return from_parts(
        Sheet(character["name"], numbers.stats, character["species"]),
        character["template"],
        character["kind"],
        numbers.balances,
        (piece for piece in gear if isinstance(piece, Gear)),
        {key: words for key, words in passages if words},
        numbers.extend(book),
    )
