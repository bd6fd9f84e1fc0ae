"""A campaign's powers, and how many of them its party may know of."""

import re
from datetime import datetime
from functools import lru_cache

from django.db.models import Q, QuerySet

from campaigns.models import Campaign, Event, Member, Notice, Role
from characters.rules.own_rules import OwnRules, own_rules, powers_found
from characters.sheet.character import Character
from characters.sheet.holdings import stats_of
from characters.sheet.secrets import Secrets
from powers.catalogue import built_in
from powers.own.catalogue import AmendedCatalogue, Amendment, Discoveries, discoveries_of


def lore(campaign: Campaign, own: OwnRules | None = None) -> Discoveries:
    catalogue = amended(campaign, own or own_rules(campaign))
    return discoveries_of(catalogue, powers_found(campaign, _secrets(catalogue)))


def is_secret(campaign: Campaign, power: str) -> bool:
    """Whether or not the party has found it."""
    return power in _secrets(amended(campaign, own_rules(campaign)))


def _secrets(catalogue: AmendedCatalogue) -> frozenset[str]:
    return discoveries_of(catalogue, frozenset()).unfound


def amended(campaign: Campaign, own: OwnRules) -> AmendedCatalogue:
    return _amended(own.amendments, campaign.rules.reup_powers)


def secret_powers(member: Member) -> frozenset[str]:
    """Those to mark as secret on this member's pages. A player's pages don't have them."""
    return lore(member.campaign).unfound if member.is_gm else frozenset()


def secrets_from(member: Member, character: Character) -> Secrets:
    """Whoever may open a sheet may see the powers that it holds."""
    if member.is_gm or not (party := lore(member.campaign)).unspoken:
        return Secrets()
    held = {stat.name for stat in stats_of([character.pk])[character.pk]}
    return Secrets(party.unspoken - held, known=[*party.common, *held])


def hide_in_news(campaign: Campaign, since: datetime, already: frozenset[str] = frozenset()) -> None:
    """Take the names of powers that have become secret out of the players' news. The caller holds the lock."""
    party = lore(campaign)
    secrets = Secrets(party.unspoken, known=party.common)
    news = Notice.objects.filter(member__campaign=campaign, member__role=Role.PLAYER, created_at__gte=since)
    names_one = Q()
    for power in party.unspoken - already:  # far quicker than one regular expression
        names_one |= Q(text__contains=power)
    naming = list(news.filter(names_one))
    for notice in naming:
        notice.text = secrets.hidden_in(notice.text)
    Notice.objects.bulk_update(naming, ["text"])


def chronicle_for(member: Member) -> QuerySet[Event]:
    """A player's leaves out the changes of rule that name a secret power, which may not have been one at the time."""
    events = member.campaign.events.all()
    if member.is_gm or not (secrets := lore(member.campaign).unspoken):
        return events
    any_name = "|".join(map(re.escape, secrets))
    return events.exclude(kind=Event.Kind.RULES_CHANGED, text__regex=rf" ({any_name})[ ,.]")


@lru_cache(maxsize=256)
def _amended(amendments: tuple[Amendment, ...], reup: bool) -> AmendedCatalogue:
    """The rows themselves are the cache's key, so campaigns that changed nothing share one."""
    return AmendedCatalogue(built_in(), amendments, reup=reup)
