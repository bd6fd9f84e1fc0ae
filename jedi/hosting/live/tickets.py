"""Who may hold a stream open. These run in a thread, because they use Django's database connection."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import close_old_connections
from django.http.cookie import parse_cookie
from django.utils import timezone

from campaigns.accounts.backend import signed_in_by
from campaigns.models import Member


class Ticket(NamedTuple):
    """What a stream was opened with. The stream ends once any of it has changed."""

    campaign_id: int
    member_id: int
    session_key: str
    password_hash: str


@contextmanager
def _closing_connection() -> Iterator[None]:
    try:
        yield
    finally:
        close_old_connections()


@_closing_connection()
def admit(cookie_header: str, campaign_id: int) -> Ticket | None:
    user = signed_in_by(cookies := parse_cookie(cookie_header))
    if not user or not (member := user.memberships.filter(campaign=campaign_id).first()):
        return None
    return Ticket(campaign_id, member.pk, cookies[settings.SESSION_COOKIE_NAME], user.password)


@_closing_connection()
def revisions(tickets: Collection[Ticket]) -> dict[Ticket, str]:
    """The revision that each holder should be seeing, without the tickets that have lapsed. Two queries for all."""
    sessions = Session.objects.filter(pk__in={ticket.session_key for ticket in tickets}, expire_date__gt=timezone.now())
    signed_in = set(sessions.values_list("pk", flat=True))
    memberships = Member.objects.filter(user__is_active=True).select_related("campaign", "user")
    members = memberships.defer("campaign__house_rules").in_bulk({ticket.member_id for ticket in tickets})
    return {
        ticket: member.campaign.revision_for(member)
        for ticket in tickets
        if ticket.session_key in signed_in
        and (member := members.get(ticket.member_id))
        and member.user.password == ticket.password_hash
    }
