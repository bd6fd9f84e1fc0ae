"""The rules as one campaign plays them. A secret power is in a rulebook only where that was asked for."""

from campaigns.models import Campaign, Member
from characters.rules.lore import amended, lore
from characters.rules.own_rules import own_rules
from d6.powers import FORCE_SKILLS
from d6.rulebook import Rulebook
from d6.species import Template
from powers import tables
from powers.catalogue import built_in


def default_rulebook() -> Rulebook:
    return Rulebook(built_in(), skills=tables.skills(), species=tables.species())


def rulebook(campaign: Campaign, *, with_secrets: bool = False) -> Rulebook:
    """The built-in tables, with the campaign's own additions and corrections laid over them."""
    own = own_rules(campaign)
    return Rulebook(
        powers=amended(campaign, own).catalogue if with_secrets else lore(campaign, own).common,
        rules=campaign.rules,
        skills={
            **tables.skills(),
            **{skill.name: skill.as_skill() for skill in own.skills if not skill.is_force_skill},
        },
        species={**tables.species(), **{species.name: tables.read_species(species.row) for species in own.species}},
        force_skills=(*FORCE_SKILLS, *(skill.name for skill in own.skills if skill.is_force_skill)),
    )


def rulebook_for(member: Member) -> Rulebook:
    """For what only this member will see, or chooses: a GM's has the secrets."""
    return rulebook(member.campaign, with_secrets=member.is_gm)


def templates(campaign: Campaign) -> dict[str, Template]:
    """Apart from the rulebook, which every sheet loads, because only a new character needs them."""
    return {**tables.templates(), **{own.name: tables.read_template(own.row) for own in campaign.own_templates.all()}}
