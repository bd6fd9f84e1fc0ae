"""Mettle's odds calculator. It needs no account."""

from typing import Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from campaigns.api.shapes import Malformed
from mettle.dice import MULTIPLIERS, chance

router = Router(tags=["Calculators"])


class MettleOddsIn(Schema):
    test: Literal["trait", "talent", "skill", "unskilled"] = Field(examples=["talent"])
    target: int = Field(
        ge=0, le=100, description="The trait, with the Talent's or the Skill's bonus added.", examples=[12]
    )


class MettleOddsOut(Schema):
    probability: float
    fraction: str = Field(description="The same chance exactly, in lowest terms.", examples=["2/3"])


@router.get("/mettle/odds", response={200: MettleOddsOut, 422: Malformed}, summary="The exact chance of passing a test")
def mettle_odds(request: HttpRequest, query: Query[MettleOddsIn]) -> MettleOddsOut:
    exact = chance(MULTIPLIERS[query.test], query.target)
    return MettleOddsOut(probability=float(exact), fraction=str(exact))
