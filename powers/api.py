from django.http import HttpRequest
from ninja import Field, Router, Schema

from d6.powers import Power, UsableBy
from powers.catalogue import built_in

router = Router(tags=["Calculators"])


class DarkSideRiskOut(Schema):
    condition: str
    points: int


class PowerOut(Schema):
    name: str
    slug: str
    aliases: list[str]
    skills: list[str]
    requires: list[str] = Field(description="The names of the powers that must be known first.")
    kept_up: bool
    dark_side_points: int = Field(description="Those gained on every use.")
    dark_side_risks: list[DarkSideRiskOut] = Field(description="Those gained on some uses.")
    force_points: int
    usable_by: UsableBy
    time_to_use: str
    source: str = Field(description="`core`, or `reup` for those that a campaign may switch off.")
    summary: str


@router.get("/powers", response=list[PowerOut], summary="Every built-in power, in name order")
def list_powers(request: HttpRequest) -> list[Power]:
    return list(built_in().values())
