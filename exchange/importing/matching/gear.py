"""Turns written gear into the values of weapons, armor and items. Numbers that can't be read go to its notes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from characters.gear.forms import MOST_OF_A_THING
from characters.gear.models import MOST_OF_A_KIND
from characters.sheet.fields import MOST_CREDITS
from d6.difficulty import Level
from d6.gear import Damage, bonus, parse_damage, parse_penalties, parse_ranges
from d6.rulebook import Rulebook
from d6.skills import skill_name
from d6.training.lightsaber import COLOURS
from d6.words import listed
from exchange.formats.parsed import WrittenGear
from exchange.formats.words import one_line, quoted
from exchange.importing.matching.names import names_of, skill_names
from exchange.importing.matching.remarks import RecognisedGear, Remarks
from powers import gear_tables

LONGEST_NAME = 100
LONGEST_NOTES = 5_000
LONGEST_NOTATION = 200

Value = TypeVar("Value")


def recognise_gear(
    gear: Iterable[WrittenGear], book: Rulebook, remarks: Remarks, specializations: Mapping[str, str]
) -> Iterator[RecognisedGear]:
    counts, no_room = Counter[str](), []
    for written in gear:
        piece = _Piece(written, book, remarks, specializations)
        counts[piece.kind] += 1
        if counts[piece.kind] > MOST_OF_A_KIND:
            no_room.append(piece.name)
        else:
            yield RecognisedGear(piece.kind, piece.values())
    if no_room:
        remarks.unread(f"Left out, since a sheet has {MOST_OF_A_KIND} lines for each kind of gear: {listed(no_room)}.")


class _Piece:
    def __init__(
        self, written: WrittenGear, book: Rulebook, remarks: Remarks, specializations: Mapping[str, str]
    ) -> None:
        self.written, self.book, self.remarks, self.specializations = written, book, remarks, specializations
        self.protects = written.physical or written.energy or written.penalties
        is_weapon = written.damage or (written.ranges and written.skill and not self.protects)
        self.kind = written.kind or ("weapon" if is_weapon else "armor" if self.protects else "item")
        self.name = remarks.line("a piece of gear's name", written.name, LONGEST_NAME) or f"Unnamed {self.kind}"
        self.notes: list[str] = []

    def values(self) -> dict[str, Any]:
        written = self.written
        quantity = self.remarks.count(f"{self.name}'s quantity", written.quantity, MOST_OF_A_THING)
        if self.kind == "item":
            numbers: dict[str, Any] = {"quantity": 1 if quantity is None else quantity}
        else:
            numbers = self._weapon() if self.kind == "weapon" else self._armor()
            self.notes += [f"Carries {quantity:,}."] if quantity not in (None, 1) else []
        notes = "\n".join((*self.notes, *self._with_no_field(), written.notes))
        return {
            "name": self.name,
            "notes": self.remarks.passage(f"the notes on {self.name}", notes, LONGEST_NOTES),
            "price": self.remarks.count(f"{self.name}'s price", written.price, MOST_CREDITS),
            **numbers,
        }

    def _with_no_field(self) -> Iterator[str]:
        """What only another kind of gear has a field for, such as the damage of spiked armor."""
        written = self.written
        by_kind: dict[str, dict[str, object]] = {
            "weapon": {
                "Skill": written.skill,
                "Damage": written.damage,
                "Ranges": written.ranges,
                "Difficulty": written.difficulty,
                "Ammo": written.ammo,
            },
            "armor": {
                "Physical": written.physical and bonus(written.physical),
                "Energy": written.energy and bonus(written.energy),
                "Penalty": written.penalties,
            },
        }
        for kind, values in by_kind.items():
            if kind != self.kind:
                yield from (f"{label}: {value}" for label, value in values.items() if value)

    def _weapon(self) -> dict[str, Any]:
        match = names_of(gear_tables.weapons()).find(self.name)
        listing = gear_tables.weapons()[match.name] if match else {}
        damage = self._read("Damage", self.written.damage, parse_damage)
        ranges = self._read("Ranges", self.written.ranges, parse_ranges)
        difficulty = self._read("Difficulty", self.written.difficulty, _level)
        if match and listing["damage"] and not self.written.damage:
            damage, ranges = listing["damage"], ranges or listing["ranges"]
            self._took_numbers_of(match.name)
        elif not self.written.damage and not match:
            self._lacks("damage")
        return {
            "skill": self._skill(listing.get("skill", ""), damage),
            "damage": damage,
            "ranges": ranges,
            "difficulty": listing.get("difficulty") if difficulty is None else difficulty,
            "ammo": self.remarks.count(f"{self.name}'s ammo", self.written.ammo, MOST_OF_A_THING),
            **({"colour": self.written.colour} if self.written.colour in COLOURS else {}),
        }

    def _skill(self, listed_skill: str, damage: Damage | None) -> str:
        name, colon, speciality = skill_name(one_line(self.written.skill)).partition(":")
        if name:
            name = self.remarks.match(skill_names(self.book), name) or name
            return self.remarks.line(f"{self.name}'s skill", f"{name}{colon}{speciality}", 120)
        words = self.name.lower()
        if not listed_skill and (skill := self.specializations.get(words)):
            return skill
        if skill := listed_skill or next(
            (skill for skill in ("grenade", "lightsaber", "blaster") if skill in words), ""
        ):
            return skill
        skill = "melee combat" if damage and damage.adds_strength else "blaster"
        self.remarks.assumed(f"The file gives no skill for {quoted(self.name)}, so it is used with {skill}.")
        return skill

    def _armor(self) -> dict[str, Any]:
        if not self.protects and (match := names_of(gear_tables.armor()).find(self.name)):
            self._took_numbers_of(match.name)
            listing = gear_tables.armor()[match.name]
            return {key: listing[key] for key in ("physical", "energy", "penalties")} | {"worn": self.written.worn}
        if not self.protects:
            self._lacks("protection")
        return {
            "physical": self.remarks.rating(f"{self.name}'s protection", self.written.physical),
            "energy": self.remarks.rating(f"{self.name}'s protection", self.written.energy),
            "penalties": self._read("Penalty", self.written.penalties, parse_penalties) or {},
            "worn": self.written.worn,
        }

    def _took_numbers_of(self, name: str) -> None:
        self.remarks.assumed(f"The file has no numbers for {quoted(self.name)}, so it has the rules' for {name}.")

    def _lacks(self, numbers: str) -> None:
        self.remarks.assumed(f"Neither the file nor the rules give the {numbers} of {quoted(self.name)}. Fill it in.")

    def _read(self, label: str, text: str, parse: Callable[[str], Value]) -> Value | None:
        if not (text := one_line(text)):
            return None
        try:
            if len(text) <= LONGEST_NOTATION:
                return parse(text)
        except ValueError:
            pass
        self.notes.append(f"{label}: {text}")
        self.remarks.unread(f"Not read as {self.name}'s {label.lower()}, and so put in its notes: {quoted(text)}.")
        return None


def _level(text: str) -> int:
    if (value := {level.label.lower(): level.value for level in Level}.get(text.lower())) is None:
        raise ValueError(text)
    return value
