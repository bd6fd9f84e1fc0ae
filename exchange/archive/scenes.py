"""A move's scene in a file. Its shape marks each id in it, so checking a scene can also find or replace them."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from django.db.models import Model
from pydantic import AfterValidator, TypeAdapter, ValidationInfo

from characters.models import Character
from d6.aims import COVER, SITUATIONS
from d6.checks import RANGES
from d6.dark_side import Lure
from d6.gear import EFFECTS, MOST_BANDS, SCALES
from d6.healing import Remedy
from d6.odds import HIGHEST_DIFFICULTY
from d6.scene import Manner
from d6.scripts import MOST_TARGETS
from d6.ships import ARCS
from d6.stats import ATTRIBUTES, RATINGS
from d6.wounds import Harm
from exchange.archive.codecs import Codec, Transfer
from exchange.archive.shapes import (
    ACCOUNT,
    ANSWERS,
    FACES,
    FLAG,
    LARGEST_AMOUNT,
    LEVEL,
    NAME,
    POOL,
    RATING,
    SIGNED,
    Shape,
    by_kind,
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
from play.models import Extra, Move, Ship
from play.scenes import STORED

Renumber = Callable[[type[Model], int], int]
GONE = 0  # in place of the id of one who has left the fight, or been deleted

_FIGHTERS: dict[str, type[Model]] = {"": Character, "extra": Extra, "ship": Ship}


def _fighter(key: str, info: ValidationInfo) -> str:
    kind, dash, pk = key.rpartition("-")
    return f"{kind}{dash}{info.context(_FIGHTERS[kind], int(pk))}" if info.context else key


def _move(pk: int, info: ValidationInfo) -> int:
    return info.context(Move, pk) if info.context else pk


def _by_fighter(shape: Shape) -> Shape:
    """Sorted, since the database's order goes by its own ids."""
    return Annotated[keyed(_KEY, shape), AfterValidator(lambda values: dict(sorted(values.items())))]


def _require_the_bands(shot: dict[str, Any]) -> None:
    if max(band for _, band in shot["targets"]) >= len((shot["arm"]["damage"] or {"bands": [0]})["bands"]):
        raise ValueError("its weapon has no such band")


