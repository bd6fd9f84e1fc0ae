"""What a campaign has added to the game's tables or changed in them."""

from typing import NamedTuple

from django.db.models import Q

from campaigns.caching import until_changed
from campaigns.models import Campaign
from campaigns.writes import Extent
from characters.rules.models import OwnSkill, OwnSpecies
from d6.stats import Kind
from powers.own.catalogue import Amendment


class OwnRules(NamedTuple):
    amendments: tuple[Amendment, ...]
    skills: list[OwnSkill]
    species: list[OwnSpecies]


def own_rules(campaign: Campaign) -> OwnRules:
    return until_changed(campaign, Extent.TABLES, "own-rules", lambda: _read(campaign))


def _read(campaign: Campaign) -> OwnRules:
    amendments = tuple(Amendment(*row) for row in campaign.own_powers.values_list(*Amendment._fields))
    skills, species = OwnSkill.objects.filter(campaign=campaign.pk), OwnSpecies.objects.filter(campaign=campaign.pk)
    return OwnRules(amendments, list(skills), list(species))


def powers_found(campaign: Campaign, secrets: frozenset[str]) -> frozenset[str]:
    """Those on the party's sheets, and in the steps that it is taking, took or taught."""
    return secrets and until_changed(campaign, Extent.SHEETS, "found", lambda: _met_by_the_party(campaign, secrets))


def _met_by_the_party(campaign: Campaign, powers: frozenset[str]) -> frozenset[str]:
    cast = campaign.characters.order_by()
    held = cast.filter(kind="player", stat_rows__kind__in=[Kind.POWER, Kind.PICKS], stat_rows__name__in=powers)
    in_the_party = Q(kind="player") | Q(trainings__teacher__kind="player")
    steps = cast.filter(in_the_party, trainings__power__in=powers, trainings__state__in=["pending", "approved", "done"])
    return frozenset(held.values_list("stat_rows__name", flat=True).union(steps.values("trainings__power")))
