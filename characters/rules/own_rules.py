"""What a campaign has added to the game's tables or changed in them."""

from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Q

from campaigns import batch
from campaigns.models import Campaign
from campaigns.writes import open_write
from characters.rules.models import OwnSkill, OwnSpecies
from d6.stats import Kind
from powers.own.catalogue import Amendment


class OwnRules(NamedTuple):
    amendments: tuple[Amendment, ...]
    skills: list[OwnSkill]
    species: list[OwnSpecies]


def own_rules(campaign: Campaign) -> OwnRules:
    if (write := open_write(campaign.pk)) and write.invalidates_rules:
        return batch.cached(("own rules", campaign.pk), lambda: _read(campaign))
    key = f"own-rules:{campaign.pk}"
    rules: OwnRules
    revision, rules = cache.get(key, (None, None))
    if revision != campaign.rules_revision:
        rules = _read(campaign)
        # Unless this instance is out of date: the rows may then be ones that are yet to be rolled back.
        if Campaign.objects.filter(pk=campaign.pk, rules_revision=campaign.rules_revision).exists():
            cache.set(key, (campaign.rules_revision, rules))
    return rules


def _read(campaign: Campaign) -> OwnRules:
    amendments = tuple(Amendment(*row) for row in campaign.own_powers.values_list(*Amendment._fields))
    skills, species = OwnSkill.objects.filter(campaign=campaign.pk), OwnSpecies.objects.filter(campaign=campaign.pk)
    return OwnRules(amendments, list(skills), list(species))


def powers_found(campaign: Campaign, own: OwnRules) -> frozenset[str]:
    """Those on the party's sheets, and in the steps that it is taking, took or taught. Only secrets need this."""
    if not any(amendment.secret for amendment in own.amendments):
        return frozenset()
    cast = campaign.characters.order_by()
    held = cast.filter(kind="player", stat_rows__kind__in=[Kind.POWER, Kind.PICKS])
    in_the_party = Q(kind="player") | Q(trainings__teacher__kind="player")
    steps = cast.filter(in_the_party, trainings__state__in=["pending", "approved", "done"])
    return frozenset(held.values_list("stat_rows__name", flat=True).union(steps.values("trainings__power")))
