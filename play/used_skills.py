"""A skill that was used in the last adventure trains in no time, and the log knows which were rolled."""

from collections import defaultdict

from campaigns.models import Event
from d6.stats import Kind
from play.actors import rulebook_of
from play.models import Roll


def tick_skills_rolled(ending: Event) -> None:
    """Secret rolls are left out, since a tick would tell the player of them. The caller holds the lock."""
    campaign = ending.campaign
    start = campaign.events.filter(kind=Event.Kind.ADVENTURE_STARTED).order_by("id").last()
    if not start:
        return
    rolls = Roll.objects.filter(campaign=campaign, created_at__gte=start.created_at, secret=False, taken_back=False)
    rolled: defaultdict[int, set[str]] = defaultdict(set)
    for character_id, skill in rolls.order_by().values_list("move__character", "terms__0__0").distinct():
        rolled[character_id].add(skill)
    for character in campaign.characters.party().filter(pk__in=rolled):
        ordinary = [name for name, skill in rulebook_of(character).skills.items() if not skill.advanced]
        used = rolled[character.pk].intersection([*ordinary, *character.sheet().all(Kind.SPECIALIZATION)])
        character.used_skills = sorted(used.union(character.used_skills))
        character.save(update_fields=["used_skills"])
