from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from d6.house_rules import HouseRules
from d6.powers import FORCE_SKILLS, Catalogue
from d6.sheet import Sheet
from d6.skills import Skill
from d6.species import Species
from d6.stats import Kind, Stat, parent_skill


@dataclass(frozen=True, slots=True)
class Pick:
    """One of the picks that a power takes. A step with no power has one with no name."""

    power: str = ""
    number: int = 1
    needed: int = 1

    def __str__(self) -> str:
        named = f"a pick towards {self.power}" if self.number < self.needed else self.power
        return f"{named} ({self.tally})" if self.tally else named

    @property
    def tally(self) -> str:
        return f"{self.number} of {self.needed}" if self.needed > 1 else ""

    @property
    def completes(self) -> bool:
        return bool(self.power) and self.number == self.needed


@dataclass(frozen=True, slots=True)
class Rulebook:
    """The game as one table plays it: its house rules, and the powers, skills and species that exist."""

    powers: Catalogue
    rules: HouseRules = field(default_factory=HouseRules)
    skills: Mapping[str, Skill] = field(default_factory=dict)
    species: Mapping[str, Species] = field(default_factory=dict)
    force_skills: tuple[str, ...] = FORCE_SKILLS

    def species_of(self, sheet: Sheet) -> Species | None:
        wanted = sheet.species.replace("’", "'").casefold()
        return next((species for name, species in self.species.items() if name.casefold() == wanted), None)

    def lists(self, stat: Stat) -> bool:
        """Whether a sheet has a place for this stat. Only skills come and go."""
        match stat.kind:
            case Kind.FORCE:
                return stat.name in self.force_skills
            case Kind.SPECIALIZATION:
                return parent_skill(stat.name) in self.skills
            case Kind.SKILL | Kind.ADVANCED:
                return stat.name in self.skills and self.skills[stat.name].stat == stat
        return True

    def attribute_of(self, stat: Stat) -> str | None:
        """The attribute that a skill or a specialization grows from, and rises with."""
        if stat.kind not in (Kind.SKILL, Kind.SPECIALIZATION):
            return None
        skill = self.skills.get(parent_skill(stat.name))
        return skill.attribute if skill and not skill.advanced else None

    def rating(self, sheet: Sheet, stat: Stat) -> int:
        """What is rolled: an untrained specialization falls back on its skill, and a skill on its attribute."""
        if stat in sheet.stats:
            return sheet[stat]
        if stat.kind == Kind.SPECIALIZATION:
            return self.skill_rating(sheet, parent_skill(stat.name))
        attribute = self.attribute_of(stat)
        return sheet.attribute(attribute) if attribute else 0

    def skill_rating(self, sheet: Sheet, name: str) -> int:
        return self.rating(sheet, self.skills[name].stat) if name in self.skills else 0

    def skills_under(self, sheet: Sheet, attribute: str) -> dict[Stat, int]:
        """What a paper sheet lists under an attribute, each specialization after its skill."""
        held = (stat for stat in sheet.stats if stat.kind in (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED))
        return {
            stat: sheet[stat]
            for stat in sorted(held, key=lambda stat: (parent_skill(stat.name), stat.name))
            if (skill := self.skills.get(parent_skill(stat.name))) and skill.attribute == attribute
        }

    def with_needed_skills(self, names: Iterable[str]) -> set[str]:
        """These skills, and all that the prerequisites of the advanced ones name."""
        for name in (reached := list(set(names))):
            needs = self.skills[name].needs if name in self.skills else ()
            reached += {skill for need in needs for skill, _ in need.options}.difference(reached)
        return set(reached)

    def picks_for(self, power: str) -> int:
        return len(self.powers[power].skills) if self.rules.pick_per_skill else 1

    def next_pick(self, sheet: Sheet, power: str) -> Pick:
        # A power that was switched off after it was paid for is still learned.
        needed = self.picks_for(power) if power in self.powers else 1
        return Pick(power, min(sheet[Stat(Kind.PICKS, power)] + 1, needed), needed)

    def missing_prerequisites(self, sheet: Sheet) -> dict[str, list[str]]:
        """Known powers that lack a power they require. A sheet may be like that; its GM should know."""
        known = (self.powers[name] for name in sheet.powers if name in self.powers)
        missing = {power.name: [name for name in power.requires if not sheet.knows(name)] for power in known}
        return {name: required for name, required in missing.items() if required}
