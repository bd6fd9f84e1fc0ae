"""An archive's characters as any other reader would give them, for `jedi-tracker convert`. It needs no database."""

from collections import defaultdict
from dataclasses import replace

from campaigns.games import GameName
from characters.creation.numbers import Numbers
from characters.gear.models import Gear
from characters.rules.rulebook import default_rulebook
from characters.sheet.character import ACCEPTED
from characters.sheet.story import OPEN_TO_ALL
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.skills import Skill
from d6.stats import Stat
from exchange.archive.document import Archive
from exchange.archive.table import Kind, Row
from exchange.archive.tables import TABLES
from exchange.formats.parsed import Unreadable, WrittenCharacter
from exchange.printing.stat_block import from_parts

_GEAR = [table for table in TABLES if issubclass(table.model, Gear)]
_PARTS = ("stats", "balances", "openings", "profiles", *(table.name for table in _GEAR))


def characters_in(archive: Archive) -> list[WrittenCharacter]:
    """As they stand today."""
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
    characters = archive["characters"] if archive.kind == Kind.CAMPAIGN else [archive.subject]
    return [_character(character, parts[character["id"]], book) for character in characters]


def _character(character: Row, parts: dict[str, list[Row]], book: Rulebook) -> WrittenCharacter:
    if character["status"] in ACCEPTED:
        stats = {Stat(row["kind"], row["name"]): row["value"] for row in parts["stats"]}
        numbers = Numbers(stats, {row["currency"]: row["amount"] for row in parts["balances"]})
    else:
        numbers = Numbers.from_json(parts["openings"][0]["numbers"])
    gear = (
        table.model(**{slot.field.attname: row[slot.key] for slot in table.slots(Kind.CAMPAIGN)})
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
