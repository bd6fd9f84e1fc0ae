"""Dice codes as they stand in running text."""

import re
from collections.abc import Mapping

from d6.dice import DIE, HIGHEST_RATING, code

UNUSUALLY_HIGH = 20 * DIE

DICE = r"[0-9]{1,9}(?:[dD]6?| D(?![\w'’-]))(?: ?\+ ?[0-9]{1,3}(?![0-9]|[dD]\b)|[-−–][12](?![0-9dD]))?(?![^\W_])"
BONUS = rf"\+ ?(?:{DICE}|[0-9]{{1,2}}(?!\w))"
CODE = re.compile(rf"{BONUS}|(?<![\w+]){DICE}")
# What may stand between a label and its code.
GAP = r"[ :|=(–—-]{0,5}\n{0,2} {0,8}"

_LEADING = re.compile(rf"({GAP})({BONUS}|{DICE})")
_PARTS = re.compile(r"\+?(?:([0-9]+)d6?)?(?:([-−–]?)\+?([0-9]+))?")


def leading_code(text: str) -> tuple[str, str]:
    """The code that a field begins with, if any, and what follows it."""
    if not (match := _LEADING.match(text)):
        return "", text
    rest = text[match.end() :]
    return match[2], rest.removeprefix(")") if "(" in match[1] else rest


def dice_by_name(texts: Mapping[str, str]) -> str:
    """For a remark on texts that are not kept: "Dodge (1D, 2D), Con (4D)". Those with no dice are passed over."""
    found = {name: dict.fromkeys(re.findall(rf"(?<!\w){DICE}", text)) for name, text in texts.items()}
    return ", ".join(f"{name} ({', '.join(codes)})" for name, codes in found.items() if codes)


def pips(written: str) -> int:
    return _parts(written)[0]


def _parts(written: str) -> tuple[int, bool]:
    """A code's pips, and whether it is written as the game writes it."""
    match = _PARTS.fullmatch(written.lower().replace(" ", ""))
    assert match, written
    dice, minus, extra = int(match[1] or 0), match[2], int(match[3] or 0)
    return max(dice * DIE + (-extra if minus else extra), 0), not minus and extra < DIE


def rating(written: str, of: str, assumed: list[str], base: int = 0) -> int | None:
    """Read the rating of something, and say whatever is odd about it. None if it is past the limit."""
    value, regular = _parts(written)
    if base + value > HIGHEST_RATING:
        assumed.append(f"{written} is past the limit of {code(HIGHEST_RATING)}, so {of} was left out.")
        return None
    if not regular:
        assumed.append(f"{written} for {of} was read as {code(value)}.")
    if base + value > UNUSUALLY_HIGH:
        assumed.append(f"{code(base + value)} for {of} is unusually high, and was kept.")
    return base + value
