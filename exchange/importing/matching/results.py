from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from characters.creation.numbers import NewPower, Numbers


class Verdict(StrEnum):
    """What became of something in a file. The gravest comes first."""

    QUESTION = "question"
    UNREAD = "not read"
    ASSUMED = "assumed"
    MATCHED = "matched"
    OWN = "own"


@dataclass(frozen=True)
class Remark:
    verdict: Verdict
    text: str  # whole sentences, which make sense without the verdict
    written: str = ""  # of a match: the file's spelling, and the rulebook's
    meant: str = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Question:
    """What the file doesn't say and nobody should guess. To answer it, recognise again with `answers[key]`."""

    key: str
    text: str
    choices: tuple[str, ...] = ()  # with none, the answer is a whole number
    blocks: bool = False  # until it is answered, the sheet has no attributes or ordinary skills


@dataclass(frozen=True)
class Belonging:
    kind: str  # a `Gear.kind`
    values: dict[str, Any]  # as that model takes them


@dataclass(frozen=True)
class Recognised:
    name: str  # blank where the file gives neither a name nor a type
    species: str
    template: str
    is_creature: bool
    numbers: Numbers
    own_powers: tuple[NewPower, ...] = ()  # not among the `numbers`, since the file may give them no skills
    gear: tuple[Belonging, ...] = ()
    story: dict[str, str] = field(default_factory=dict)
    remarks: tuple[Remark, ...] = ()  # the gravest first
    questions: tuple[Question, ...] = ()  # those still open; each is among the remarks too


@dataclass(frozen=True)
class RecognisedShip:
    values: dict[str, Any]  # as `Ship.objects.launch` takes them
    weapons: tuple[dict[str, Any], ...] = ()  # as `Ship.mount` takes them
    remarks: tuple[Remark, ...] = ()
