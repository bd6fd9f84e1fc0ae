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
from d6.scene import in_sentences
from mettle.api.rolls import MettleRollOut
from play.api.rollable import plain
from play.log import log
from play.models import Roll

router = TokenRouter("Campaigns")


class SceneStepOut(BaseModel):
    who: str
    text: str = Field(examples=["Blaster pistol 4D: 3 5 1, wild 4", "hit (13 against 10)"])
    total: int | None = Field(description="Null for what came of a roll.")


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
    move: int | None = Field(description="The id of the move that made it.")
    outcome: list[str] = Field(description="What came of it, a sentence each.")
    steps: list[SceneStepOut] = Field(
        description="Of an attack or the like, which is one entry: its rolls and results."
    )

    @classmethod
    def of(cls, roll: Roll, **more: Any) -> Self:
        thrown = roll.throw
        highest = [] if thrown.removed is None else [thrown.plain[thrown.removed]]
        more.setdefault("outcome", in_sentences(roll.lines) or roll.outcome)
        logged = cls.logged(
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
            move=roll.move_id,
            steps=[SceneStepOut(who=line.who, text=line.in_full, total=line.total) for line in roll.lines],
            **more,
        )
        if roll.lines:  # the stored words are the players'
            logged.who, logged.label = roll.heading
            logged.text = " ".join((f"{logged.who}: {logged.label}.", *logged.outcome))
        return logged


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
