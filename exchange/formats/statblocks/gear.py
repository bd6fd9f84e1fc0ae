"""Lists of equipment."""

import re
from dataclasses import replace

from exchange.formats.parsed import WrittenGear
from exchange.formats.statblocks import gear_numbers, phrases
from exchange.formats.statblocks.codes import CODE, DICE
from exchange.formats.statblocks.draft import Draft
from exchange.formats.statblocks.phrases import HIDDEN, Line, tidy
from exchange.formats.words import quoted

LONGEST_NAME = 100
MOST_WORDS = 12

_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_UNITS = r"(?:m|cm|kg|met(?:er|re)s?|kilo\w*|lit(?:er|re)s?|feet|foot|days?|weeks?|months?|years?|handed|credits?)\b"
# A large number before a singular is part of a name: "434 DeathHammer".
_MANY = r"[1-9][0-9]{1,5}(?= ?[x×] | .*s\b)"
_COUNT_FIRST = re.compile(rf"([1-9]|{_MANY}|{'|'.join(_NUMBERS)})(?: ?[x×])? (?!{_UNITS})(.+)", re.I)
_SECOND_COUNT = re.compile(rf" and (?:one|[0-9]+|{'|'.join(_NUMBERS)}) ", re.I)  # "two visual and two audial sensors"
_COUNT_LAST = re.compile(r"(.+) [x×] ?([0-9]{1,10})", re.I)
_CREDITS = re.compile(
    r"([0-9]{1,3}(?:[, .][0-9]{3}){1,4}|[0-9]{1,15}) ?(?:standard )?(?:credits?|cr)(?: standard)?", re.I
)
_DETAILS = re.compile(rf"[(\[]|: | [—–-] |(?<= )(?:damage:? )?(?:{DICE}|str ?\+)", re.I)
_BRACKETED = re.compile(rf"[(\[]({HIDDEN}*)[)\]]?")
_WEAPON = re.compile(rf"\w \((?:damage:? )?(?:{DICE}|str\b)", re.I)
_COUNT_ALONE = re.compile(r"[x×] ?([1-9][0-9]{0,5})|([1-9][0-9]?)")
_WITHIN_A_NAME = re.compile(r"\([^()]*\) [a-z][^()]*")  # "small (20 cm) cargo area"
_SHOULD_COUNT = re.compile(rf"\b(?:damage|physical|energy)\b|(?:^|: )(?:{DICE}|str\b)", re.I)
_SENTENCE = re.compile(r"(?:He|She|They|It|This|These|You) |[^(]*[a-z]{4}\. [A-Z]")
_NEXT_SENTENCE = re.compile(r"(?:\)|[a-z]{4})\. ")
_FULL_STOP = re.compile(r"(?<=[)\]])\. (?=[^()]{1,60}\()")


def has_weapon(text: str) -> bool:
    return _WEAPON.search(text) is not None


def read(text: str, draft: Draft, heading: str = "equipment") -> None:
    lines = list(phrases.lines(text, _runs_on))
    ended = False  # by a full stop, after which a page goes on with other things
    for line in lines:
        listing, afterthought = (line.text, "") if line.bulleted else _before_next_sentence(line.text)
        pieces = _pieces(listing, is_one_of_several=line.bulleted and len(lines) > 1)
        if not pieces or (not has_weapon(listing) and (ended or _is_prose(line.text, pieces))):
            draft.skip(line.text)
            continue
        ended = line.text.endswith(".") and len(pieces) > 1 and not line.bulleted
        for piece in pieces:
            _read_piece(piece, draft, heading)
        draft.skip(afterthought)


def _before_next_sentence(line: str) -> tuple[str, str]:
    stop = _NEXT_SENTENCE.search(phrases.masked(line))
    return (line[: stop.end()], line[stop.end() :]) if stop and "(" not in line[stop.end() :] else (line, "")


