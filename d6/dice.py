"""Dice codes. A rating is an integer of pips, three to a die: 3D+1 is 10."""

import re
import unicodedata

DIE = 3
HIGHEST_RATING = 100 * DIE

_CODE = re.compile(r"(?:(?P<dice>[0-9]{1,9})d6?)?(?:\+(?P<pips>[0-9]{1,9}))?")


class DiceCodeError(ValueError):
    """Text that is not a usable dice code. The message is fit to show."""


def read_code(text: str, pattern: re.Pattern[str], *, like: str) -> tuple[int, int]:
    plain = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text).lower())
    match = pattern.fullmatch("".join(plain.split()))
    if not match or not match[0] or re.search(r"[0-9]\s+[0-9]", plain):
        raise DiceCodeError(f"“{text.strip()[:20]}” is not a dice code. Write it like {like}.")
    return int(match["dice"] or 0), int(match["pips"] or 0)


def parse_rating(text: str) -> int:
    """Read a code as people type it: `3D+1`, `3d + 1`, `3d6+1`, `3D+0`, `+2`."""
    dice, pips = read_code(text, _CODE, like="3D, 3D+1 or 3D+2")
    if (rating := dice * DIE + pips) > HIGHEST_RATING:
        raise DiceCodeError(f"{code(rating)} is past the limit of {code(HIGHEST_RATING)}.")
    return rating


def code(rating: int) -> str:
    dice, pips = divmod(rating, DIE)
    return f"{dice}D+{pips}" if pips else f"{dice}D"


def dice_in(rating: int) -> int:
    """The number before the D."""
    return rating // DIE
