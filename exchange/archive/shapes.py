"""What a JSON value must look like. A shape is a type for pydantic, which only checks by it."""

import json
import re
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, ConfigDict, Field, StrictBool, TypeAdapter, with_config
from typing_extensions import TypedDict

from characters.creation.numbers import Numbers
from characters.models import Currency
from characters.rules.rulebook import default_rulebook
from d6.actor import Running
from d6.build import MOST_PIPS
from d6.checks import RANGES as RANGES_OF_A_SHOT
from d6.circumstances import Counts
from d6.condition import MOST_ACTIONS, Imposed
from d6.creation import POINTS
from d6.difficulty import Level
from d6.effects import Does, Starts, Whom
from d6.gear import EFFECTS, MOST_BANDS, SCALES
from d6.power_results import Measure
from d6.powers import DroppedBy, UsableBy, slugify
from d6.scene import Secret
from d6.settings import SETTINGS
from d6.ships import ARCS, Fault, HullDamage
from d6.skills import parse_needs
from d6.species import Sensitivity
from d6.stats import ATTRIBUTES, FALLEN, FORCE_SENSITIVE, MOVE, Kind
from d6.strikes import RULINGS
from d6.training import Advance
from d6.training.steps import ON_A_LIGHTSABER
from d6.wounds import Wound
from exchange.library.models import restored
from mettle import sheet as mettle
from powers import tables

Shape = Any

# Past what any form can send, so that only the file's own size stands in the way of a real campaign.
LONGEST_TEXT = 3_000_000
LONGEST_LIST = 200_000
# Far enough below what a column holds that play can go on adding to it.
LARGEST = 1_000_000_000
LARGEST_AMOUNT = 10**17

FLAG: Shape = StrictBool


def number(most: int = LARGEST, *, least: int = 0) -> Shape:
    return Annotated[int, Field(strict=True, ge=least, le=most)]


def text(longest: int = LONGEST_TEXT, *, shortest: int = 0) -> Shape:
    return Annotated[str, Field(strict=True, min_length=shortest, max_length=longest, pattern=r"^[^\x00]*$")]


def one_of(values: Iterable[str]) -> Shape:
    literal: Any = Literal
    return literal[tuple(map(str, values))]


def maybe(shape: Shape) -> Shape:
    return shape | None


def many(shape: Shape, most: int = LONGEST_LIST, *, least: int = 0) -> Shape:
    return Annotated[list[shape], Field(min_length=least, max_length=most, fail_fast=True)]


def in_order(*shapes: Shape) -> Shape:
    return tuple.__class_getitem__(shapes)


def keyed(key: Shape, value: Shape, most: int = LONGEST_LIST, *, least: int = 0) -> Shape:
    return Annotated[dict[key, value], Field(min_length=least, max_length=most)]


def record(required: Mapping[str, Shape] | None = None, /, **optional: Shape) -> Shape:
    """An object with these keys and no others."""
    keys = {**(required or {}), **{key: NotRequired[shape] for key, shape in optional.items()}}
    typed_dict: Any = TypedDict
    return with_config(ConfigDict(extra="forbid"))(typed_dict("Record", keys))


def by_kind(records: Iterable[Shape]) -> Shape:
    """Whichever of these the value's `kind` names."""
    union, *others = records
    for other in others:
        union |= other
    return Annotated[union, Field(discriminator="kind")]


def checked(shape: Shape, check: Callable[[Any], object]) -> Shape:
    """`check` gets a value of that shape, and raises ValueError in words fit to show."""

    def validate(value: Any) -> Any:
        check(value)
        return value

    return Annotated[shape, AfterValidator(validate)]


def like(pattern: str, example: str) -> Shape:
    def require_a_match(value: str) -> None:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"it should be like “{example}”")

    return checked(text(50), require_a_match)


NAME = text(120, shortest=1)
DAY = number()
RATING = number(10_000)
SIGNED = number(least=-LARGEST)
ATTRIBUTE = one_of(ATTRIBUTES)
SCALE = one_of(SCALES)
LEVEL = checked(number(), Level)
DIGEST = like("[0-9a-f]{16}", "9f86d081884c7d65")  # it goes into a header

# Sheets

STAT_KIND = text(20)  # which ones there are depends on the game
_ONLY_NAMES: dict[str, Container[str]] = {
    Kind.ATTRIBUTE: ATTRIBUTES,
    Kind.MOVE: [MOVE.name],
    Kind.DAMAGE: [],
    Kind.MARK: [FORCE_SENSITIVE.name, FALLEN.name],
    mettle.Kind.TRAIT: mettle.TRAITS,
    mettle.Kind.TALENT: mettle.TALENTS,
}


def _require_a_stat(values: tuple[Any, ...]) -> None:
    kind, name, *_ = values
    if name not in _ONLY_NAMES.get(kind, [name]):
        raise ValueError(f"no sheet has the {kind} “{name}”")


def _require_a_spelling(name: str) -> None:
    if not slugify(name):
        raise ValueError("a name needs a letter or a digit")