def _pieces(line: str, *, is_one_of_several: bool) -> list[str]:
    """Empty for a line under some other label, such as "House rule: …"."""
    label, colon, details = phrases.masked(line).partition(": ")
    if colon and "," not in label:
        is_gear = gear_numbers.damage_in(details.partition(",")[0]) or gear_numbers.ARMOR.search(label)
        return [line] if is_gear or is_one_of_several else []
    pieces = [piece for phrase in phrases.split(line) for piece in phrases.split(phrase, _FULL_STOP)]
    # A bullet among others is one thing, though it has commas, unless more than one part has numbers.
    return [line] if is_one_of_several and sum("(" in piece for piece in pieces) < 2 else pieces


def _is_prose(line: str, pieces: list[str]) -> bool:
    return bool(_SENTENCE.match(line)) or any(len(_DETAILS.split(piece, 1)[0].split()) > MOST_WORDS for piece in pieces)


def _runs_on(above: Line, below: Line) -> bool:
    end, start = phrases.edges(above, below)
    if start.startswith("("):
        return True
    if not end or end.endswith((".", ")")):
        return False
    listing = end != above.text or start != below.text
    if above.text.isupper():
        return end != above.text and start != below.text
    return start[:1].islower() and (above.bulleted or listing)


def _read_piece(written: str, draft: Draft, heading: str) -> None:
    text = tidy(written).removeprefix("and ")
    name, details = _name_and_details(text)
    if credits := _CREDITS.fullmatch(text):
        draft.state("credits", int(re.sub("[, .]", "", credits[1])))
    elif not name or name.isdecimal() or len(name) > LONGEST_NAME or len(name.split()) > MOST_WORDS:
        draft.skip(written)
    elif text.lower() not in ("none", "n/a"):
        piece = _counted(name)
        _read_details(piece, details, heading)
        draft.character.gear.append(piece)
        if phrases.brackets(text)[1]:
            draft.assume(f"The bracket after {quoted(piece.name)} is never closed, so it was ended with that item.")
        if not _has_numbers(piece) and _SHOULD_COUNT.search(piece.notes) and CODE.search(piece.notes):
            draft.assume(f"The dice of {quoted(piece.name)} were not understood, and are kept in its notes.")


def _name_and_details(text: str) -> tuple[str, str]:
    details = _DETAILS.search(text)
    if not details or (_WITHIN_A_NAME.fullmatch(text, details.start()) and not CODE.search(text)):
        return text.removesuffix(")") if "(" not in text else text, ""
    return tidy(text[: details.start()]), text[details.start() :]


def _read_details(piece: WrittenGear, details: str, heading: str) -> None:
    is_armor = heading == "armor" or bool(gear_numbers.ARMOR.search(piece.name))
    notes = []
    for part in _parts(details):
        before = replace(piece)
        if piece.quantity == 1 and (count := _COUNT_ALONE.fullmatch(part)):
            piece.quantity = int(count[1] or count[2])
        elif more := gear_numbers.read(piece, part, is_armor=is_armor):
            notes.append(part if piece == before else ", ".join(more))
    piece.notes = "; ".join(notes)
    # Its numbers outweigh the heading: "Armor:" is often followed by the rest of the equipment.
    fits = {"weapon": not (piece.physical or piece.energy), "armor": not piece.damage, "item": not _has_numbers(piece)}
    piece.kind = heading if fits.get(heading) else ""


def _has_numbers(piece: WrittenGear) -> bool:
    return bool(piece.damage or piece.physical or piece.energy)


def _counted(name: str) -> WrittenGear:
    if count := _COUNT_LAST.fullmatch(name):
        return WrittenGear(count[1], int(count[2]))
    if (count := _COUNT_FIRST.fullmatch(name)) and not _SECOND_COUNT.search(name):
        return WrittenGear(count[2], _NUMBERS.get(count[1].casefold()) or int(count[1]))
    return WrittenGear(name)


def _parts(details: str) -> list[str]:
    """What is in each pair of brackets, and what is between them."""
    parts, end = [], 0
    for bracketed in _BRACKETED.finditer(phrases.masked(details)):
        parts += [tidy(details[end : bracketed.start()]), details[bracketed.start(1) : bracketed.end(1)].strip()]
        end = bracketed.end()
    return [part for part in (*parts, tidy(details[end:])) if part]
