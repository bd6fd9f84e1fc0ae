"""Nothing can be added to the database without deciding whether it travels."""

from dataclasses import fields
from typing import get_args

import pytest
from django.apps import apps
from pydantic import TypeAdapter

from campaigns.models import Campaign
from d6.aims import Attack
from d6.build import Build
from d6.condition import Active, Condition
from d6.fighters import Arm
from d6.gear import Damage
from d6.scene import Inputs
from d6.scripts import Script
from d6.ships import Wear
from exchange.archive import scenes, shapes
from exchange.archive.table import Scope
from exchange.archive.tables import CAMPAIGN, TABLES
from play.scenes import Stored
from play.stakes import _KINDS
from powers.own.catalogue import blank
from powers.own.values import values_of

OUR_APPS = ("campaigns", "powers", "characters", "mettle", "play", "exchange")


LEFT_OUT = {
    "campaigns.User": "An account is its installation's. `people` has the names that the history needs.",
    "campaigns.Member": "Nobody gets a seat by name. `members` says whom to invite again.",
    "campaigns.Invitation": "A secret of the installation.",
    "campaigns.Webhook": "A secret of the installation.",
    "campaigns.Subscription": "A secret of the installation.",
    "campaigns.Message": "It only waits to be sent.",
    "campaigns.ResetLink": "A secret of the installation.",
    "campaigns.Token": "A secret of the installation.",
    "campaigns.Receipt": "It only guards against a call of the API that is sent twice.",
    "campaigns.SignInAttempt": "It only guards sign-in.",
    "campaigns.Submission": "It only guards against a form that is sent twice.",
    "characters.LastLook": "It only says what is news to one member.",
    "campaigns.Campaign.revision": "It only tells open pages to reload.",
    "campaigns.Campaign.gm_revision": "It only tells open pages to reload.",
    "campaigns.Campaign.cache_revision": "It only tells a server that what it has cached is still so.",
    "campaigns.Campaign.sheets_revision": "It only tells a server that what it has cached is still so.",
    "campaigns.Campaign.rules_revision": "It only tells a server that what it has cached is still so.",
    "characters.Character.revision": "It only tells an open page whether to draw the sheet again.",
    "characters.Apprenticeship.agreed_by": "Consent is an account's, so whoever is handed the teacher is asked anew.",
    "characters.Character.claimant": "A claim is a seat's.",
    "characters.ShareLink": "A secret of the installation.",
    **dict.fromkeys(
        ["play.Roll.key", "play.Roll.kept", "play.Roll.spare"],
        "It only stops a player from rolling again by taking back, and it is a GM who moves a campaign.",
    ),
    "exchange.Import": "One member's preview, of which nothing is saved yet.",
    "exchange.ImportedItem": "One member's preview, of which nothing is saved yet.",
    "exchange.Arrival": "A file that is not imported yet.",
    "exchange.FormerMember": "A reminder of whom to invite, for the last move only.",
}


def restored_by(table):
    concrete = table.model._meta.concrete_fields
    implied = (each.name for each in concrete if each.auto_created or each.related_model is Campaign)
    return {*implied, *table.importer.split(), *(column.field.name for column in table.columns(Scope.CAMPAIGN))}


def test_every_model_and_field_is_carried_or_left_out_for_a_reason():
    carried = {table.model: restored_by(table) for table in (CAMPAIGN, *TABLES)}
    not_carried = set()
    for app in OUR_APPS:
        for model in apps.get_app_config(app).get_models(include_auto_created=True):
            label = model._meta.label
            if model in carried:
                names = {field.name for field in model._meta.concrete_fields}
                not_carried |= {f"{label}.{name}" for name in names - carried[model]}
            elif not model._meta.auto_created or model._meta.auto_created._meta.label not in LEFT_OUT:
                not_carried.add(label)
    assert not_carried == LEFT_OUT.keys(), "Carry it in exchange/archive/tables.py, or add it to LEFT_OUT"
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
        (Stored, scenes.SCENE),
        (Inputs, scenes.INPUTS),
        (Attack, scenes.ATTACK),
        (Arm, scenes.ARM),
        *((script, scenes.SCRIPTS[script.kind]) for script in get_args(Script)),
    ],
)
def test_what_is_stored_as_json_has_a_shape_with_all_of_its_fields(stored, shape):
    assert keys(shape) == {field.name for field in fields(stored)}


def test_every_stake_and_every_part_of_a_power_has_a_shape():
    terms = {kind: {*terms, *shapes.OPTIONAL_TERMS.get(kind, ())} for kind, terms in shapes.STAKE_TERMS.items()}
    assert terms == {kind: {field.name for field in fields(stake)} for kind, stake in _KINDS.items()}
    assert keys(shapes.POWER_PATCH) == values_of(blank("")).keys()
