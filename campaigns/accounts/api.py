from typing import Self

from pydantic import BaseModel, Field

from campaigns.api.bearer import Call
from campaigns.api.routes import TokenRouter
from campaigns.games import GameName
from campaigns.models import Member, Role

router = TokenRouter("Campaigns")


class SeatOut(BaseModel):
    """A campaign, and your place in it."""

    id: int
    name: str
    game: GameName
    role: Role
    day: int = Field(description="Of the campaign's calendar.")

    @classmethod
    def of(cls, member: Member, **more: object) -> Self:
        campaign = member.campaign
        game, role = GameName(campaign.game), Role(member.role)
        return cls(id=campaign.pk, name=campaign.name, game=game, role=role, day=campaign.day, **more)


class TokenOut(BaseModel):
    name: str
    read_only: bool
    campaign: int | None = Field(description="The only one that it reaches, if it was made for one.")


class MeOut(BaseModel):
    name: str
    token: TokenOut
    campaigns: list[SeatOut]


@router.reads("/me", "Whose token this is, and the campaigns that it reaches")
def me(request: Call) -> MeOut:
    token, memberships = request.auth, request.user.memberships.select_related("campaign")
    return MeOut(
        name=str(request.user),
        token=TokenOut(name=token.name, read_only=token.read_only, campaign=token.campaign_id),
        campaigns=[SeatOut.of(member) for member in memberships if token.reaches(member.campaign_id)],
    )
