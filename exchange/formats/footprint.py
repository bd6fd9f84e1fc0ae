"""Refuses JSON that would take many times its own size in memory, before it is parsed."""

import re

from exchange.formats.limits import MEGABYTE
from exchange.formats.parsed import Unreadable

# With the file itself and its text, that keeps an upload within ten times its size. An export takes about five.
MOST_TIMES_ITS_SIZE = 7
ALWAYS_ALLOWED = 64 * MEGABYTE
MOST_KEYS = 50_000  # different ones: the parsers keep each only once

_BYTES_FOR = {b"{": 200, b"[": 64, b",": 32}
_BYTES_FOR_A_STRING = 40
_KEY = re.compile(rb'"([^"]*+)"\s{0,9}+:')


def require_room_to_parse(json: bytes, *, as_text: int = 0) -> None:
    """`as_text` is its size as a string, if it is parsed from one. A single emoji makes that four times as large."""
    strings = max(json.count(b'"') // 2 - json.count(b":"), 0)
    needed = sum(json.count(mark) * size for mark, size in _BYTES_FOR.items()) + strings * _BYTES_FOR_A_STRING
    require_room(needed + max(as_text - len(json), 0), len(json))
    keys: set[bytes] = set()
    for start in range(0, len(json), MEGABYTE):
        keys.update(_KEY.findall(json, start, start + MEGABYTE))
        if len(keys) > MOST_KEYS:
            raise Unreadable(f"This JSON has more than the limit of {MOST_KEYS:,} different keys.")


def require_room(needed: int, file_size: int) -> None:
    if needed > max(ALWAYS_ALLOWED, MOST_TIMES_ITS_SIZE * file_size):
        raise Unreadable(
            f"This JSON has so many small values that they would take over {MOST_TIMES_ITS_SIZE} times its size in "
            "memory, which is the limit. Export less at a time."
        )
