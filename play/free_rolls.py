"""The roll that belongs to no sheet."""

from random import Random

from campaigns.models import Campaign, User
from d6.pools import Pool, Term, Working
from play.models import DICE, Roll


def roll_freely(
    campaign: Campaign,
    pool: Pool,
    *,
    by: User,
    label: str = "",
    secret: bool = False,
    difficulty: int | None = None,
    dice: Random = DICE,
) -> Roll:
    with campaign.locked():
        member = campaign.member(by)
        if secret:
            member.require_gm()
        who, working = "The GM" if member.is_gm else str(member), Working((Term("", pool),))
        return Roll.objects.record(
            campaign, who, label, working, by=by, secret=secret, dice=dice, difficulty=difficulty
        )