POWER_NAME = checked(text(60), _require_a_spelling)
CHANGES = many(checked(in_order(STAT_KIND, NAME, RATING, RATING), _require_a_stat))
NEEDS = checked(text(1000), parse_needs)
_NUMBERS = record(
    stats=many(checked(in_order(STAT_KIND, NAME, RATING), _require_a_stat)),
    balances=keyed(one_of(Currency), number(LARGEST_AMOUNT)),
    own_skills=many(in_order(text(50, shortest=1), one_of([*ATTRIBUTES, "force"]), FLAG, NEEDS)),
    own_powers=many(in_order(POWER_NAME, many(NAME, least=1), text())),
)
NUMBERS = checked(_NUMBERS, lambda numbers: Numbers.from_json(numbers).extend(default_rulebook()))
_LESSON = one_of([kind for kind in Advance if kind not in ON_A_LIGHTSABER])
UNDER_WAY = record({"kind": _LESSON, "subject": text(120), "power": text(120), "teacher": text(100), "days_done": DAY})
BUILD = record(
    {"attributes": keyed(ATTRIBUTE, number(MOST_PIPS), least=len(ATTRIBUTES))},
    species=text(50),
    force_sensitive=FLAG,
    force_skills=many(NAME),
    skills=keyed(NAME, number(MOST_PIPS)),
    specializations=many(NAME),
    powers=many(NAME),
    points=keyed(one_of(POINTS), number(LARGEST_AMOUNT)),
)
PAID_UNDER = record(pick_per_skill=FLAG, attribute_roll=FLAG)
NEWLY_HELD = keyed(like("[0-9]+", "12"), SIGNED)

# Gear

DAMAGE = record(
    {"bands": many(RATING, MOST_BANDS, least=1), "effects": many(one_of(EFFECTS))},
    adds_strength=FLAG,
    cap=maybe(RATING),
    scale=SCALE,
)
RANGES = record(dict.fromkeys(("nearest", "short", "medium", "long"), number()))
WEAR = record(
    **dict.fromkeys(("shields_blown", "maneuverability_lost", "moves_lost"), RATING),
    **dict.fromkeys(("controls_ionized", "newly_ionized", "frozen_for"), RATING),
    damage=number(max(HullDamage)),
    faults=many(one_of(Fault)),
    guns_out=many(NAME),
)

# Play

FACES = many(number(6, least=1), 200)
TERMS = many(in_order(text(), SIGNED, SIGNED))
ACTIVE_POWER = record(
    {"power": NAME, "since": number()},
    **dict.fromkeys(("rounds", "bought_rounds", "hours", "hours_gone", "actions"), number()),
    margin=SIGNED,
    attribute=one_of(["", *ATTRIBUTES]),
    in_trance=FLAG,
    shaken=FLAG,
    priority=maybe(SIGNED),
    total=SIGNED,
    mark=text(50),
    answers=many(in_order(text(), text() | SIGNED | FLAG)),
)
POOL = record(dice=number(10_000, least=-10_000), pips=SIGNED)
_IMPOSED = record(
    {"power": NAME, "source": NAME, "does": one_of(Does)},
    worth=POOL,
    subject=text(1000),
    mark=text(50),
    since=number(),
    until=maybe(number()),
    true_power=text(200),
    true_source=text(200),
)


def _require_an_effect(values: dict[str, Any]) -> None:
    Running.of(_AS_IMPOSED.validate_python(values))


def _require_a_difficulty_each(raising: dict[str, Any]) -> None:
    if len(raising.get("totals", ())) != len(raising.get("difficulties", ())):
        raise ValueError("each of its totals needs a difficulty")


_AS_IMPOSED = TypeAdapter(Imposed)
_RAISING = record({"power": NAME}, round=number(), totals=many(SIGNED), difficulties=many(SIGNED))
CONDITION = record(
    **dict.fromkeys(("done", "turns"), number()),
    **dict.fromkeys(("halted", "surprised", "concentrated", "prone"), FLAG),
    reactions=many(record({"skill": NAME, "total": SIGNED}, full=FLAG, scale_dice=number(100))),
    parried=many(in_order(RATING, one_of(["", *EFFECTS]))),
    fired=many(in_order(text(200), number())),
    weapon=text(200),
    range=one_of(["", *RANGES_OF_A_SHOT]),
    raising=maybe(checked(_RAISING, _require_a_difficulty_each)),
    last_initiative=maybe(SIGNED),
    imposed=many(checked(_IMPOSED, _require_an_effect)),
    wear=WEAR,
    shielded=maybe(many(one_of(ARCS))),
    **dict.fromkeys(("round", "death_rolls", "hastened_rolls"), number()),
    **dict.fromkeys(("medpacs_today", "medpacs_used", "active_days"), number()),
    **dict.fromkeys(("character_points", "force_points", "stuns"), many(number())),
    **dict.fromkeys(("knocked_out", "pain_eased", "medpacs_barred"), FLAG),
    actions=number(MOST_ACTIONS),
    wound=number(max(Wound)),
    dying_since=maybe(number()),
    powers=many(ACTIVE_POWER),
    resting_since=DAY,
    in_bacta_until=maybe(DAY),
    backlashes=many(RATING),
)
ACCOUNT = many(
    record(
        {"who": text(), "text": text()},
        cause=text(),
        secret=number(max(Secret)),
        total=maybe(SIGNED),
        slot=text(100),
        rulings=one_of(["", *RULINGS]),
    )
)

