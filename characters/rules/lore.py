"""A campaign's powers, and how many of them its party may know of."""

from functools import lru_cache

from campaigns.models import Campaign
from characters.rules.own_rules import OwnRules, own_rules
from powers.catalogue import built_in
from powers.own.edition import Amendment, Edition
from powers.own.lore import Lore, lore_of


def lore(campaign: Campaign, own: OwnRules | None = None) -> Lore:
    own = own or own_rules(campaign)
    return lore_of(_edition(own.amendments, campaign.rules.reup_powers), own.found)


@lru_cache(maxsize=256)
def _edition(amendments: tuple[Amendment, ...], reup: bool) -> Edition:
    """The rows themselves are the cache's key, so campaigns that changed nothing share one."""
    return Edition(built_in(), amendments, reup=reup)
