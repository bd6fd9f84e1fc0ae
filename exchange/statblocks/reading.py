"""From pasted text to the characters and ships in it."""

from exchange.limits import LONGEST_TEXT, MOST_LINES, MOST_SHEETS, require_at_most
from exchange.statblocks import blocks, characters, refusals, ships
from exchange.statblocks.codes import leading_code
from exchange.statblocks.fields import Field, scan
from exchange.statblocks.labels import Kind
from exchange.statblocks.markup import plain
from exchange.statblocks.phrases import prose
from exchange.statblocks.verbatim import Verbatim
from exchange.written import Unreadable, WrittenCharacter, WrittenShip


def read(text: str) -> list[WrittenCharacter | WrittenShip]:
    """Every stat block in the text, in order. Raises `Unreadable` if there is none, or the text is past a limit."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    require_at_most(LONGEST_TEXT, len(text), "characters", "This text")
    require_at_most(MOST_LINES, text.count("\n") + 1, "lines", "This text")
    verbatim = Verbatim()
    text = plain(verbatim.lift(text))
    require_at_most(MOST_LINES, text.count("\n") + 1, "lines", "This page")
    found = list(blocks.split(scan(text)))
    require_at_most(MOST_SHEETS, len(found), "stat blocks", "This text")
    written: list[WrittenCharacter | WrittenShip] = []
    strays: list[str] = []
    for fields in found:
        if any(field.key == "hull" for field in fields):
            written.append(ships.read(fields))
        elif _is_character(fields):
            written.append(characters.read(fields))
        else:
            (written[-1].unread if written else strays).append(prose("".join(field.written for field in fields)))
    if not written:
        raise Unreadable(refusals.explain(text))
    written[0].unread[:0] = strays
    return [verbatim.restore(each) for each in written]


def _is_character(fields: list[Field]) -> bool:
    ranges = sum(field.kind is Kind.ATTRIBUTE and bool(refusals.SPECIES.match(field.written)) for field in fields)
    rated = (field for field in fields if field.kind in blocks.STATS)
    return ranges < 3 and any(field.key == "none" or leading_code(field.text)[0] for field in rated)
