"""The shapes of a campaign's own rules."""

from collections.abc import Callable, Mapping
from typing import Any

from d6.circumstances import Counts
from d6.effects import Does, Starts
from d6.powers import DroppedBy, UsableBy
from d6.settings import SETTINGS
from d6.stats import ATTRIBUTES
from d6.templates import Sensitivity
from exchange.archive.shapes import (
    FLAG,
    Shape,
    checked,
    in_order,
    keyed,
    like,
    many,
    maybe,
    number,
    one_of,
    record,
    text,
)
from exchange.archive.values import NAME
from powers import tables


def _require_valid_rules(rules: Mapping[str, object]) -> None:
    for name, value in rules.items():
        if fault := SETTINGS[name].values.fault(value):
            raise ValueError(f"“{name}” can't have that value. {fault.rstrip('.')}")


HOUSE_RULES = checked(keyed(one_of(SETTINGS), Any), _require_valid_rules)


def _table_row(read: Callable[[tables.Row], object], **cells: Shape) -> Shape:
    """Cells are text, as in the built-in table. Its reader has the last word."""
    return checked(record({"name": text(50, shortest=1), **cells}), read)


_SPAN = like("[^/]+/[^/]+", "2D/4D")
_COUNT = like("[0-9]{1,4}", "10")
SPECIES = _table_row(
    tables.read_species,
    **dict.fromkeys(ATTRIBUTES, _SPAN),
    attribute_dice=text(50),
    move=like("[0-9]{1,4}/[0-9]{1,4}", "10/12"),
    special_abilities=text(),
)
TEMPLATE = _table_row(
    tables.read_template,
    **dict.fromkeys((*ATTRIBUTES, "species", "extra_skill_dice"), text(50)),
    force_skills=text(),
    force_sensitive=one_of(Sensitivity),
    move=_COUNT,
    credits=like("[0-9]{1,15}", "1000"),
    dark_side_points=_COUNT,
    suggested_skills=text(),
)

# A merge patch: null takes a key away, and any key may be absent.

_WORDS = text()
_POINTS = number(1000)
_ROLL = record(
    base=_WORDS,
    tables=keyed(_WORDS, maybe(many(in_order(_WORDS, _WORDS)))),
    modified_by=keyed(_WORDS, maybe(FLAG)),
    extras=keyed(_WORDS, maybe(_WORDS)),
    opposed=maybe(record(rolls=many(_WORDS), counts=one_of(Counts), only_if=_WORDS)),
)
_EFFECT = record(
    {"does": one_of(Does), "amount": _WORDS, "starts": one_of(Starts)}, skill=text(120), rounds=_POINTS, margin=_POINTS
)
POWER_PATCH = record(
    **dict.fromkeys(("summary", "time_to_use", "kept_up_terms"), _WORDS),
    **dict.fromkeys(("kept_up", "always_up"), FLAG),
    **dict.fromkeys(("force_points", "dark_side_points"), _POINTS),
    description=many(text()),
    usable_by=one_of(UsableBy),
    dropped_by=one_of(DroppedBy),
    requires=keyed(NAME, maybe(FLAG)),
    dark_side_if=keyed(_WORDS, maybe(_POINTS)),
    rolls=keyed(NAME, maybe(_ROLL), 100),
    effects=many(_EFFECT, 100),
)
