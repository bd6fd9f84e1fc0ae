from campaigns.models import Campaign
from characters import tables
from d6.powers import FORCE_SKILLS
from d6.rulebook import Rulebook
from powers.catalogue import built_in


def default_rulebook() -> Rulebook:
    return Rulebook(built_in(), skills=tables.skills(), species=tables.species())


def rulebook(campaign: Campaign) -> Rulebook:
    """The built-in tables, with the campaign's own additions and corrections laid over them."""
    rules = campaign.rules
    own = list(campaign.own_skills.all())
    return Rulebook(
        powers=built_in(reup=rules.reup_powers),
        rules=rules,
        skills={**tables.skills(), **{skill.name: skill.as_skill() for skill in own if not skill.is_force_skill}},
        species=tables.species(),
        force_skills=(*FORCE_SKILLS, *(skill.name for skill in own if skill.is_force_skill)),
    )
