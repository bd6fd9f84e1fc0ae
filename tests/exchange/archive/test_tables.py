"""Nothing can be added to the database without deciding whether it travels."""

from dataclasses import fields

import pytest
from django.apps import apps
from pydantic import TypeAdapter

from d6.build import Build
from d6.condition import Active, Condition
from d6.gear import Damage
from d6.ships import Wear
from exchange.archive import shapes
from exchange.archive.tables import CAMPAIGN, LEFT_OUT, TABLES
from play.stakes import _KINDS
from powers.own.catalogue import blank
from powers.own.values import values_of

OUR_APPS = ("campaigns", "powers", "characters", "mettle", "play", "exchange")


def test_every_model_and_field_is_carried_or_left_out_for_a_reason():
    carried = {table.model: table.carried for table in (CAMPAIGN, *TABLES)}
    not_carried = set()
    for app in OUR_APPS:
        for model in apps.get_app_config(app).get_models(include_auto_created=True):
            label = model._meta.label
            if model in carried:
                names = {field.name for field in model._meta.concrete_fields}
                not_carried |= {f"{label}.{name}" for name in names - carried[model]}
            elif not model._meta.auto_created or model._meta.auto_created._meta.label not in LEFT_OUT:
                not_carried.add(label)
    assert not_carried == LEFT_OUT.keys(), "Add a line to exchange/archive/tables.py"
    assert all(LEFT_OUT.values())


def keys(shape):
    return TypeAdapter(shape).json_schema()["properties"].keys()


@pytest.mark.parametrize(
    ("stored", "shape"),
    [
        (Condition, shapes.CONDITION),
        (Active, shapes.ACTIVE_POWER),
        (Build, shapes.BUILD),
        (Damage, shapes.DAMAGE),
        (Wear, shapes.WEAR),
    ],
)
def test_what_is_stored_as_json_has_a_shape_with_all_of_its_fields(stored, shape):
    assert keys(shape) == {field.name for field in fields(stored)}


def test_every_stake_and_every_part_of_a_power_has_a_shape():
    terms = {kind: {*terms, *shapes.OPTIONAL_TERMS.get(kind, ())} for kind, terms in shapes.STAKE_TERMS.items()}
    assert terms == {kind: {field.name for field in fields(stake)} for kind, stake in _KINDS.items()}
    assert keys(shapes.POWER_PATCH) == values_of(blank("")).keys()
