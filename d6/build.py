"""What a player has chosen so far for a new character, and how one more choice changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from d6.dice import DIE, code
from d6.rulebook import Rulebook
from d6.skills import skill_name
from d6.species import Sensitivity, Species, Template
from d6.stats import ATTRIBUTES, Kind, parent_skill
from d6.words import listed

MOST_PIPS = 40 * DIE  # so that an attribute, a skill and its specialization add up to a rating
MOST_SPECIALIZATIONS = 60


class ChoiceError(ValueError):
    """A choice that means nothing on this character. The message is fit to show."""


class Choice(NamedTuple):
    """So many pips more or fewer. For what is simply held or not, 1 takes it and -1 gives it up.

    A choice is a change and not a new state, so one made on a stale page undoes nothing.
    """

    kind: Kind
    name: str
    by: int


@dataclass(frozen=True, slots=True)
class Build:
    species: str = ""
    attributes: Mapping[str, int] = field(default_factory=dict)
    force_sensitive: bool = False
    force_skills: tuple[str, ...] = ()
    skills: Mapping[str, int] = field(default_factory=dict)  # the pips of skill dice on each, Force skills too
    specializations: tuple[str, ...] = ()
    powers: tuple[str, ...] = ()
    points: Mapping[str, int] = field(default_factory=dict)  # where they differ from `Creation.usual_points`

    @classmethod
    def of_template(cls, template: Template) -> "Build":
        sensitive = template.force_sensitive == Sensitivity.YES or bool(template.force_skills)
        return cls(template.species, dict(template.attributes), sensitive, template.force_skills)

    @classmethod
    def of_species(cls, species: Species) -> "Build":
        return cls(species.name, {name: span.low for name, span in species.attributes.items()})

    def after(self, choice: Choice, book: Rulebook, *, limited: bool = True) -> "Build":
        """Budgets stop nothing here. Within limits, a power always has its skills and its prerequisites."""
        kind, name, by = choice
        match kind:
            case Kind.ATTRIBUTE if name in ATTRIBUTES:
                pips = min(MOST_PIPS, max(1 if limited else 0, self.attributes[name] + by))
                return replace(self, attributes={**self.attributes, name: pips})
            case Kind.SKILL:
                return self._with_skill_dice(name, by, book)
            case Kind.SPECIALIZATION if by > 0:
                return self._specialized(skill_name(name), book)
            case Kind.SPECIALIZATION:
                return replace(self, specializations=_without(self.specializations, name))
            case Kind.MARK if by > 0:
                return replace(self, force_sensitive=True)
            case Kind.MARK:
                return replace(self._with_force_skills((), book), force_sensitive=False, powers=())
            case Kind.FORCE if name in book.force_skills:
                others = _without(self.force_skills, name)
                if by > 0:
                    return replace(self, force_skills=(*others, name), force_sensitive=True)
                build = self._with_force_skills(others, book)
                return build._with_only_usable_powers(book) if limited else build
            case Kind.POWER if by < 0:
                build = replace(self, powers=_without(self.powers, name))
                return build._with_only_usable_powers(book) if limited else build
            case Kind.POWER if name in book.powers:
                if limited and (lacking := self.skills_lacking_for(name, book)):
                    raise ChoiceError(f"{name} takes {listed(lacking)}. Buy that with attribute dice first.")
                chain = book.powers.prerequisites(name) if limited else ()
                return replace(self, powers=tuple(dict.fromkeys((*self.powers, *chain, name))))
        raise ChoiceError(f"This campaign has no {kind} called “{name}”. Reload the page.")

    def skills_lacking_for(self, power: str, book: Rulebook) -> list[str]:
        """The Force skills, not held, that the power or its prerequisites use."""
        used = {skill for name in (power, *book.powers.prerequisites(power)) for skill in book.powers[name].skills}
        return [skill for skill in book.force_skills if skill in used and skill not in self.force_skills]

    def _with_skill_dice(self, name: str, by: int, book: Rulebook) -> "Build":
        if name in book.force_skills and name not in self.force_skills:
            raise ChoiceError(f"Skill dice go only on a Force skill that is held. Buy {name} for {code(DIE)} first.")
        if name not in (*book.skills, *self.force_skills):
            raise ChoiceError(f"This campaign has no skill called “{name}”. Reload the page.")
        pips = min(MOST_PIPS, max(0, self.skills.get(name, 0) + by))
        if name in book.skills and book.skills[name].advanced and 0 < pips < DIE:
            pips = DIE if by > 0 else 0  # it is learned at 1D
        return replace(self, skills={skill: n for skill, n in {**self.skills, name: pips}.items() if n})

    def _specialized(self, name: str, book: Rulebook) -> "Build":
        if ":" not in name or parent_skill(name) not in book.skills:
            raise ChoiceError("Choose a skill and name a part of it, like “blaster: blaster rifle”.")
        if len(others := _without(self.specializations, name)) >= MOST_SPECIALIZATIONS:
            raise ChoiceError(f"A new character has at most {MOST_SPECIALIZATIONS} specializations. Remove one first.")
        return replace(self, specializations=(*others, name))

    def _with_force_skills(self, held: tuple[str, ...], book: Rulebook) -> "Build":
        skills = {name: pips for name, pips in self.skills.items() if name in held or name not in book.force_skills}
        return replace(self, force_skills=held, skills=skills)

    def _with_only_usable_powers(self, book: Rulebook) -> "Build":
        def is_usable(name: str) -> bool:
            return set(book.powers.prerequisites(name)) <= set(self.powers) and not self.skills_lacking_for(name, book)

        return replace(self, powers=tuple(name for name in self.powers if name not in book.powers or is_usable(name)))


def _without(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(other for other in names if other != name)
