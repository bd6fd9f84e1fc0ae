"""The table's log, in any game."""

from collections.abc import Callable
from typing import Any, Literal, Self

from ninja import Query
from pydantic import BaseModel, Field

from campaigns.api.bearer import Call, membership
from campaigns.api.rolls import LoggedRollOut
from campaigns.api.routes import TokenRouter
from campaigns.api.shapes import Paging
from campaigns.games import GameName
from mettle.api.rolls import MettleRollOut
from play.api.rollable import plain
from play.log import log
from play.models import Roll

router = TokenRouter("Campaigns")


class RollOut(LoggedRollOut):
    game: Literal["d6"]
    code: str = Field(description="The pool that was thrown.", examples=["4D+1"])
    working: str = Field(examples=["5D+1 blaster, −1D wounded"])
    difficulty: int | None
    dice: list[int] = Field(description="All but the wild die.")
    wild_die: list[int] = Field(description="Each of its throws.")
    mishap: bool = Field(description="Whether the wild die showed a 1.")
    removed: list[int] = Field(description="The faces that a mishap took from the total.")
    bought_dice: list[int] = Field(description="With Character Points.")
    lure: str | None = Field(description="`accepted` or `refused`, where the dark side made an offer.")

    @classmethod
    def of(cls, roll: Roll, **more: Any) -> Self:
        thrown = roll.throw
        highest = [] if thrown.removed is None else [thrown.plain[thrown.removed]]
        return cls.logged(
            roll,
            game="d6",
            total=None if roll.is_note else roll.total,
            succeeded=roll.succeeded,
            code="" if roll.is_note else plain(roll.pool),
            working="" if roll.is_note else str(roll.working),
            difficulty=roll.difficulty,
            dice=thrown.plain,
            wild_die=thrown.wild,
            mishap=thrown.is_mishap,
            removed=[1, *highest] if thrown.is_mishap and thrown.removes else [],
            bought_dice=roll.bought_faces,
            lure=roll.lure or None,
            **more,
        )


class LogOut(BaseModel):
    rolls: list[RollOut | MettleRollOut]
    next_cursor: str | None


SHAPES: dict[str, Callable[[Any], RollOut | MettleRollOut]] = {
    GameName.D6: RollOut.of,
    GameName.METTLE: MettleRollOut.of,
}


@router.reads("/campaigns/{int:campaign_id}/log", "The roll log, newest first. Only a GM's has the secret rolls")
def roll_log(request: Call, campaign_id: int, paging: Query[Paging]) -> LogOut:
    member = membership(request, campaign_id)
    page, cursor = paging.cut(log(member), by="id")
    return LogOut(rolls=list(map(SHAPES[member.campaign.game], page)), next_cursor=cursor)
