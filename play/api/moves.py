"""What came of a move, as its reader may know it, and taking one back."""

from typing import Self

from pydantic import BaseModel, Field

from campaigns.api.bearer import Call, admit
from campaigns.api.routes import TokenRouter
from campaigns.games import GameName
from campaigns.models import Member
from d6.scripts import Attacking
from play.api.log import RollOut
from play.log import log
from play.models import Move
from play.moves import rounds
from play.scenes import Stored
from play.views import attacks as pages

router = TokenRouter("Fights")


class ResultOut(BaseModel):
    needed: int | None = Field(None, description="The total that hits.")
    hit: bool | None = None
    harm: str | None = Field(None, examples=["unharmed", "mortally wounded", "lightly damaged"])


class TargetOut(ResultOut):
    target: str = Field(description="Its key.")


class MoveOut(ResultOut):
    """`needed`, `hit` and `harm` are those of an attack's first result, and null until there is one."""

    id: int
    text: str = Field(description="All of it in a line, fit to show.")
    waiting: bool = Field(description="For somebody's reaction.")
    taken_back: bool
    results: list[TargetOut] = Field(description="Of an attack: one for each shot at each target.")
    rolls: list[RollOut] = Field(description="Its entries in the log.")

    @classmethod
    def of(cls, move: Move, member: Member) -> Self:
        rolls = [RollOut.of(roll) for roll in log(member).filter(move=move).order_by("id")]
        knows_all = member.is_gm or (not move.account and move.is_own(member))
        results = _results(Stored.of(move), member) if move.scene else []
        return cls(
            id=move.pk,
            text=" ".join((f"{move}.", *move.outcome) if knows_all else (roll.text for roll in rolls)),
            waiting=move.waiting,
            taken_back=move.taken_back,
            results=results,
            rolls=rolls,
            **results[0].model_dump(exclude={"target"}) if results and not move.waiting else {},
        )


def _results(stored: Stored, member: Member) -> list[TargetOut]:
    if not isinstance(stored.script, Attacking):
        return []
    hidden = [] if member.is_gm else stored.hidden
    # What an attack needs tells of its weapon, its range and its scale.
    is_known = stored.script.attack.shots[0].attacker not in hidden
    return [
        TargetOut(target=target, needed=needed if is_known else None, hit=hit, harm=harm)
        for target, needed, hit, harm in stored.outcome.results
        if target not in hidden
    ]


def visible_move(call: Call, move_id: int) -> tuple[Move, Member]:
    move, member = pages.visible_move(call, move_id)
    admit(call, member.campaign, GameName.D6)
    return move, member


@router.reads("/moves/{int:move_id}", "An attack or another move, as it now stands")
def move(request: Call, move_id: int) -> MoveOut:
    return MoveOut.of(*visible_move(request, move_id))


@router.writes("/moves/{int:move_id}/take-back", "Take a move back, for everyone whom it touched")
def take_back(request: Call, move_id: int) -> MoveOut:
    move, member = visible_move(request, move_id)
    first = rounds.take_back_move(move.first, by=request.user)
    first.refresh_from_db()
    return MoveOut.of(first, member)
