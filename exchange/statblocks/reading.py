"""From pasted text to the characters and ships in it."""

from exchange.statblocks import blocks, characters, refusals, ships
from exchange.statblocks.codes import leading_code
from exchange.statblocks.fields import Field, scan
from exchange.statblocks.labels import Kind
from exchange.statblocks.markup import plain
from exchange.statblocks.phrases import prose
from exchange.statblocks.verbatim import Verbatim
from exchange.written import Unreadable, WrittenCharacter, WrittenShip

LONGEST_TEXT = 1_000_000
MOST_LINES = 30_000
MOST_BLOCKS = 500


def read(text: str) -> list[WrittenCharacter | WrittenShip]:
    """Every stat block in the text, in order. Raises `Unreadable` if there is none, or the text is past a limit."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    _require_at_most(len(text), LONGEST_TEXT, "characters")
    _require_at_most(text.count("\n") + 1, MOST_LINES, "lines")
    verbatim = Verbatim()
    text = plain(verbatim.lift(text))
    found = list(blocks.split(scan(text)))
    _require_at_most(len(found), MOST_BLOCKS, "stat blocks")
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


def _require_at_most(count: int, most: int, things: str) -> None:
    if count > most:
        raise Unreadable(f"This text has {count:,} {things}, and the limit is {most:,}. Bring it in a part at a time.")
