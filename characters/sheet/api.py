"""A character as every game has one, and how a route finds it."""

from datetime import datetime
from typing import Any, Self

from django.db.models import QuerySet
from ninja import Query
from pydantic import BaseModel, Field

from campaigns.api.bearer import Call, admit
from campaigns.api.routes import TokenRouter
from campaigns.api.shapes import Paging
from campaigns.games import GameName
from campaigns.models import Member
from characters.sheet import loading
from characters.sheet.character import Character
from characters.sheet.game import game_of
from characters.sheet.holdings import Amounts, Currency, balances_of
from characters.sheet.ledger import Entry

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
        return cls.of_row(character, character.owner, character.balances(), member, **more)

    @classmethod
    def of_row(cls, row: Any, owner: Member | None, held: Amounts, member: Member, **more: Any) -> Self:
        return cls(
            id=row.pk,
            campaign=row.campaign_id,
            name=row.name,
            kind=row.kind,
            status=row.status,
            player=str(owner) if owner else None,
            yours=row.owner_id == member.pk,
            balances={CURRENCIES[currency]: held[currency] for currency in game_of(member.campaign).currencies},
            **more,
        )


def described(characters: QuerySet[Character], member: Member) -> list[CharacterOut]:
    """From bare rows, since a GM may have thousands."""
    rows = characters.values_list("pk", "campaign_id", "name", "kind", "status", "owner_id", named=True)
    owners = Member.objects.select_related("user").in_bulk({row.owner_id for row in rows} - {None})
    held = balances_of([row.pk for row in rows])
    return [CharacterOut.of_row(row, owners.get(row.owner_id), held[row.pk], member) for row in rows]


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


router = TokenRouter("Sheets")


class LineOut(BaseModel):
    currency: str = Field(examples=["character_points"])
    amount: int
    balance: int = Field(description="After the entry.")


class ChangeOut(BaseModel):
    kind: str = Field(examples=["force"])
    name: str = Field(examples=["control"])
    before: str | None = Field(description="As the sheet writes it. Null where it was not on the sheet.")
    after: str | None


class EntryOut(BaseModel):
    sequence: int = Field(description="Counts this ledger's entries from 1.")
    kind: str = Field(examples=["award"])
    summary: str
    reason: str
    by: str
    created_at: datetime
    day: int
    elsewhere: str | None = Field(description="Where and when it was written, if that was in another campaign.")
    lines: list[LineOut]
    changes: list[ChangeOut]
    undone: bool

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(
            sequence=entry.sequence,
            kind=entry.kind,
            summary=entry.summary,
            reason=entry.reason,
            by=str(entry.actor),
            created_at=entry.created_at,
            day=entry.day,
            elsewhere=entry.elsewhere or None,
            lines=[
                LineOut(currency=CURRENCIES[Currency(line.currency)], amount=line.amount, balance=line.balance)
                for line in entry.lines.all()
            ],
            changes=[
                ChangeOut(
                    kind=stat.kind,
                    name=stat.name,
                    before=stat.show(before) if before else None,
                    after=stat.show(after) if after else None,
                )
                for stat, before, after in entry.changes
            ],
            undone=entry.is_undone,
        )


class LedgerOut(BaseModel):
    entries: list[EntryOut]
    next_cursor: str | None


@router.reads("/characters/{int:character_id}/ledger", "A character's ledger, newest first")
def ledger(request: Call, character_id: int, paging: Query[Paging]) -> LedgerOut:
    character, member = visible_character(request, character_id)
    secrets = game_of(member.campaign).secrets(character, member)
    entries = character.entries.select_related("actor", "undone_by").prefetch_related("lines")
    page, cursor = paging.cut(entries, by="sequence")
    return LedgerOut(entries=[EntryOut.of(secrets.redact(entry)) for entry in page], next_cursor=cursor)