ANSWERS = keyed(text(), text() | SIGNED | FLAG)
STAKE_TERMS = {
    "hit": {"damage": SIGNED, "on_stun": FLAG},
    "healing": {"resting_since": DAY},
    "medpac": {"difficulty": SIGNED},
    "power": {
        "power": NAME,
        "purpose": text(),
        "answers": ANSWERS,
        "slowly": FLAG,
        "attribute": one_of(["", *ATTRIBUTES]),
        "hours": number(),
        "difficulties": many(SIGNED, least=1),
        "real_dice": FLAG,
    },
}
OPTIONAL_TERMS = {"power": {"target_scale": SCALE, "in_fight": FLAG}}
STAKE = by_kind(
    record({"kind": one_of([kind]), "terms": record(terms, **OPTIONAL_TERMS.get(kind, {})), "condition": CONDITION})
    for kind, terms in STAKE_TERMS.items()
)

# Mettle

SIDE = record(
    {"who": text(), "what": text(), "score": RATING, "multiplier": number(10, least=1)}
    | {"dice": many(number(6, least=1), least=1)}
)
SIDES = many(SIDE, 2, least=1)


# A campaign's own rules


def _require_valid_rules(rules: Mapping[str, object]) -> None:
    for name, value in rules.items():
        if fault := SETTINGS[name].values.fault(value):
            raise ValueError(f"“{name}” can't have that value. {fault.rstrip('.')}")


HOUSE_RULES = checked(keyed(one_of(SETTINGS), Any), _require_valid_rules)


def _table_row(read: Callable[[tables.Row], object], optional: Iterable[str] = (), /, **cells: Shape) -> Shape:
    """Cells are text, as in the built-in table. Its reader has the last word."""
    return checked(record({"name": text(50, shortest=1), **cells}, **dict.fromkeys(optional, text())), read)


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
    ["equipment"],
    **dict.fromkeys((*ATTRIBUTES, "species", "extra_skill_dice"), text(50)),
    force_skills=text(),
    force_sensitive=one_of(Sensitivity),
    move=_COUNT,
    credits=like("[0-9]{1,15}", "1000"),
    dark_side_points=_COUNT,
    suggested_skills=text(),
)


def _require_an_entry(raw: dict[str, Any]) -> None:
    try:
        restored(raw)
        as_json = json.dumps(raw, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        raise ValueError("it should be one character, ship, piece of gear or species") from None
    if rb"\u0000" in as_json.replace(rb"\\", b""):
        raise ValueError("it has a NUL in it")


LIBRARY_ENTRY = checked(record(character=Any, ship=Any, gear=Any, species=SPECIES), _require_an_entry)

# A merge patch: null takes a key away, and any key may be absent.

_WORDS = text()
_POINTS = number(1000)
_ROLL = record(
    base=_WORDS,
    tables=keyed(_WORDS, maybe(many(in_order(_WORDS, _WORDS)))),
    modified_by=keyed(_WORDS, maybe(FLAG)),
    extras=keyed(_WORDS, maybe(_WORDS)),
    opposed=maybe(record(rolls=many(_WORDS), counts=one_of(Counts), only_if=_WORDS, for_all=FLAG)),
)
_EFFECT = record(
    {"does": one_of(Does), "amount": _WORDS, "starts": one_of(Starts)},
    skill=text(120),
    rounds=_POINTS,
    margin=_POINTS,
    on=one_of(Whom),
    stays=FLAG,
    **dict.fromkeys(("only_if", "note", "when", "unless"), text(1000)),
)
_RESULTS = record(
    {"skill": NAME, "by": one_of(Measure), "columns": many(_WORDS), "damage": _WORDS}
    | {"rows": many(in_order(maybe(number(1000, least=-1000)), many(_WORDS)))}
)
POWER_PATCH = record(
    **dict.fromkeys(("summary", "time_to_use", "kept_up_terms"), _WORDS),
    **dict.fromkeys(("kept_up", "always_up", "many_targets"), FLAG),
    **dict.fromkeys(("force_points", "dark_side_points", "dice_per_further_target"), _POINTS),
    description=many(text()),
    usable_by=one_of(UsableBy),
    dropped_by=one_of(DroppedBy),
    requires=keyed(NAME, maybe(FLAG)),
    dark_side_if=keyed(_WORDS, maybe(_POINTS)),
    rolls=keyed(NAME, maybe(_ROLL), 100),
    effects=many(_EFFECT, 100),
    results=many(_RESULTS, 100),
)
