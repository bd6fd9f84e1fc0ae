"""Text from bytes, however the editor or spreadsheet that last had them saved them."""

import codecs
from typing import NamedTuple

from powers.textfiles.code_pages import WESTERN, likeliest

# UTF-32's marks come first, since one of them starts with one of UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode(WESTERN, "replace") for byte in range(128, 256)}
_SAMPLE = 8192


class Decoded(NamedTuple):
    text: str  # its lines end in \n
    warning: str = ""  # where the encoding was a guess, or some of the text is damaged


def decode(data: bytes) -> Decoded:
    """Never raises, so bytes that are no text give nonsense."""
    text, warning = _wide(data) or _narrow(data.removeprefix(codecs.BOM_UTF8))
    return Decoded(plain_lines(text), warning)


def plain_lines(text: str) -> str:
    """Without byte order marks, which files joined end to end have in the middle too, or DOS's end-of-file mark."""
    text = text.replace("\ufeff", "").rstrip("\x00\x1a")
    # Not re.sub, which holds each line as a string of its own.
    return text.replace("\r\r\n", "\r\n").replace("\r\n", "\n").replace("\r", "\n")


def _wide(data: bytes) -> tuple[str, str] | None:
    marked = (encoding for mark, encoding in _MARKS.items() if data.startswith(mark))
    if not (encoding := next(marked, None) or _unmarked(data[:_SAMPLE])):
        return None
    try:
        return data.decode(encoding), ""
    except UnicodeDecodeError:
        return data.decode(encoding, "replace"), "Part of this file is damaged or cut off, and reads as “�”."


def _unmarked(sample: bytes) -> str | None:
    """In any language, a file of this kind is full of digits and spaces, whose upper bytes are zero."""
    zeros = [sample[place::4].count(0) for place in range(4)]
    units = len(sample) // 4
    if not units:
        return None
    if zeros[3] >= units and zeros[2] > units * 0.9 and zeros[0] < units / 2:
        return "utf-32-le"
    if zeros[0] >= units and zeros[1] > units * 0.9 and zeros[3] < units / 2:
        return "utf-32-be"
    even, odd = zeros[0] + zeros[2], zeros[1] + zeros[3]
    if max(even, odd) > max(units / 10, min(even, odd) * 10, 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _narrow(data: bytes) -> tuple[str, str]:
    try:
        return data.decode(), ""
    except UnicodeDecodeError:
        valid = data.decode(errors="ignore")
    sequences, strays = len(valid) - len(valid.encode("ascii", "ignore")), len(data) - len(valid.encode())
    if sequences >= strays:
        warning = "This file is UTF-8 with some bytes that aren't, which were read as Windows-1252. Check its names."
        return data.decode(errors="surrogateescape").translate(_STRAY_BYTES), warning
    page, warning = likeliest(data)
    return data.decode(page, "replace"), warning
