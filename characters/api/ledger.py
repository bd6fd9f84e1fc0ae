"""A character's ledger, in any game."""

from datetime import datetime
from typing import Self

from ninja import Query
from pydantic import BaseModel, Field

from campaigns.api.bearer import Call
from campaigns.api.routes import TokenRouter
from campaigns.api.shapes import Paging
from characters.api.cast import CURRENCIES, visible_character
from characters.models import Currency, Entry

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
    character, _ = visible_character(request, character_id)
    entries = character.entries.select_related("actor", "undone_by").prefetch_related("lines")
    page, cursor = paging.cut(entries, by="sequence")
    return LedgerOut(entries=list(map(EntryOut.of, page)), next_cursor=cursor)
