from campaigns.models import Campaign
from characters import tables
from d6.powers import FORCE_SKILLS
from d6.rulebook import Rulebook
from d6.templates import Template
from powers.catalogue import built_in


def default_rulebook() -> Rulebook:
    return Rulebook(built_in(), skills=tables.skills(), species=tables.species())


def rulebook(campaign: Campaign) -> Rulebook:
    """The built-in tables, with the campaign's own additions and corrections laid over them."""
    rules = campaign.rules
    own_skills = list(campaign.own_skills.all())
    return Rulebook(
        powers=built_in(reup=rules.reup_powers),
        rules=rules,
        skills={
            **tables.skills(),
            **{skill.name: skill.as_skill() for skill in own_skills if not skill.is_force_skill},
        },
        species={**tables.species(), **{own.name: tables.read_species(own.row) for own in campaign.own_species.all()}},
        force_skills=(*FORCE_SKILLS, *(skill.name for skill in own_skills if skill.is_force_skill)),
    )


def templates(campaign: Campaign) -> dict[str, Template]:
    """Apart from the rulebook, which every sheet loads, because only a new character needs them."""
    return {**tables.templates(), **{own.name: tables.read_template(own.row) for own in campaign.own_templates.all()}}
