"""From pasted text to the characters and ships in it."""

import re
from dataclasses import replace

from exchange.formats.limits import LONGEST_TEXT, MOST_LINES, MOST_SHEETS, require_at_most
from exchange.formats.parsed import Unreadable, WrittenCharacter, WrittenShip
from exchange.formats.secrets import all_without_secrets, without_secrets
from exchange.formats.statblocks import blocks, characters, ships
from exchange.formats.statblocks.codes import CODE, DICE, GAP, leading_code
from exchange.formats.statblocks.labels import HEADING, Field, Kind
from exchange.formats.statblocks.layouts import in_lines, readings
from exchange.formats.statblocks.markup import Markup
from exchange.formats.statblocks.phrases import prose, tidy
from exchange.formats.statblocks.scanning import scan
from exchange.formats.statblocks.verbatim import Verbatim

_SPECIES = re.compile(rf"(?:dex|per|str)[a-z]{{0,7}}{GAP}{DICE} ?/ ?{DICE}", re.I)
_POWER = re.compile(r"\b(?:control|sense|alter) difficulty\b|\brequired powers? ?:", re.I)
_EXAMPLE = "A stat block has lines such as “DEXTERITY 3D” and “blaster 4D+1”."
_OTHER_THINGS = {
    _POWER.pattern: "a Force power's entry",
    rf"\battribute dice ?:|{_SPECIES.pattern}": "a species' entry, with a range for each attribute",
    r"\b(?:hydrosphere|length of day|starport) ?:": "a planet's entry",
    r"\b(?:craft|hyperdrive multiplier|maneuverability) ?:": "part of a ship's block, with no hull code",
    r"\b(?:damage|ammo|model|availability) ?:": "the entry of a weapon or some other equipment",
    r"\b(?:armor class|hit points|wound threshold|brawn|base attack)\b|\b(?:str|dex):? [0-9]{1,2}\b": (
        "a character from another game, with no dice codes for attributes"
    ),
}


def read(text: str) -> list[WrittenCharacter | WrittenShip]:
    """Every stat block in the text, in order. Raises `Unreadable` if there is none, or the text is past a limit."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    require_at_most(LONGEST_TEXT, len(text), "characters", "This text")
    require_at_most(MOST_LINES, text.count("\n") + 1, "lines", "This text")
    verbatim, markup = Verbatim(), Markup()
    text = in_lines(markup.plain(verbatim.lift(text)))
    require_at_most(MOST_LINES, text.count("\n") + 1, "lines", "This page")
    struck = (f"Struck through: {' '.join(words.split())}" for words in markup.struck if words.strip())
    unread = verbatim.restore(list(filter(None, dict.fromkeys((" ".join(dict.fromkeys(markup.left_out)), *struck)))))
    likely, other = readings(text)
    if not (written := _read_blocks(likely, verbatim, unread, markup.secrets)):
        raise Unreadable(_explain(text))
    others = _read_blocks(other, verbatim, unread, markup.secrets) if other != likely else written
    for each, other_reading in zip(written, others if len(others) == len(written) else written, strict=True):
        if isinstance(each, WrittenCharacter) and isinstance(other_reading, WrittenCharacter) and each != other_reading:
            each.other_reading = replace(other_reading, source="")
        elif likely != text or len(others) != len(written):
            each.assumed.append("Some figures in this text stand before a label. Check that each went to its own.")
    if likely != text and len(written) == 1:
        written[0].source = ""  # the preview then shows the text itself
    return written


def _read_blocks(
    text: str, verbatim: Verbatim, set_aside: list[str], hidden: list[str]
) -> list[WrittenCharacter | WrittenShip]:
    found = list(blocks.split(scan(text)))
    require_at_most(MOST_SHEETS, len(found), "stat blocks", "This text")
    written: list[WrittenCharacter | WrittenShip] = []
    unread = list(set_aside)
    for fields in found:
        lines = "".join(field.written for field in fields)
        is_ship = any(field.key == "hull" for field in fields)
        if is_ship or _is_character(fields):
            secrets = _take_secrets(fields, is_ship=is_ship)
            each = verbatim.restore(
                replace(ships.read(fields) if is_ship else characters.read(fields), secrets=secrets)
            )
            written.append(replace(each, source=verbatim.with_marks(lines.replace(HEADING, "# ").strip())))
        else:
            (written[-1].unread if written else unread).append(verbatim.restore(prose(lines)))
    for first in written[:1]:
        first.unread[:0] = unread
        first.secrets += verbatim.restore(hidden)
    for each in written:
        each.unread = all_without_secrets(each.unread, each.secrets)
    return written


def _take_secrets(fields: list[Field], *, is_ship: bool) -> list[str]:
    """Out of the fields, before anything reads them or quotes them in a remark."""
    secrets: list[str] = []
    for field in fields:
        if field.key == "secret":
            end = ships.end_of_secret(field.text) if is_ship else len(field.text)
            secrets += [field.label + field.text[:end]] if tidy(field.text[:end]) else []
            field.label, field.remark, field.text = "", "", field.text[end:]
        if field.kind is Kind.STORY and not is_ship:
            field.text = without_secrets(field.text, secrets)
        elif field.text:
            field.text = "\n".join(without_secrets(line, secrets) for line in field.text.split("\n"))
    return list(map(prose, secrets))


def _is_character(fields: list[Field]) -> bool:
    """A species' entry and a power's have dice codes too."""
    stats = [
        field for field in fields if field.kind in blocks.STATS and (field.key == "none" or leading_code(field.text)[0])
    ]
    if all(field.kind is Kind.FORCE_SKILL for field in stats):
        return bool(stats) and not _POWER.search("".join(field.written for field in fields))
    return sum(bool(_SPECIES.match(field.written)) for field in stats) < 3


def _explain(text: str) -> str:
    """What a text is, when it is not a stat block."""
    if not text.strip():
        return "There is no text to read."
    for pattern, thing in _OTHER_THINGS.items():
        if re.search(pattern, text, re.I):
            return f"This looks like {thing}, and not a Star Wars D6 stat block. {_EXAMPLE}"
    if CODE.search(text):
        return f"This text has dice codes, but no attribute or Force skill begins a line or a list. {_EXAMPLE}"
    return f"This looks like prose: it has no dice codes. {_EXAMPLE}"
