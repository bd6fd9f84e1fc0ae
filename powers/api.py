from django.http import HttpRequest
from ninja import Router, Schema

from d6.powers import Power
from powers.catalogue import built_in

router = Router(tags=["powers"])


class PowerOut(Schema):
    name: str
    skills: list[str]
    requires: list[str]
    kept_up: bool
    dark_side_points: int


@router.get("/powers", response=list[PowerOut])
def powers(request: HttpRequest) -> list[Power]:
    """Every built-in power, in name order."""
    return list(built_in().values())
