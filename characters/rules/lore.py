"""Loads a campaign's powers for every sheet: one query, and the rest is cached."""

from functools import lru_cache
from typing import Any

from django.apps import apps
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Case, Q, QuerySet, When

from campaigns.models import Campaign
from d6.stats import Kind
from powers.catalogue import built_in
from powers.own.edition import Amendment, Edition
from powers.own.lore import Lore, lore_of


def lore(campaign: Campaign) -> Lore:
    """The rows themselves are the cache's key, so no write, rollback or second process can leave it stale."""
    found = Case(When(secret=True, then=ArraySubquery(_met_by_the_party(campaign))))
    rows = list(campaign.own_powers.values_list(*Amendment._fields, found))
    edition = _edition(tuple(Amendment(*row[:-1]) for row in rows), campaign.rules.reup_powers)
    return lore_of(edition, frozenset(next((row[-1] for row in rows if row[-1]), ())))


@lru_cache(maxsize=256)
def _edition(amendments: tuple[Amendment, ...], reup: bool) -> Edition:
    return Edition(built_in(), amendments, reup=reup)


def _met_by_the_party(campaign: Campaign) -> QuerySet[Any]:
    """The names of the powers on the party's sheets, and in the steps that it took or taught."""
    # By name, because these models import the rulebook, which imports this.
    stats, steps = (apps.get_model("characters", model).objects.order_by() for model in ("StatValue", "Training"))
    party = Q(character__campaign=campaign, character__kind="player")
    taught = Q(character__campaign=campaign, teacher__kind="player")
    held: QuerySet[Any] = stats.filter(party, kind__in=[Kind.POWER, Kind.PICKS]).values("name")
    return held.union(steps.filter(party | taught).values("power"))
