"""What the ledger, the calendar and the inbox must ask of a campaign's game. Each game registers as its app loads.

A game also has a folder of templates under its name, from which the shared pages include their parts.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol

from django.db.models import QuerySet
from django.db.models.expressions import Combinable
from django.dispatch import receiver

from campaigns import games
from campaigns.models import Campaign, Member, User
from campaigns.writes import Write, settling
from characters.sheet import holdings
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
from characters.sheet.secrets import Secrets
from d6.house_rules import HouseRules
from d6.sheet import Sheet
from d6.stats import Stat

Sheets = Mapping[int, Sheet]  # by character


class Prerequisites(Protocol):
    """The game's part in finding what an undo takes with it."""

    teacher: Combinable  # for a query of entries: who taught each

    def are_lost(self, entry: Entry, was: Sheets, would_be: Sheets) -> bool:
        """Whether this entry rested on something that the sheets had at the time, and would now lack."""

    def require_restorable(self, stat: Stat) -> None:
        """Refuse to bring back a stat for which the sheet no longer has a place."""


class Game(Protocol):
    name: str
    points: Currency  # what an award gives
    usual_award: str
    currencies: Sequence[Currency]
    entry_kinds: Sequence[Entry.Kind]
    stat_types: Mapping[str, type[Stat]]  # by kind: how its stats are written. No two games share a kind.
    lore: Sequence[str]  # the passages of a story that only this game has

    def first_rules(self, chosen: HouseRules | None, solo: bool) -> dict[str, Any]:
        """What a new campaign stores as its house rules."""

    def settle(self, campaign: Campaign, by: User, touched: Collection[int] | None) -> None:
        """Make whatever follows by itself from a change to these characters, or with None to everyone."""

    def waiting(self, campaign_id: int) -> QuerySet[Any]:
        """What waits for a GM's decision, for the inbox to count."""

    def requests(self, member: Member) -> object:
        """What its `requests.html` shows in this member's inbox."""

    def review(self, character: Character, member: Member) -> dict[str, Any]:
        """What its `opening.html` shows of a sheet that has yet to be accepted."""

    def tuition(self, student: Character, teacher: Character) -> object:
        """What its `tuition.html` shows on a teacher's page."""

    def secrets(self, character: Character, member: Member) -> Secrets:
        """What to hide from this member on the character's ledger."""

    def prerequisites(self, campaign: Campaign) -> Prerequisites: ...


_games: dict[str, Game] = {}


def register(game: Game) -> None:
    _games[game.name] = game
    games.first_rules[game.name] = game.first_rules
    holdings.stat_types.update(game.stat_types)
    holdings.currencies_by_game[game.name] = game.currencies


def game_of(campaign: Campaign) -> Game:
    return _games[campaign.game]


@receiver(settling)
def _settle(write: Write, **_: object) -> None:
    game_of(write.campaign).settle(write.campaign, write.by, None if write.all_unsettled else set(write.unsettled))
