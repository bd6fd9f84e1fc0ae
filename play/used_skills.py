"""A skill that was used in the last adventure trains in no time, and the log knows which were rolled."""

from collections import defaultdict

from campaigns.models import Event
from characters.models import Character
from characters.rules.rulebook import rulebook
from characters.sheet.holdings import stats_of
from d6.stats import Kind, parent_skill
from play.models import Roll


def tick_skills_rolled(ending: Event) -> None:
    """Secret rolls are left out, since a tick would tell the player of them. The caller holds the lock."""
    campaign = ending.campaign
    rolls = Roll.objects.filter(campaign=campaign, secret=False, taken_back=False)
    # A lone player notes an adventure only once it is over, so theirs runs from the end of the one before.
    opener = Event.Kind.ADVENTURE_ENDED if campaign.solo else Event.Kind.ADVENTURE_STARTED
    if start := campaign.events.filter(kind=opener, pk__lt=ending.pk).exclude(adventure=None).order_by("id").last():
        earlier = campaign.rolls.filter(created_at__lt=start.created_at)  # the log's index is by id, not by time
        rolls = rolls.filter(pk__gt=earlier.values_list("pk", flat=True).first() or 0)
    rolled: defaultdict[int, set[str]] = defaultdict(set)
    for character_id, skill in rolls.order_by().values_list("move__character", "terms__0__0").distinct():
        rolled[character_id].add(str(skill).lower())
    for character_id, skills in (
        rolls.order_by().values_list("move__parts__character", "move__parts__skills").distinct()
    ):
        rolled[character_id].update(skills or ())
    if not (party := campaign.characters.party().in_bulk(rolled)):
        return
    ordinary = [name for name, skill in rulebook(campaign, with_secrets=True).skills.items() if not skill.advanced]
    for pk, stats in stats_of(party).items():
        specializations = {stat.name for stat in stats if stat.kind == Kind.SPECIALIZATION}
        # A ship or a weapon may name a specialization, and one who lacks it has used the skill itself.
        used = {name if name in specializations else parent_skill(name) for name in rolled[pk]}
        used &= {*ordinary, *specializations}
        party[pk].used_skills = sorted(used.union(party[pk].used_skills))
    Character.objects.bulk_update(party.values(), ["used_skills"])
