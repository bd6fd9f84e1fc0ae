"""The table's log, and the roll that belongs to no sheet."""

from datetime import timedelta
from random import Random
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

import mettle.models
from campaigns.games import GameName
from campaigns.models import Campaign, Member, User
from campaigns.models.logged_roll import LoggedRoll, LogQuerySet
from d6.pools import Pool, Term, Working
from play.models import DICE, Roll

FRESH_FOR = timedelta(seconds=20)
MOST_FRESH = 3
LOGS: dict[str, Any] = {GameName.D6: Roll, GameName.METTLE: mettle.models.Roll}


def log(member: Member) -> QuerySet[Any]:
    rolls: LogQuerySet[Any] = LOGS[member.campaign.game].objects.all()
    return rolls.read_by(member)


def fresh_rolls(member: Member, *, within: timedelta) -> list[LoggedRoll]:
    """What the others have just rolled, to show for a moment on any page."""
    since = timezone.now() - min(within, FRESH_FOR)
    latest = log(member)[:MOST_FRESH]
    return [
        roll for roll in latest if roll.created_at > since and roll.actor_id != member.user_id and not roll.taken_back
    ]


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
