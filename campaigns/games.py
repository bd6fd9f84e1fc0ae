"""Which game a campaign plays, and which routes belong to one game alone."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db import models
from django.http import HttpResponse

from d6.house_rules import HouseRules


class GameName(models.TextChoices):
    D6 = "d6", "Star Wars D6"
    METTLE = "mettle", "Mettle"


# By game: what a new campaign stores as its house rules, given those chosen for it and whether one person plays alone.
first_rules: dict[str, Callable[[HouseRules | None, bool], dict[str, Any]]] = {}

# By route, then by game. `campaigns.web.games` fills it.
game_views: defaultdict[str, dict[str, Callable[..., HttpResponse]]] = defaultdict(dict)


def offers(game: str, route: str) -> bool:
    return route not in game_views or game in game_views[route]
