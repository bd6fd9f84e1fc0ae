"""Sends a request to the view of the game that its campaign plays. A route that no game claims serves them all."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar, cast

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver

from campaigns.games import GameName, game_views
from campaigns.models import Member, User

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


def seat(request: HttpRequest, **lookup: int) -> Member:
    """The user's, with its campaign. To an outsider, that does not exist, nor do another game's routes."""
    found_by, member = request.META.pop("route.seat", (None, None))
    member = member if found_by == lookup else _find_seat(request, lookup)
    if not member or request.META.get("route.game", member.campaign.game) != member.campaign.game:
        raise Http404
    member.campaign.loaded = [member]
    return cast(Member, member)


def _find_seat(request: HttpRequest, lookup: dict[str, int]) -> Member | None:
    with suppress(Member.DoesNotExist):
        member = Member.objects.select_related("campaign").get(user=request.user.pk, **lookup)
        member.user = cast(User, request.user)
        return member
    return None


def _dispatcher(game: str, name: str, view: View) -> View:
    @wraps(view)
    def dispatch(request: HttpRequest, **arguments: Any) -> HttpResponse:
        views = game_views[name]
        played = _game_at(request, arguments) if len(views) > 1 else game
        request.META["route.game"] = chosen = played if played in views else game
        return views[chosen](request, **arguments)

    return dispatch


def _game_at(request: HttpRequest, arguments: dict[str, Any]) -> str:
    """Of the campaign that an address names, or whose character it names. The view is spared the same query."""
    lookups = {"campaign_id": "campaign", "character_id": "campaign__characters"}
    named = {lookups[name]: value for name, value in arguments.items() if name in lookups}
    _, member = request.META["route.seat"] = named, _find_seat(request, named)
    return member.campaign.game if member else ""
