from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class Species:
    name: str
    attribute_dice: int
    attributes: Mapping[str, Span]
    move: Span
    special_abilities: tuple[str, ...] = ()
