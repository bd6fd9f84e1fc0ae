"""Weapons and armor, and how their numbers are written. Every parser reads back what its value prints."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from d6.dice import DIE, code, parse_rating
from d6.stats import ATTRIBUTES
from d6.words import listed

EFFECTS = ("stun", "ion", "entangle")
SCALES = ("character", "speeder", "walker", "starfighter", "capital", "death star")
MOST_BANDS = 4

_CODE = r"[0-9]+d6?(?:\+[0-9]+)?"
_EFFECT = "|".join(EFFECTS)
_DAMAGE = re.compile(
    rf"(?:(?P<strength>str(?:ength)?)(?P<added>\+{_CODE}|\+[0-9]+)?|(?P<bands>{_CODE}(?:/{_CODE})*))"
    rf"(?: max(?:imum)? (?P<cap>{_CODE}))?"
    rf"(?: (?P<effects>(?:{_EFFECT})(?: or (?:{_EFFECT}))*))?"
    rf"(?: (?P<scale>{'|'.join(SCALES)})[- ]scale)?"
)
_RANGES = re.compile(r"(?:([0-9]{1,7})-)?([0-9]{1,7})/([0-9]{1,7})/([0-9]{1,7}) ?m?")
_PENALTY = re.compile(rf"-?(?P<amount>{_CODE}|[0-9]+) (?:to )?(?P<attribute>[a-z]{{3,}})")


class NotationError(ValueError):
    """Text that can't be read as a weapon's or an armor's numbers. The message is fit to show."""


@dataclass(frozen=True, slots=True)
class Damage:
    bands: tuple[int, ...]  # pips: one value, or one for each band of a blast from the centre out
    adds_strength: bool = False
    cap: int | None = None  # the most that Strength and the weapon come to together
    effects: tuple[str, ...] = ()  # in place of wounds; with several, the wielder chooses
    scale: str = "character"

    def __str__(self) -> str:
        if self.adds_strength:
            dice = f"STR{bonus(self.bands[0]) if self.bands[0] else ''}"
        else:
            dice = "/".join(map(code, self.bands))
        cap = f"max {code(self.cap)}" if self.cap else ""
        scale = f"{self.scale}-scale" if self.scale != "character" else ""
        return " ".join(filter(None, (dice, cap, " or ".join(self.effects), scale)))


class Ranges(NamedTuple):
    """In metres: where short range begins, and where each range ends."""

    nearest: int
    short: int
    medium: int
    long: int

    def __str__(self) -> str:
        return f"{f'{self.nearest}-' if self.nearest else ''}{self.short}/{self.medium}/{self.long}"


def parse_damage(text: str) -> Damage:
    """Read `4D`, `STR+1D+1 max 5D`, `3D stun or ion` or `6D/4D/3D/2D speeder-scale`."""
    match = _DAMAGE.fullmatch(_plain(re.sub(r"[(),:]", " ", text)))
    if not match:
        raise NotationError("Write damage like 4D, STR+1D max 6D, 3D stun, or 5D/4D/3D/2D for a blast.")
    if match["strength"]:
        bands: tuple[int, ...] = (parse_bonus(match["added"] or "+0"),)
    else:
        bands = tuple(map(parse_rating, match["bands"].split("/")))
    if len(bands) > MOST_BANDS:
        raise NotationError(f"A blast has at most {MOST_BANDS} bands.")
    cap = parse_rating(match["cap"]) if match["cap"] else None
    if cap is not None and not (cap and match["strength"]):
        raise NotationError("A maximum goes with Strength, and is above 0D: STR+1D max 6D.")
    effects = tuple(dict.fromkeys(match["effects"].split(" or "))) if match["effects"] else ()
    return Damage(bands, bool(match["strength"]), cap, effects, match["scale"] or "character")


def parse_ranges(text: str) -> Ranges:
    """Read `3-10/30/120`, or `10/30/120` for a weapon that has no nearest range."""
    match = _RANGES.fullmatch(re.sub(" ?- ?", "-", _plain(text)))
    if not match:
        raise NotationError("Write short, medium and long range in metres, like 3-10/30/120.")
    ranges = Ranges(*map(int, match.groups("0")))
    if list(ranges) != sorted(ranges):
        raise NotationError("Each range reaches at least as far as the one before it, like 3-10/30/120.")
    return ranges


def parse_bonus(text: str) -> int:
    """Read `+1D+2`, `1D` or `+2` as pips."""
    plain = _plain(text).removeprefix("+")
    return parse_rating(f"+{plain}" if plain.isdecimal() else plain)


def bonus(pips: int) -> str:
    return f"+{code(pips) if pips >= DIE else pips}"


def parse_penalties(text: str) -> dict[str, int]:
    """Read `-1D dexterity; -1D perception` as the pips that each attribute, with its skills, loses."""
    penalties: dict[str, int] = {}
    for clause in filter(None, map(_plain, re.split("[;,]", text))):
        if not (match := _PENALTY.fullmatch(clause)):
            raise NotationError("Write a penalty like -1D dexterity. Put a comma between two.")
        attribute = next((name for name in ATTRIBUTES if name.startswith(match["attribute"])), None)
        if not attribute:
            raise NotationError(f"A penalty is to {listed(ATTRIBUTES, 'or')}. Put anything else in the notes.")
        if attribute in penalties:
            raise NotationError(f"Give {attribute} one penalty, not two.")
        penalties[attribute] = parse_bonus(match["amount"])
    return {attribute: pips for attribute, pips in penalties.items() if pips}


def show_penalties(penalties: Mapping[str, int]) -> str:
    return ", ".join(f"−{bonus(penalties[name])[1:]} {name}" for name in ATTRIBUTES if name in penalties)


def _plain(text: str) -> str:
    """Lower case and singly spaced, with plain hyphens and no space around + or /."""
    spaced = " ".join(re.sub("[−–—]", "-", unicodedata.normalize("NFKC", text)).lower().split())
    return re.sub(" ?([+/]) ?", r"\1", spaced)
