"""Text from a file's bytes."""

import re
from typing import NamedTuple

from exchange.formats.parsed import Unreadable
from exchange.formats.words import TERMINAL_COLOURS

# A stat block has too few accents to tell all of chardet's encodings apart, so it chooses among the likely ones.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_ENCODINGS = (*_UNICODE, "ascii", "cp1250", "cp1251", "cp1252", "cp1253", "mac-roman", "cp850", "koi8-r")


class Decoded(NamedTuple):
    text: str  # its lines end in \n
    warning: str = ""  # if the encoding is a guess


class NotText(Unreadable):
    def __init__(self, mime_type: str) -> None:
        super().__init__(f"This file is not text ({mime_type}).")
        self.mime_type = mime_type


def decode(data: bytes) -> Decoded:
    import chardet  # it takes 38 MB, and is seldom needed

    plain = re.sub(TERMINAL_COLOURS.pattern.encode(), b"", data)  # which chardet takes for signs of a binary file
    # All of it is read, since a long file's first accent may be near its end.
    guess = chardet.detect(plain, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)
    if not (encoding := guess["encoding"]):
        raise NotText(guess["mime_type"] or "")
    warning = f"This file doesn't say its encoding, and was read as {encoding}. If a name is wrong, save it as UTF-8."
    is_guess = not data.isascii() and encoding.lower() not in _UNICODE
    return Decoded(plain_lines(data.decode(encoding, "replace")), warning if is_guess else "")


def plain_lines(text: str) -> str:
    """Without byte order marks, which files joined end to end have in the middle too, or DOS's end-of-file mark."""
    text = text.replace("\ufeff", "").rstrip("\x00\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
