"""What a campaign has added to the game's tables or changed in them, read in one query."""

from typing import TYPE_CHECKING, Any, NamedTuple

from django.apps import apps
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Case, Q, QuerySet, When

from campaigns.bundle import Bundle, Parts, Slot
from campaigns.memory import remembered
from campaigns.models import Campaign
from d6.stats import Kind
from powers.models import OwnPower
from powers.own.catalogue import Amendment

if TYPE_CHECKING:
    from characters.rules.models import OwnSkill, OwnSpecies


class OwnRules(NamedTuple):
    amendments: tuple[Amendment, ...]
    found: frozenset[str]  # left empty where there are no secrets
    skills: list["OwnSkill"]
    species: list["OwnSpecies"]

    @property
    def size(self) -> int:
        return 5_000 * (1 + len(self.amendments) + len(self.skills) + len(self.species))


def own_rules(campaign: Campaign) -> OwnRules:
    def read() -> OwnRules:
        powers, skills, species = _rows(campaign=campaign.pk).values()
        amendments = tuple(Amendment(*(getattr(power, name) for name in Amendment._fields)) for power in powers)
        found = next((power.found for power in powers if power.found), ())
        return OwnRules(amendments, frozenset(found), skills, species)

    return remembered(campaign, "own rules", read, size=lambda rules: rules.size)


@Bundle
def _rows(campaign: Slot) -> Parts:
    found = Case(When(secret=True, then=ArraySubquery(_met_by_the_party(campaign))))
    return {
        "powers": OwnPower.objects.filter(campaign=campaign).annotate(found=found),
        "skills": _all("OwnSkill").filter(campaign=campaign),
        "species": _all("OwnSpecies").filter(campaign=campaign),
    }


def _met_by_the_party(campaign: Slot) -> QuerySet[Any]:
    """The names of the powers on the party's sheets, and in the steps that it is taking, took or taught."""
    party = Q(character__campaign=campaign, character__kind="player")
    taught = Q(character__campaign=campaign, teacher__kind="player")
    held: QuerySet[Any] = _all("StatValue").filter(party, kind__in=[Kind.POWER, Kind.PICKS]).values("name")
    steps = _all("Training").order_by().filter(party | taught, state__in=["pending", "approved", "done"])
    return held.union(steps.values("power"))


def _all(model: str) -> QuerySet[Any]:
    """By name, because these models import the rulebook, which imports this."""
    return QuerySet(apps.get_model("characters", model))
