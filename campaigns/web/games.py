"""Sends a request to the view of the game that its campaign plays. A route that no game claims serves them all."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver

from campaigns.games import GameName, game_views
from campaigns.models import Campaign

View = Callable[..., HttpResponse]
Route = URLPattern | URLResolver
R = TypeVar("R", bound=Route)


def only_in(game: GameName, routes: Sequence[R]) -> list[R]:
    """Make these routes a 404 in the campaigns of any other game, unless that game has a view of its own for them."""
    for route in routes:
        if isinstance(route, URLResolver):
            only_in(game, route.url_patterns)
        elif isinstance(route, URLPattern) and route.name:
            game_views[route.name][game] = route.callback
            route.callback = _dispatcher(game, route.name, route.callback)
    return list(routes)


def answer_in(game: GameName, **views: View) -> None:
    """Answer another game's routes, given by name, so that "the sheet" has one address whatever is played."""
    for name, view in views.items():
        game_views[name][game] = view


def require_game(request: HttpRequest, game: str) -> None:
    """Called as a view loads its campaign, so that a route of one game alone needs no query of its own."""
    if request.META.get("route.game", game) != game:
        raise Http404


def _dispatcher(game: str, name: str, view: View) -> View:
    @wraps(view)
    def dispatch(request: HttpRequest, **arguments: Any) -> HttpResponse:
        views = game_views[name]
        played = _game_at(arguments) if len(views) > 1 else game
        request.META["route.game"] = chosen = played if played in views else game
        return views[chosen](request, **arguments)

    return dispatch


def _game_at(arguments: dict[str, Any]) -> str:
    """Of the campaign that an address names, or whose character it names."""
    lookups = {"campaign_id": "pk", "character_id": "characters"}
    named = {lookups[name]: value for name, value in arguments.items() if name in lookups}
    return Campaign.objects.filter(**named).values_list("game", flat=True).first() or ""
