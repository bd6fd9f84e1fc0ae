"""A whole sheet's numbers, as they are entered on one form or stored until the GM accepts them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from campaigns.models import Campaign
from campaigns.refusal import Code, Refusal
from characters.rules.models import THE_FORCE
from characters.rules.rulebook import rulebook
from characters.sheet.holdings import Currency
from d6.powers import Catalogue, Power
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.skills import Skill, parse_needs, write_needs
from d6.stats import Stat
from d6.words import listed
from powers.own.catalogue import blank
from powers.own.values import Values, power_from, values_of


class NewPower(NamedTuple):
    """A power that a sheet names and the campaign lacks. Its rules are for the GM to write."""

    name: str
    skills: tuple[str, ...]
    description: str = ""

    @property
    def values(self) -> Values:
        rolls = {skill: {"base": "Moderate"} for skill in self.skills}
        paragraphs = list(filter(str.strip, self.description.splitlines()))
        words = {"summary": "The GM has yet to write its rules.", "description": paragraphs}
        return values_of(blank(self.name)) | words | {"rolls": rolls}

    def as_power(self) -> Power:
        return power_from(self.values, blank(self.name))


@dataclass(frozen=True)
class Numbers:
    stats: Mapping[Stat, int] = field(default_factory=dict)
    balances: Mapping[Currency, int] = field(default_factory=dict)
    own_skills: tuple[Skill, ...] = ()  # on the sheet, but not yet in the campaign's list
    own_powers: tuple[NewPower, ...] = ()  # likewise

    def extend(self, book: Rulebook) -> Rulebook:
        """The rulebook as it will be once these numbers are accepted."""
        if new := [power.as_power() for power in self.own_powers if not book.powers.find(power.name)]:
            book = replace(book, powers=Catalogue([*book.powers.values(), *new]))
        skills = [skill for skill in self.own_skills if skill.name not in (*book.skills, *book.force_skills)]
        return replace(
            book,
            skills={**{skill.name: skill for skill in skills if skill.attribute != THE_FORCE}, **book.skills},
            force_skills=(*book.force_skills, *(skill.name for skill in skills if skill.attribute == THE_FORCE)),
        )

    def add_own_skills(self, campaign: Campaign) -> None:
        if not self.own_skills:
            return
        book = rulebook(campaign)
        campaign.write.changes_tables()
        for skill in self.own_skills:
            if skill.name not in (*book.skills, *book.force_skills):
                campaign.own_skills.create(
                    name=skill.name, attribute=skill.attribute, advanced=skill.advanced, needs=write_needs(skill.needs)
                )

    def to_json(self) -> dict[str, Any]:
        return {
            "stats": [[*stat, value] for stat, value in self.stats.items() if value],
            "balances": dict(self.balances),
            "own_skills": [[s.name, s.attribute, s.advanced, write_needs(s.needs)] for s in self.own_skills],
            "own_powers": [[name, list(skills), text] for name, skills, text in self.own_powers],
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Numbers":
        return cls(
            {Stat(kind, name): value for kind, name, value in stored.get("stats", ())},
            {Currency(currency): amount for currency, amount in stored.get("balances", {}).items()},
            tuple(
                Skill(name, attribute, advanced, parse_needs(needs))
                for name, attribute, advanced, needs in stored.get("own_skills", ())
            ),
            tuple(NewPower(name, tuple(skills), text) for name, skills, text in stored.get("own_powers", ())),
        )


def require_a_place_for_each_skill(sheet: Sheet, book: Rulebook) -> None:
    """Of a character from another campaign. A rating that the rulebook doesn't list is never shown or rolled."""
    if unknown := sorted(str(stat) for stat in sheet.stats if not book.lists(stat)):
        raise Refusal(
            f"{sheet.name} has {listed(unknown[:5])}, which this campaign lacks, or has as another kind of skill.",
            "Its GM can put that right under “Species and skills”.",
            code=Code.UNKNOWN_NAME,
        )
