"""Which game a campaign plays, and which routes belong to one game alone. Any other route serves them all."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar

from django.db import models
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver

from d6.house_rules import HouseRules

View = Callable[..., HttpResponse]
Route = URLPattern | URLResolver
R = TypeVar("R", bound=Route)


class GameName(models.TextChoices):
    D6 = "d6", "Star Wars D6"
    METTLE = "mettle", "Mettle"


# By game: what a new campaign stores as its house rules, given those chosen for it and whether one person plays alone.
first_rules: dict[str, Callable[[HouseRules | None, bool], dict[str, Any]]] = {}


class AnotherGame(Http404):
    def __init__(self, game: str) -> None:
        self.game = game


_views: defaultdict[str, dict[str, View]] = defaultdict(dict)  # by route, then by game


def only_in(game: GameName, routes: Sequence[R]) -> list[R]:
    """Make these routes a 404 in the campaigns of any other game, unless that game has a stand-in."""
    for route in routes:
        if isinstance(route, URLResolver):
            only_in(game, route.url_patterns)
        elif isinstance(route, URLPattern) and route.name:
            _views[route.name][game] = route.callback
            route.callback = _by_game(game, route.name, route.callback)
    return list(routes)


def stand_in(game: GameName, **views: View) -> None:
    """Answer another game's routes, given by name, so that "the sheet" has one address whatever is played."""
    for name, view in views.items():
        _views[name][game] = view


def offers(game: str, route: str) -> bool:
    return route not in _views or game in _views[route]


def require_game(request: HttpRequest, game: str) -> None:
    """Called as a view loads its campaign, so that telling the games apart costs no query."""
    if request.META.get("route.game", game) != game:
        raise AnotherGame(game)


def _by_game(game: GameName, name: str, view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        request.META["route.game"] = game
        try:
            return view(request, **arguments)
        except AnotherGame as another:
            if not offers(another.game, name):
                raise
            request.META["route.game"] = played = another.game
        return _views[name][played](request, **arguments)

    return answer
