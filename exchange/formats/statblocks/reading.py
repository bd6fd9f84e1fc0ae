"""From pasted text to the characters and ships in it."""

from dataclasses import replace

from exchange.formats.limits import LONGEST_TEXT, MOST_LINES, MOST_SHEETS, require_at_most
from exchange.formats.parsed import Unreadable, WrittenCharacter, WrittenShip
from exchange.formats.secrets import all_without_secrets, without_secrets
from exchange.formats.statblocks import blocks, characters, refusals, ships
from exchange.formats.statblocks.codes import leading_code
from exchange.formats.statblocks.fields import Field
from exchange.formats.statblocks.forms import relabelled
from exchange.formats.statblocks.labels import Kind
from exchange.formats.statblocks.markup import HEADING, plain, unstruck
from exchange.formats.statblocks.phrases import prose, tidy
from exchange.formats.statblocks.scanning import scan
from exchange.formats.statblocks.tables import turned
from exchange.formats.statblocks.verbatim import Verbatim
from exchange.formats.statblocks.wiki import unwiki


def read(text: str) -> list[WrittenCharacter | WrittenShip]:
    """Every stat block in the text, in order. Raises `Unreadable` if there is none, or the text is past a limit."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    require_at_most(LONGEST_TEXT, len(text), "characters", "This text")
    require_at_most(MOST_LINES, text.count("\n") + 1, "lines", "This text")
    verbatim = Verbatim()
    text, apparatus = unwiki(verbatim.lift(text))
    text, struck = unstruck(text)
    text = plain(text)
    require_at_most(MOST_LINES, text.count("\n") + 1, "lines", "This page")
    found = list(blocks.split(scan(relabelled(turned(text)))))
    require_at_most(MOST_SHEETS, len(found), "stat blocks", "This text")
    written: list[WrittenCharacter | WrittenShip] = []
    strays: list[str] = [verbatim.restore(words) for words in (" ".join(apparatus), *dict.fromkeys(struck)) if words]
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
            (written[-1].unread if written else strays).append(verbatim.restore(prose(lines)))
    if not written:
        raise Unreadable(refusals.explain(text))
    written[0].unread[:0] = strays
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
        return bool(stats) and not refusals.POWER.search("".join(field.written for field in fields))
    return sum(bool(refusals.SPECIES.match(field.written)) for field in stats) < 3