_KEY: Shape = Annotated[like("(extra-|ship-)?(0|[1-9][0-9]{0,17})", "extra-5"), AfterValidator(_fighter)]
_KEYS = many(_KEY, least=1)
_LURE = one_of(Lure)
_ARMOR = one_of(["", "energy", "physical"])
_ATTRIBUTE = one_of(["", *ATTRIBUTES])
_DAMAGE = record(
    {"bands": many(RATING, MOST_BANDS, least=1)},
    adds_strength=FLAG,
    cap=RATING,
    effects=many(one_of(EFFECTS)),
    scale=one_of(SCALES),
)
ARM = record(
    {"name": text(), "stat": in_order(one_of(sorted(RATINGS)), text()), "damage": maybe(_DAMAGE)},
    level=LEVEL,
    against=_ARMOR,
    ammo=number(),
    fire_control=RATING,
    is_parried=FLAG,
)
_SHOT = record({"attacker": _KEY, "arm": ARM, "targets": many(in_order(_KEY, number()), MOST_TARGETS, least=1)})
ATTACK = record(
    {"shots": many(checked(_SHOT, _require_the_bands), MOST_TARGETS, least=1)},
    range=one_of(RANGES),
    situations=many(one_of(SITUATIONS)),
    cover=one_of(COVER),
    cover_strength=RATING,
    on_stun=FLAG,
    arc=one_of(ARCS),
    difficulty=number(HIGHEST_DIFFICULTY),
    modifier=POOL,
    damage_modifier=POOL,
    control_dice=number(10_000, least=-10_000),
    lure=_LURE,
    command=record({"leader": _KEY, "difficulty": RATING}, on_damage=like("0|1|1/[1-9]", "1/2")),
    combined=in_order(POOL, POOL),
)
SCRIPTS = {
    "attack": record({"kind": one_of(["attack"]), "attack": ATTACK}, squad=text()),
    "hit": record(
        {"kind": one_of(["hit"]), "target": _KEY},
        damage=POOL,
        against=_ARMOR,
        effect=one_of(EFFECTS),
        arc=one_of(ARCS),
        harm=checked(number(), Harm),
        is_backlash=FLAG,
    ),
    "ambush": record({"kind": one_of(["ambush"]), "ambushers": many(_KEYS, least=1), "targets": many(_KEYS, least=1)}),
    "power": record(
        {"kind": one_of(["power"]), "user": _KEY, "power": NAME, "targets": many(_KEY, MOST_TARGETS, least=1)}
        | {"public_name": NAME, "mark": text(50)},
        answers=ANSWERS,
        **dict.fromkeys(("purpose", "granted"), text()),
        **dict.fromkeys(("slowly", "willing"), FLAG),
        **dict.fromkeys(("attribute", "enemy_attribute"), _ATTRIBUTE),
        **dict.fromkeys(("hours", "margin"), number()),
        skills=many(NAME),
        lure=_LURE,
        refusal_levels=RATING,
        modifier=POOL,
        numbers=keyed(NAME, RATING),
    ),
    "treatment": record(
        {"kind": one_of(["treatment"]), "remedy": one_of(Remedy), "patient": _KEY}, medic=_KEY, helpers=POOL
    ),
}
INPUTS = record(
    throws=keyed(text(), record({"plain": FACES}, wild=FACES)),
    picks=keyed(text(), number()),
    totals=keyed(text(), SIGNED),
    extra_dice=keyed(text(), many(FACES)),
    bought=keyed(text(), many(Annotated[number(LARGEST_AMOUNT), AfterValidator(_move)])),
    answers=_by_fighter(record(skill=text(), manner=one_of(Manner), reaction=SIGNED, resist=SIGNED, lure=_LURE)),
    rulings=keyed(text(), text()),
    in_fight=FLAG,
    dark_side_points=_by_fighter(number(LARGEST_AMOUNT)),
)
SCENE = record(
    {"script": by_kind(SCRIPTS.values())},
    inputs=INPUTS,
    rolls=keyed(text(), in_order(_KEY, text(), RATING)),
    waiting=_by_fighter(_KEY),
    outcome=record(results=many(in_order(_KEY, SIGNED, FLAG, text())), margins=_by_fighter(SIGNED), reached=many(_KEY)),
    paid=FLAG,
    overruled=FLAG,
    hidden=many(_KEY),
    earlier_lines=ACCOUNT,
    earlier_skills=_by_fighter(many(NAME)),
)
_CHECKER: TypeAdapter[dict[str, Any]] = TypeAdapter(SCENE)


def _renumbered(scene: dict[str, Any], renumber: Renumber) -> dict[str, Any]:
    return _CHECKER.validate_python(scene, context=renumber)


class StoredScene(Codec):
    """The file leaves out the defaults. The database has them, since queries look inside a scene."""

    refers = True
    shape = SCENE

    def dump(self, value: dict[str, Any], transfer: Transfer) -> dict[str, Any]:
        brief = STORED.dump_python(STORED.validate_python(value), mode="json", exclude_defaults=True)
        brief["script"]["kind"] = value["script"]["kind"]
        return _renumbered(brief, lambda model, pk: transfer.ids[model].get(pk, GONE))

    def load(self, value: dict[str, Any], transfer: Transfer) -> Any:
        here = _renumbered(value, lambda model, pk: pk and transfer.ids[model][pk])
        return STORED.dump_python(STORED.validate_python(here), mode="json")

    def references(self, value: dict[str, Any]) -> Iterable[tuple[type[Model], int]]:
        found = []

        def note(model: type[Model], pk: int) -> int:
            found.append((model, pk))
            return pk

        _renumbered(value, note)
        return [(model, pk) for model, pk in found if pk != GONE]
