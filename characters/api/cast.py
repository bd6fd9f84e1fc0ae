"""A character as every game has one, and how a route finds it."""

from typing import Any, Self

from django.db.models import QuerySet
from pydantic import BaseModel, Field

from campaigns.api.bearer import Call, admit
from campaigns.games import GameName
from campaigns.models import Member
from characters.game import game_of
from characters.models import Character, Currency
from characters.views import loading

CURRENCIES = {
    Currency.CP: "character_points",
    Currency.DAYS: "days",
    Currency.FP: "force_points",
    Currency.DSP: "dark_side_points",
    Currency.CREDITS: "credits",
    Currency.OWED: "character_points_owed",
    Currency.WITHHELD: "character_points_withheld",
    Currency.XP: "experience_points",
}


class CharacterOut(BaseModel):
    id: int
    campaign: int
    name: str
    kind: Character.Kind
    status: Character.Status
    player: str | None = Field(description="The account that plays it, unless the GM keeps the sheet.")
    yours: bool
    balances: dict[str, int] = Field(description="Each of the game's currencies.", examples=[{"character_points": 5}])

    @classmethod
    def of(cls, character: Character, member: Member, **more: Any) -> Self:
        held = character.balances()
        return cls(
            id=character.pk,
            campaign=character.campaign_id,
            name=character.name,
            kind=Character.Kind(character.kind),
            status=Character.Status(character.status),
            player=str(character.owner) if character.owner else None,
            yours=character.owner_id == member.pk,
            balances={CURRENCIES[currency]: held[currency] for currency in game_of(member.campaign).currencies},
            **more,
        )


def described(characters: QuerySet[Character], member: Member) -> list[CharacterOut]:
    loaded = characters.select_related("owner__user").prefetch_related("balance_rows")
    return [CharacterOut.of(character, member) for character in loaded]


def in_the_care_of(member: Member) -> QuerySet[Character]:
    """Those that the member manages: for a GM, all."""
    return member.campaign.characters.all() if member.is_gm else member.characters.all()


def submitted_sheets(member: Member) -> list[CharacterOut]:
    return described(in_the_care_of(member).filter(status=Character.Status.SUBMITTED), member)


def visible_character(call: Call, character_id: int, game: GameName | None = None) -> tuple[Character, Member]:
    character, member = loading.visible_character(call, character_id)
    admit(call, member.campaign, game)
    return character, member


def managed_character(call: Call, character_id: int, game: GameName) -> tuple[Character, Member]:
    character, member = visible_character(call, character_id, game)
    character.require_manager(member)
    character.require_active()
    return character, member
