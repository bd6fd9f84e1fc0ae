"""What `jedi-tracker convert` prints. Other programs rely on these keys, so they may only be added to."""

from collections.abc import Callable
from typing import Any

from characters.models import Currency
from characters.rules.rulebook import default_rulebook
from d6.dice import code
from d6.difficulty import Level
from d6.gear import bonus, show_penalties
from d6.powers import FORCE_SKILLS
from d6.stats import FALLEN, FORCE_SENSITIVE, MOVE, Kind
from exchange.archive.document import Archive
from exchange.formats.parsed import Sheets, Unreadable, WrittenCharacter, WrittenShip
from exchange.formats.words import one_line, quoted
from exchange.importing.detect import Spreadsheet, detect
from exchange.importing.from_archive import characters_in
from exchange.importing.matching import Belonging, Recognised, RecognisedShip, recognise, recognise_ship
from exchange.importing.matching.questions import SPECIES
from exchange.importing.spreadsheets import notation
from exchange.importing.spreadsheets.columns import OVERFLOW, all_columns, roll_column
from exchange.importing.spreadsheets.reading import WrittenPower, read_powers

Json = dict[str, Any]

_HEADINGS = all_columns(FORCE_SKILLS)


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
            _character(read) | _secrets(written) for read, written in zip(characters, sheets.characters, strict=True)
        ],
        "ships": [_ship(recognise_ship(written, book)) | _secrets(written) for written in sheets.ships],
        "powers": powers,
        "format": sheets.format,
        "skipped": [{"name": skipped.name, "reason": skipped.reason} for skipped in sheets.skipped],
        "warnings": sheets.warnings,
    }


def _secrets(written: WrittenCharacter | WrittenShip) -> Json:
    return {"secrets": written.secrets} if written.secrets else {}


def _character(character: Recognised) -> Json:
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
        "gear": list(map(_belonging, character.gear)),
        "story": character.story,
        "questions": [question.key for question in character.questions],
        "warnings": list(map(str, character.remarks)),
    }


def _belonging(belonging: Belonging) -> Json:
    """A value that the piece lacks is left out."""
    notations: dict[str, Any] = {"damage": str, "ranges": str, "physical": bonus, "energy": bonus}
    notations["difficulty"] = lambda level: Level(level).label
    notations["penalties"] = lambda penalties: show_penalties(penalties).replace("−", "-")
    values = {key: value for key, value in belonging.values.items() if value not in (None, "", {})}
    return (
        {"kind": belonging.kind} | values | {key: show(values[key]) for key, show in notations.items() if key in values}
    )


def _ship(ship: RecognisedShip) -> Json:
    def with_codes(values: Json, *ratings: str) -> Json:
        return values | {key: code(values[key]) for key in ratings}

    return with_codes(ship.values, "maneuverability", "hull", "shields") | {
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
    written = notation.share_out(own, named, cells.get("difficulty", ""))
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
