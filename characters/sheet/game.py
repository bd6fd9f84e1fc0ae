"""What the ledger, the calendar and the inbox must ask of a campaign's game. Each game registers as its app loads.

A game also has a folder of templates under its name, from which the shared pages include their parts.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Protocol

from django.db.models import QuerySet
from django.db.models.expressions import Combinable

from campaigns import games
from campaigns.models import Campaign, Member, User
from d6.house_rules import HouseRules
from d6.sheet import Sheet
from d6.stats import Stat

if TYPE_CHECKING:
    from characters.creation.opening import Opening
    from characters.sheet.holdings import Currency
    from characters.sheet.ledger import Entry

Sheets = Mapping[int, Sheet]  # by character


class Prerequisites(Protocol):
    """The game's part in finding what an undo takes with it."""

    teacher: Combinable  # for a query of entries: who taught each

    def are_lost(self, entry: "Entry", was: Sheets, would_be: Sheets) -> bool:
        """Whether this entry rested on something that the sheets had at the time, and would now lack."""

    def require_restorable(self, stat: Stat) -> None:
        """Refuse to bring back a stat for which the sheet no longer has a place."""


class Game(Protocol):
    name: str
    points: "Currency"  # what an award gives
    usual_award: str
    currencies: Sequence["Currency"]
    entry_kinds: Sequence["Entry.Kind"]
    stat_types: Mapping[str, type[Stat]]  # by kind: how its stats are written. No two games share a kind.
    lore: Sequence[str]  # the passages of a story that only this game has

    def first_rules(self, chosen: HouseRules | None, solo: bool) -> dict[str, Any]:
        """What a new campaign stores as its house rules."""

    def settle(self, campaign: Campaign, by: User) -> None:
        """Let whatever follows by itself from a write happen. The caller holds the campaign's lock."""

    def waiting(self, campaign_id: int) -> Sequence[QuerySet[Any]]:
        """What waits for a GM's decision, for the inbox to count."""

    def requests(self, member: Member) -> object:
        """What its `requests.html` shows in this member's inbox."""

    def review(self, opening: "Opening", member: Member) -> dict[str, Any]:
        """What its `opening.html` shows of a sheet that has yet to be accepted."""

    def prerequisites(self, campaign: Campaign) -> Prerequisites: ...


_games: dict[str, Game] = {}
_stat_types: dict[str, type[Stat]] = {}


def register(game: Game) -> None:
    _games[game.name] = game
    games.first_rules[game.name] = game.first_rules
    _stat_types.update(game.stat_types)


def game_of(campaign: Campaign) -> Game:
    return _games[campaign.game]


@lru_cache(maxsize=4096)  # so that remembered sheets share their keys
def stored_stat(kind: str, name: str) -> Stat:
    """A stat as the database holds it, able to write itself in its own game's way."""
    return _stat_types.get(kind, Stat)(kind, name)
