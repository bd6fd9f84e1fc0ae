"""The log of rolls, in either game."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

import mettle.models
from campaigns.games import GameName
from campaigns.models import Member
from campaigns.models.logged_roll import LoggedRoll, LogQuerySet
from play.models import Roll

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
