"""What a text is, when it is not a stat block."""

import re

from exchange.formats.statblocks.codes import CODE, DICE, GAP

SPECIES = re.compile(rf"(?:dex|per|str)[a-z]{{0,7}}{GAP}{DICE} ?/ ?{DICE}", re.I)

POWER = re.compile(r"\b(?:control|sense|alter) difficulty\b|\brequired powers? ?:", re.I)

_EXAMPLE = "A stat block has lines such as “DEXTERITY 3D” and “blaster 4D+1”."
_OTHER_THINGS = {
    POWER.pattern: "a Force power's entry",
    rf"\battribute dice ?:|{SPECIES.pattern}": "a species' entry, with a range for each attribute",
    r"\b(?:hydrosphere|length of day|starport) ?:": "a planet's entry",
    r"\b(?:craft|hyperdrive multiplier|maneuverability) ?:": "part of a ship's block, with no hull code",
    r"\b(?:damage|ammo|model|availability) ?:": "the entry of a weapon or some other equipment",
    r"\b(?:armor class|hit points|wound threshold|brawn|base attack)\b|\b(?:str|dex):? [0-9]{1,2}\b": (
        "a character from another game, with no dice codes for attributes"
    ),
}


def explain(text: str) -> str:
    if not text.strip():
        return "There is no text to read."
    for pattern, thing in _OTHER_THINGS.items():
        if re.search(pattern, text, re.I):
            return f"This looks like {thing}, and not a Star Wars D6 stat block. {_EXAMPLE}"
    if CODE.search(text):
        return f"This text has dice codes, but no attribute or Force skill begins a line or a list. {_EXAMPLE}"
    return f"This looks like prose: it has no dice codes. {_EXAMPLE}"
