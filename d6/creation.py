"""Making a character: the sheet that a build comes to, what is left to spend, and the limits that it breaks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

from d6.build import Build
from d6.dice import DIE, code, dice_in
from d6.house_rules import HouseRules
from d6.powers import Power
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.species import Sensitivity, Species, Template
from d6.stats import FORCE_SENSITIVE, MOVE, Kind, Stat, parent_skill
from d6.words import counted

POINTS = {
    "cp": "Character Points",
    "fp": "Force Points",
    "dsp": "Dark Side Points",
    "move": "Move",
    "credits": "Credits",
}
PRINTED_ATTRIBUTE_BUDGET = HouseRules().attribute_budget  # which every template has spent already


class Budget(NamedTuple):
    spent: int
    allowed: int

    @property
    def left(self) -> int:
        return self.allowed - self.spent


class PowerOffer(NamedTuple):
    power: Power
    brings: list[str]  # the prerequisites that come with it
    cost: int


def amount(pips: int) -> str:
    """Dice to spend, where `0D+2` would read badly."""
    return counted(pips, "pip") if 0 < pips < DIE else code(pips)


@dataclass(frozen=True)
class Creation:
    """A build, read by a campaign's rules. A GM's character or creature is not `limited`."""

    build: Build
    book: Rulebook
    template: Template | None = None
    limited: bool = True

    @cached_property
    def species(self) -> Species | None:
        return self.book.species_of(Sheet("", species=self.build.species))

    # What it comes to

    @property
    def usual_points(self) -> dict[str, int]:
        rules, template = self.book.rules, self.template
        return {
            "cp": rules.starting_character_points,
            "fp": rules.sensitive_force_points if self.build.force_sensitive else rules.starting_force_points,
            "dsp": template.dark_side_points if template else 0,
            "move": template.move if template else self.species.move.low if self.species else 0,
            "credits": template.credits if template else 0,
        }

    @property
    def points(self) -> dict[str, int]:
        return self.usual_points | dict(self.build.points)

    def rating(self, skill: str) -> int:
        """A skill's or a Force skill's whole code."""
        build, known = self.build, self.book.skills.get(skill)
        if not known:
            return DIE + build.skills.get(skill, 0) if skill in build.force_skills else 0
        return (0 if known.advanced else build.attributes[known.attribute]) + build.skills.get(skill, 0)

    @cached_property
    def sheet(self) -> Sheet:
        build, skills = self.build, self.book.skills
        return Sheet("", species=build.species).with_values(
            {Stat(Kind.ATTRIBUTE, name): pips for name, pips in build.attributes.items()}
            | {skills[name].stat: self.rating(name) for name in build.skills if name in skills}
            | {Stat(Kind.SPECIALIZATION, name): self.rating(parent_skill(name)) + DIE for name in build.specializations}
            | {Stat(Kind.FORCE, name): self.rating(name) for name in build.force_skills}
            | {Stat(Kind.POWER, name): 1 for name in build.powers}
            | {MOVE: self.points["move"], FORCE_SENSITIVE: int(build.force_sensitive)}
        )

    # Budgets

    @property
    def attribute_dice(self) -> Budget:
        if self.template:
            own = self.template.attribute_dice - PRINTED_ATTRIBUTE_BUDGET
        else:
            own = self.species.attribute_dice if self.species else 0
        spent = sum(self.build.attributes.values()) + DIE * len(self.build.force_skills)
        return Budget(spent, max(0, own + self.book.rules.attribute_budget))

    @property
    def skill_dice(self) -> Budget:
        rules = self.book.rules
        on_specializations = ceil(DIE * len(self.build.specializations) / rules.specializations_per_die)
        extra = self.template.extra_skill_dice if self.template else 0
        return Budget(sum(self.build.skills.values()) + on_specializations, rules.skill_budget + extra)

    @property
    def power_picks(self) -> Budget:
        ratings = [self.rating(name) for name in self.build.force_skills]
        allowed = {"skill": len(ratings), "die": sum(map(dice_in, ratings)), "pip": sum(ratings)}
        return Budget(sum(map(self._picks_for, self.build.powers)), allowed[self.book.rules.starting_powers])

    def _picks_for(self, power: str) -> int:
        return self.book.picks_for(power) if power in self.book.powers else 1

    def powers_on_offer(self) -> list[PowerOffer]:
        """The powers that could be taken next, those that need no others first."""
        build, powers, offers = self.build, self.book.powers, []
        for name, power in powers.items():
            if name not in build.powers and not (self.limited and build.skills_lacking_for(name, self.book)):
                brings = [other for other in powers.prerequisites(name) if self.limited and other not in build.powers]
                offers.append(PowerOffer(power, brings, sum(map(self._picks_for, (name, *brings)))))
        return sorted(offers, key=lambda offer: len(offer.brings))

    def unspent(self) -> list[str]:
        left = {
            f"{amount(self.attribute_dice.left)} of attribute dice": self.attribute_dice.left,
            f"{amount(self.skill_dice.left)} of skill dice": self.skill_dice.left,
            counted(self.power_picks.left, "power"): self.power_picks.left,
        }
        return [text for text, number in left.items() if number > 0 and self.limited]

    # Limits

    def broken_limits(self) -> list[str]:
        """For the player and the GM to see. None of them is a refusal."""
        if not self.limited:
            return []
        return [*self._attribute_limits(), *self._skill_limits(), *self._force_limits(), *self._point_limits()]

    def out_of_range(self, attribute: str) -> str:
        pips, species, template = self.build.attributes[attribute], self.species, self.template
        has = f"{attribute.title()} is {code(pips)}"
        if template and pips == template.attributes[attribute] and self.build.species == template.species:
            return ""
        if species:
            low, high = species.attributes[attribute]
            return "" if low <= pips <= high else f"{has}; the {species.name} range is {code(low)} to {code(high)}."
        if template and pips > template.attributes[attribute]:
            return f"{has}; the {template.name} template has {code(template.attributes[attribute])}."
        return ""

    def over_the_most(self, skill: str) -> bool:
        return self.limited and self.build.skills.get(skill, 0) > self.book.rules.most_on_one_skill

    def _attribute_limits(self) -> Iterator[str]:
        if (dice := self.attribute_dice).left < 0:
            yield f"{code(dice.spent)} of attribute dice are spent; the limit is {code(dice.allowed)}."
        yield from filter(None, map(self.out_of_range, sorted(self.build.attributes)))

    def _skill_limits(self) -> Iterator[str]:
        book, build = self.book, self.build
        if (dice := self.skill_dice).left < 0:
            yield f"{code(dice.spent)} of skill dice are spent; the limit is {code(dice.allowed)}."
        for name, pips in sorted(build.skills.items()):
            if self.over_the_most(name):
                most = amount(book.rules.most_on_one_skill)
                yield f"{amount(pips)} of skill dice are on {name}; the limit for one skill is {most}."
            if skill := book.skills.get(name):
                yield from (f"{skill.stat} needs {need}." for need in skill.needs if not need.is_met(self.rating))
        for name in build.specializations:
            if (skill := book.skills[parent_skill(name)]).advanced and skill.name not in build.skills:
                yield f"The specialization {name} needs {skill.stat}."

    def _force_limits(self) -> Iterator[str]:
        if (picks := self.power_picks).left < 0:
            yield f"The powers take {counted(picks.spent, 'pick')}; the Force skills bring {picks.allowed}."
        yield from (f"{name} is not in this campaign." for name in self.build.powers if name not in self.book.powers)
        if self.template and self.template.force_sensitive == Sensitivity.NO and self.build.force_sensitive:
            yield f"The {self.template.name} template is not Force-sensitive."

    def _point_limits(self) -> Iterator[str]:
        for name, usual in self.usual_points.items():
            # The rules give a species no credits, so the GM judges the sum on the sheet.
            if self.points[name] != usual and (self.template or name != "credits"):
                yield f"{POINTS[name]}: {self.points[name]:,} in place of the usual {usual:,}."
