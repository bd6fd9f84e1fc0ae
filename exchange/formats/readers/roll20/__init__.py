"""Roll20's Star Wars D6 sheet, as the VTT Enhancement Suite exports it."""

import re
from typing import Any
from urllib.parse import unquote

from d6.powers import FORCE_SKILLS
from d6.stats import ATTRIBUTES
from exchange.formats.parsed import NoSheet, WrittenCharacter, WrittenShip
from exchange.formats.readers.node import Node
from exchange.formats.readers.roll20.characters import SKILL_SECTIONS, read_character
from exchange.formats.readers.roll20.fields import Fields
from exchange.formats.readers.roll20.ships import read_ship

NAME = "Roll20"

_OTHER_GAMES = {"intelligence", "wisdom", "charisma", "constitution", "brawn", "agility"}
# A field that was never touched is absent, so any one of these may be all that there is to go by.
_THIS_GAME = {
    *(f"{name}{suffix}" for name in (*ATTRIBUTES, *FORCE_SKILLS) for suffix in ("", "pip")),
    *(
        "charactername",
        "forcesensitive",
        "forcepoints",
        "darksidepoints",
        "characterpoints",
        "forcepowers",
        "sheettype",
    ),
}
_ITS_SECTIONS = {*SKILL_SECTIONS, *(f"{skill}powers" for skill in FORCE_SKILLS), "cptable"}


def recognises(document: dict[str, Any]) -> bool:
    return "attribs" in document or "schema_version" in document


def read(document: Node) -> WrittenCharacter | WrittenShip:
    sheet = document["character"] or document
    name = sheet["name"].line()
    if sheet["attribs"].value is None:
        raise NoSheet(f"a Roll20 {document['type'].line()[:30] or 'export'} with no sheet", name[:100])
    fields = Fields.of(sheet["attribs"])
    is_d6 = fields.names & _THIS_GAME or fields.sections.keys() & _ITS_SECTIONS
    if fields.names & _OTHER_GAMES or not is_d6:
        what = "a Roll20 sheet of another game, or a blank one"
        raise NoSheet(what, name[:100], "Only the Star Wars D6 sheet can be read.")
    written: WrittenCharacter | WrittenShip
    match fields["sheettype"].line():
        case "2":
            written = read_ship(name, _bio(sheet["bio"]), fields, "ship")
        case "3":
            raise NoSheet("Roll20's sheet for a container or a shop", name[:100])
        case "4":
            written = read_ship(name, _bio(sheet["bio"]), fields, "vehicle")
        case _:
            written = read_character(name, _bio(sheet["bio"]), fields)
    if sheet["gmnotes"]:
        written.left_out.append("the GM's notes, since the whole table would see them here")
    if macros := sheet["abilities"].each():
        written.left_out.append(f"macros: {', '.join(macro['name'].line() for macro in macros)}")
    if rest := fields.rest():
        written.unread.append(rest)
    return written


def _bio(bio: Node) -> str:
    """Roll20 may keep it as JavaScript's escape() leaves it: `%3Cp%3ECaf%E9%u2026`."""
    if isinstance(bio.value, str) and " " not in bio.value and re.search("%(?:3C|20)", bio.value):
        text = re.sub("%u([0-9A-Fa-f]{4})", lambda unit: chr(int(unit[1], 16)), bio.value)
        text = unquote(text, "latin-1").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return bio.holding(text).prose()
    return bio.prose()
