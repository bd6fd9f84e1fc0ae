from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema

from characters.rules.rulebook import default_rulebook
from exchange.cast.entries import printed
from exchange.cast.stock import stock

router = Router(tags=["Calculators"])


class StockOut(Schema):
    characters: list[dict[str, Any]] = Field(description="Each as `convert` prints one, with `tags` and `stat_block`.")
    ships: list[dict[str, Any]] = Field(description="Likewise. Vehicles are among them.")
    gear: list[dict[str, Any]] = Field(description="Each as `convert` prints a character's gear, with `tags`.")


@router.get("/stock", response=StockOut, summary="The built-in characters, ships and gear")
def list_stock(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_stock_as_json(), content_type="application/json")


@cache
def _stock_as_json() -> str:
    book, listing = default_rulebook(), StockOut(characters=[], ships=[], gear=[])
    for entry in stock().values():
        shape, values = printed(entry.written, book)
        block = {"stat_block": source} if (source := getattr(entry.written, "source", "")) else {}
        getattr(listing, shape).append(values | {"tags": entry.tags} | block)
    return listing.model_dump_json()
