"""The odds calculator. It needs no account."""

import re
from typing import Annotated, Literal

from django.http import HttpRequest
from ninja import Query, Router, Schema
from pydantic import AfterValidator, Field

from campaigns.api.shapes import Malformed
from d6.odds import HIGHEST_DIFFICULTY, chance
from d6.pools import parse_pool
from d6.rolls import WildDie

router = Router(tags=["Calculators"])


def _checked_pool(text: str) -> str:
    # In a query string, an unescaped + arrives as a space.
    code = re.sub(r"(?i)(d6?) (?=[0-9])", r"\1+", text)
    parse_pool(code)
    return code


class OddsIn(Schema):
    code: Annotated[str, Field(max_length=40, examples=["4D+2"]), AfterValidator(_checked_pool)]
    difficulty: int = Field(ge=0, le=HIGHEST_DIFFICULTY, examples=[15])
    wild_one: Literal["count", "remove"] = Field("count", description="What a 1 on the wild die's first throw does.")


class OddsOut(Schema):
    probability: float
    fraction: str = Field(description="The same chance exactly, in lowest terms.", examples=["25/36"])


@router.get(
    "/odds", response={200: OddsOut, 422: Malformed}, summary="The exact chance that a pool reaches a difficulty"
)
def odds(request: HttpRequest, query: Query[OddsIn]) -> OddsOut:
    exact = chance(parse_pool(query.code), query.difficulty, WildDie(query.wild_one))
    return OddsOut(probability=float(exact), fraction=f"{exact.numerator}/{exact.denominator}")
