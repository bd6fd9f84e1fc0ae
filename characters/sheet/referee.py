"""What the ledger and the calendar set off at the table. `play` sits above this package, and appoints the referee."""

from collections.abc import Collection, Sequence
from typing import Any, Protocol

from django.db.models import Exists, QuerySet

from campaigns.models import Campaign, Event, User
from campaigns.refusal import Code, Refusal
from characters.sheet.character import Character
from characters.sheet.ledger import Entry
from d6.wounds import Wound


class Referee(Protocol):
    """Those that write are called under the campaign's lock."""

    def undone(self, entries: Sequence[Entry]) -> None:
        """These entries have been reversed."""

    def caveats(self, entries: Sequence[Entry]) -> list[str]:
        """What, of all that these entries did at the table, an undo couldn't put back exactly."""

    def end_last_moves(self, campaign: Campaign) -> None:
        """An adventure or a fight begins, so the party can't take back or add to what they did before it."""

    def time_passed(self, event: Event) -> None:
        """An adventure has ended, or downtime has gone by."""

    def days_recounted(self, event: Event) -> None:
        """An adventure is longer or shorter by the event's days, and the calendar has moved. No time has passed."""

    def too_soon_without(self, downtime: Event, today: int, gone: Collection[Entry]) -> list[Entry]:
        """The atonements that needed this downtime's days, once these entries are gone too."""

    def lift_overdue(self, campaign: Campaign, by: User, only: Character | None = None) -> None:
        """Take off the Dark Side Points that are atoned for already, before a new one can start the count again."""

    def log(self, entry: Entry, label: str, outcome: str, by: User) -> None:
        """Note in the table's log the roll that led to this entry. Undoing the entry strikes it out."""

    def may_yet_fall(self, *characters: Character) -> list[Character]:
        """Those for whom a roll to fall waits to be made, or its fall to be confirmed."""

    def awaits_judgement(self, character: Character) -> bool:
        """Whether the GM has yet to say if a power, or the lure, brought them a Dark Side Point."""

    def is_dead(self, character: str = "pk") -> Exists:
        """A condition for a query, in which `character` is the field that holds their id."""

    def has_died(self, character: Character) -> bool: ...

    def has_a_fight(self, campaign: Campaign) -> bool:
        """Whether one is running."""

    def open_questions(self, campaign: Campaign) -> QuerySet[Any]:
        """What waits for the GM's word, or for a roll to fall."""

    def wounds(self, campaign: Campaign) -> dict[Character, Wound]:
        """Those of the party who are hurt."""

    def rolls_under(self, spendings: Sequence[Entry]) -> dict[int, list[str]]:
        """By each entry's id, the rolls that its Force Point doubled or paid for."""


_referee: Referee


def appoint(referee: Referee) -> None:
    global _referee
    _referee = referee


def appointed() -> Referee:
    return _referee


def alive(characters: QuerySet[Character]) -> QuerySet[Character]:
    """The dead stay in play, since a power can still save them. But they get nothing, and neither train nor teach."""
    return characters.exclude(_referee.is_dead())


def is_dead(character: Character) -> bool:
    return _referee.has_died(character)


def require_alive(character: Character) -> None:
    if is_dead(character):
        text = f"{character} is dead. If they live after all, set their injury under Damage and healing."
        raise Refusal(text, code=Code.DEAD)
