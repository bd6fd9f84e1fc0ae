"""Finds everything in a campaign that rests on one skill."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from campaigns.models import Campaign
from characters.creation.draft import Draft
from characters.creation.opening import Opening
from characters.rules.rulebook import templates
from characters.sheet.character import ACCEPTED
from characters.sheet.holdings import StatValue
from characters.training.models import Training
from d6.rulebook import Rulebook
from d6.stats import Kind, Stat, parent_skill


class Use(NamedTuple):
    where: str
    kind: str  # what it takes the skill to be: ordinary, advanced or of the Force


def uses_of(name: str, campaign: Campaign, book: Rulebook) -> Iterator[Use]:
    """`book` is the rulebook by which the campaign's sheets and drafts were written."""

    def among(stats: Iterable[Stat], where: str, book: Rulebook = book) -> Iterator[Use]:
        for stat in stats:
            if stat.kind in (Kind.SKILL, Kind.ADVANCED, Kind.FORCE) and stat.name == name:
                yield Use(where, stat.kind)
            elif stat.kind == Kind.SPECIALIZATION and parent_skill(stat.name) == name and name in book.skills:
                yield Use(where, book.skills[name].stat.kind)

    held = StatValue.objects.filter(character__campaign=campaign, name__startswith=name)
    for row in held.select_related("character").order_by("character"):
        yield from among([row.stat], f"{row.character}'s sheet")

    for training in Training.objects.open().filter(character__campaign=campaign).select_related("character"):
        yield from among([training.step.stat], f"{training.character}'s queue")

    openings = Opening.objects.filter(character__campaign=campaign).exclude(character__status__in=ACCEPTED)
    for opening in openings.select_related("character"):
        stats = [*opening.numbers.stats, *([opening.under_way.step.stat] if opening.under_way else [])]
        yield from among(stats, f"{opening.character}'s sheet", opening.numbers.extend(book))

    for draft in Draft.objects.filter(author__campaign=campaign).select_related("author__user"):
        build = draft.build
        stats = [
            *(book.skills[skill].stat for skill in build.skills if skill in book.skills),
            *(Stat(Kind.SPECIALIZATION, skill) for skill in build.specializations),
            *(Stat(Kind.FORCE, skill) for skill in build.force_skills),
        ]
        yield from among(stats, f"a draft of {draft.author}'s")

    for template in templates(campaign).values():
        yield from among((Stat(Kind.FORCE, skill) for skill in template.force_skills), f"the template {template.name}")
