"""Parses JSON within the limits: one document, several in a row, or one a line."""

import json
import re
import sys
from dataclasses import dataclass
from typing import Any

from exchange.formats import limits
from exchange.formats.parsed import Unreadable

# People who edit a description by hand put real line breaks in it.
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")
_LINE = re.compile(r"\S.*")
_TOO_DEEP = f"This JSON is nested deeper than the limit of {limits.DEEPEST_NESTING} levels."


class BrokenJson(Unreadable):
    pass


@dataclass(frozen=True)
class BrokenLine:
    """Stands for one line of a compendium, so that the others can still be read."""

    fault: str


def documents(text: str) -> list[Any]:
    if sum(map(text.count, ",[{<")) > limits.MOST_VALUES:
        raise Unreadable(f"This JSON has more than the limit of {limits.MOST_VALUES:,} values. Export less at a time.")
    limits.require_room_to_parse(text.encode(errors="replace"), as_text=sys.getsizeof(text))
    try:
        parsed = _in_a_row(text)
    except BrokenJson:
        # In a compendium every line starts a document; in any other JSON, few do.
        starts = text.count('\n{"') + text.startswith('{"')
        if starts < 2 or starts * 2 < text.count("\n") - text.count("\n\n"):
            raise
        limits.require_at_most(limits.MOST_DOCUMENTS, starts, "entries")
        parsed = _line_by_line(text)
    _require_shallow(parsed)
    return parsed


def _in_a_row(text: str, first_line: int = 1) -> list[Any]:
    parsed: list[Any] = []
    position = 0
    try:
        while (position := _skip_space(text, position)) < len(text):
            document, position = _DECODER.raw_decode(text, position)
            parsed.append(document)
            _require_few(parsed)
    except json.JSONDecodeError as error:
        raise BrokenJson(_fault(error, first_line)) from None
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except ValueError:
        raise Unreadable(f"This JSON has a number far past the limit of {limits.MOST_DIGITS} digits.") from None
    return parsed


def _line_by_line(text: str) -> list[Any]:
    parsed: list[Any] = []
    number, counted_to = 1, 0
    for line in _LINE.finditer(text):
        number, counted_to = number + text.count("\n", counted_to, line.start()), line.start()
        try:
            parsed += _in_a_row(line[0], number)
        except BrokenJson as error:
            parsed.append(BrokenLine(str(error)))
        _require_few(parsed)
    return parsed


def _skip_space(text: str, position: int) -> int:
    return space.end() if (space := _SPACE.match(text, position)) else position


def _require_few(parsed: list[Any]) -> None:
    if len(parsed) > limits.MOST_DOCUMENTS:
        raise Unreadable(f"This file has more than the limit of {limits.MOST_DOCUMENTS:,} entries.")


def _fault(error: json.JSONDecodeError, first_line: int) -> str:
    cut_off = _skip_space(error.doc, error.pos) >= len(error.doc) or error.msg.startswith("Unterminated")
    cause = "it stops before its end" if cut_off else error.msg[0].lower() + error.msg[1:].removesuffix(" at")
    return f"This JSON is broken at line {error.lineno + first_line - 1}, column {error.colno}: {cause}."


def _require_shallow(level: list[Any]) -> None:
    for _ in range(limits.DEEPEST_NESTING + 1):
        if not (level := [value for value in level if isinstance(value, dict | list)]):
            return
        level = [inner for value in level for inner in (value.values() if isinstance(value, dict) else value)]
    raise Unreadable(_TOO_DEEP)
