"""Whole sheets, checked against Mettle's limits on their way to the opening and the correction that every game has."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from campaigns.models import Campaign, User
from campaigns.refusal import Refusal
from characters.creation import corrections
from characters.creation.numbers import Numbers
from characters.models import Character, Opening
from mettle.limits import against_new_character, against_sheet
from mettle.sheet import Sheet


def create(
    campaign: Campaign,
    sheet: Sheet,
    *,
    by: User,
    kind: Character.Kind = Character.Kind.PLAYER,
    kept: bool = False,
    player_name: str = "",
    students: Iterable[Character] = (),
) -> Character:
    """The budgets bind the party's characters, whoever makes them, but not the GM's characters and creatures."""
    numbers = _checked(sheet, new=kind == Character.Kind.PLAYER)
    details = {"name": sheet.name, "player_name": player_name}
    return Opening.objects.enter(campaign, numbers, details, by=by, kind=kind, kept=kept, students=students)


def send_again(character: Character, sheet: Sheet, *, by: User) -> None:
    """A copy of one who has been in play is past the budgets, and keeps their XP."""
    opening = character.opening
    numbers = replace(_checked(sheet, new=not opening.broken_limits), balances=opening.numbers.balances)
    opening.submit(numbers, {"name": sheet.name}, by=by, broken_limits=opening.broken_limits)


def correct(character: Character, sheet: Sheet, *, by: User, **terms: Any) -> None:
    """It needs no XP and no teacher, but the cap holds. `terms` are those of `corrections.correct`."""
    corrections.correct(character, _checked(sheet, new=False), {"name": sheet.name}, by=by, **terms)


def _checked(sheet: Sheet, *, new: bool) -> Numbers:
    if against := [*against_sheet(sheet), *(against_new_character(sheet) if new else ())]:
        raise Refusal(*dict.fromkeys(against))
    return Numbers({stat: value for stat, value in sheet.stats.items() if value})
