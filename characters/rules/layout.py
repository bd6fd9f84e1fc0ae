"""A sheet's stats arranged as on paper."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from d6.powers import Power
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.skill_rolls import advanced_bonuses, weapon_stat
from d6.skills import Requirement, skill_name
from d6.stats import ATTRIBUTES, MOVE, Kind, Stat, parent_skill
from d6.training.limits import FREE_WHEN_USED

SKILLS = (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED)


@dataclass(frozen=True)
class Row:
    stat: Stat
    value: int
    label: str
    trained: bool  # otherwise the value is its attribute's, or for a specialization its skill's
    bonuses: Mapping[Stat, int]  # from advanced skills
    needs: Mapping[Requirement, bool]  # of an advanced skill, each with whether it is met
    price: int | None = None  # of the next step, for someone who can ask for it
    queued: int | None = None  # what the queue will bring it to

    @property
    def shown(self) -> str:
        return self.stat.show(self.value) if self.value or self.stat == MOVE else "—"

    @property
    def key(self) -> str:
        return f"{self.stat.kind}:{self.stat.name}"

    @property
    def can_be_ticked(self) -> bool:
        """Whether having used it in an adventure makes a difference to its training."""
        return self.stat.kind in FREE_WHEN_USED


@dataclass(frozen=True)
class Block:
    attribute: Row
    skills: list[Row]


@dataclass(frozen=True)
class KnownPower:
    name: str
    power: Power | None  # None once the campaign has switched it off
    note: str
    lacks: list[str]


class Layout:
    queue: object = None  # only a `PricedLayout` has one

    def __init__(self, sheet: Sheet, book: Rulebook) -> None:
        self.sheet, self.book = sheet, book

    def row(self, stat: Stat, label: str = "") -> Row:
        sheet, book = self.sheet, self.book
        bonuses = advanced_bonuses(stat, sheet, book) if stat.kind in SKILLS else {}
        return Row(stat, book.rating(sheet, stat), label or str(stat), stat in sheet.stats, bonuses, self._needs(stat))

    def _needs(self, stat: Stat) -> dict[Requirement, bool]:
        if stat.kind != Kind.ADVANCED:
            return {}
        needs = self.book.skills[stat.name].needs
        return {need: need.is_met(lambda name: self.book.skill_rating(self.sheet, name)) for need in needs}

    @cached_property
    def blocks(self) -> list[Block]:
        """Each attribute with the skills that are listed under it."""
        return [block for block in self._blocks(self.listed()) if block.attribute.value or block.skills]

    def listed(self) -> list[Stat]:
        return [*self.sheet.stats]

    def find_skills(self, query: str) -> list[Block]:
        """Every skill, trained or not, whose name and attribute between them hold each word of the query."""
        words = skill_name(query).split()
        stats = [*(skill.stat for skill in self.book.skills.values()), *self.sheet.stats]

        def matches(stat: Stat) -> bool:
            name, attribute = str(stat).lower(), self._attribute_over(stat)
            return all(word in name or (len(word) > 2 and attribute.startswith(word)) for word in words)

        return [block for block in self._blocks(filter(matches, stats)) if block.skills]

    def skill_named(self, name: str) -> Stat | None:
        if not (skill := self.book.skills.get(parent_skill(name))):
            return None
        return Stat(Kind.SPECIALIZATION, name) if ":" in name else skill.stat

    def weapon_skill(self, weapon: str, skill: str) -> Row | None:
        stat = weapon_stat(weapon, skill, self.sheet, self.book)
        return self.row(stat) if stat else None

    def _attribute_over(self, stat: Stat) -> str:
        skill = self.book.skills.get(parent_skill(stat.name)) if stat.kind in SKILLS else None
        return skill.attribute if skill else ""

    def _order(self, stat: Stat) -> tuple[bool, str, str]:
        skill = self.book.skills[parent_skill(stat.name)]
        return skill.advanced, skill.name, stat.name

    def _blocks(self, stats: Iterable[Stat]) -> list[Block]:
        """Each specialization comes after its skill, which is listed even if untrained. Advanced skills come last."""
        under: dict[str, dict[Stat, Row]] = {name: {} for name in ATTRIBUTES}
        for stat in sorted({stat for stat in stats if self._attribute_over(stat) in under}, key=self._order):
            rows = under[self._attribute_over(stat)]
            skill = self.book.skills[parent_skill(stat.name)].stat
            if skill not in rows:
                rows[skill] = self.row(skill)
            if stat.kind == Kind.SPECIALIZATION:
                rows[stat] = self.row(stat, str(stat).partition(": ")[2])
        return [Block(self.row(Stat(Kind.ATTRIBUTE, name)), list(rows.values())) for name, rows in under.items()]

    @property
    def species_abilities(self) -> tuple[str, ...]:
        species = self.book.species_of(self.sheet)
        return species.special_abilities if species else ()

    @property
    def move(self) -> Row:
        return self.row(MOVE)

    @property
    def has_force(self) -> bool:
        return self.sheet.force_sensitive or bool(self.sheet.all(Kind.FORCE) or self.sheet.powers)

    @property
    def force_skills(self) -> list[Row]:
        return [self.row(Stat(Kind.FORCE, skill)) for skill in self.book.force_skills]

    @cached_property
    def powers(self) -> list[KnownPower]:
        sheet, book = self.sheet, self.book
        missing = book.missing_prerequisites(sheet)
        notes = dict.fromkeys(sheet.powers, "")
        notes |= {name: ", ".join(sheet.all(Kind.LIFE_WEB)) for name in notes if self._is_life_web(name)}
        for name, picks in sheet.all(Kind.PICKS).items():
            notes[name] = self._picks_so_far(name, picks)
        return [KnownPower(name, book.powers.get(name), note, missing.get(name, [])) for name, note in notes.items()]

    def _picks_so_far(self, name: str, picks: int) -> str:
        """Picks were counted one for each skill, whatever the house rule has become since."""
        if name not in self.book.powers:
            return "in part"
        needed = max(len(self.book.powers[name].skills), picks + 1)
        sooner = picks + 1 < needed and not self.book.rules.pick_per_skill
        return f"{picks} of {needed}{', and one more pick now completes it' if sooner else ''}"

    def _is_life_web(self, name: str) -> bool:
        return name in self.book.powers and self.book.powers[name].per_species
