"""Who is at the table, who acts when, and the end of a round."""

from typing import Self

from pydantic import BaseModel, Field

from campaigns.api.bearer import Call, membership
from campaigns.api.routes import TokenRouter
from campaigns.games import GameName
from campaigns.models import Member
from d6.fighters import Fighter
from d6.reactions import ABSORB, DODGE, PARRY, Option
from d6.scene import Manner
from play import fights
from play.api.moves import MoveOut
from play.api.sheets import ConditionOut
from play.roster import Roster
from play.screen import Screen

router = TokenRouter("Fights")


class FighterOut(BaseModel):
    key: str = Field(description="A character's is its id.", examples=["12", "extra-5", "ship-3"])
    name: str
    friendly: bool = Field(description="On the party's side.")
    hidden: bool
    down: bool
    weapons: list[str] = Field(description="Empty unless you may attack with it.")
    condition: ConditionOut | None = Field(description="Null for a ship and, to a player, for one of the GM's.")
    damage: str | None = Field(description="A ship's, in words, with the same limit.")

    @classmethod
    def of(cls, fighter: Fighter, roster: Roster, member: Member) -> Self:
        is_known = member.is_gm or fighter.is_party
        return cls(
            key=fighter.key,
            name=fighter.name,
            friendly=fighter.friendly,
            hidden=fighter.hidden,
            down=fighter.actor.is_down,
            weapons=list(roster.arms(fighter.key)) if roster.is_run_by(fighter.key, member) else [],
            condition=ConditionOut.of(fighter.actor, member) if is_known and not fighter.craft else None,
            damage=str(fighter.condition.wear) if is_known and fighter.craft else None,
        )


class PlaceOut(BaseModel):
    key: str = Field(examples=["12", "squad-7"])
    name: str
    initiative: int | None
    fighters: list[str] = Field(description="Their keys.")


class WaitingAttackOut(BaseModel):
    move: int
    text: str
    target: str = Field(description="Its key.")
    reactions: list[str] = Field(description="Those open to it, besides null.", examples=[["dodge", "full dodge"]])


class TableOut(BaseModel):
    round: int | None = Field(description="Null where no fight is running.")
    turn: str | None = Field(description="The key of the place that acts next.")
    order: list[PlaceOut]
    fighters: list[FighterOut] = Field(description="Those in the fight, the party and its ships.")
    waiting: list[WaitingAttackOut] = Field(description="The attacks that you can answer.")

    @classmethod
    def of(cls, member: Member) -> Self:
        screen = Screen(member)
        return cls(
            round=screen.fight.round if screen.fight else None,
            turn=screen.acting.key if screen.acting else None,
            order=[
                PlaceOut(
                    key=each.key, name=str(each), initiative=each.initiative, fighters=[one.key for one in each.members]
                )
                for each in screen.order
            ],
            fighters=[FighterOut.of(each, screen.roster, member) for each in screen.roster.targets_for(member)],
            waiting=[
                WaitingAttackOut(
                    move=pending.move.pk,
                    text=MoveOut.of(pending.move, member).text,
                    target=prompt.target,
                    reactions=list(dict.fromkeys(_name(each.option) for each in prompt.choices if each.option)),
                )
                for pending in screen.waiting
                for prompt in pending.prompts
            ],
        )


def _name(option: Option) -> str:
    skill = option.defence.skill if option.defence.skill in (DODGE, ABSORB) else PARRY
    return skill if option.manner is Manner.DECLARED else f"{option.manner} {skill}"


@router.reads("/campaigns/{int:campaign_id}/table", "Who is at the table, the order, and what waits for you")
def table(request: Call, campaign_id: int) -> TableOut:
    return TableOut.of(membership(request, campaign_id, GameName.D6))


@router.writes("/campaigns/{int:campaign_id}/rounds", "End the round for everyone, in a fight or not (GM)")
def end_round(request: Call, campaign_id: int) -> TableOut:
    member = membership(request, campaign_id, GameName.D6)
    fights.end_round(member.campaign, by=request.user)
    return TableOut.of(member)
