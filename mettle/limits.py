"""What a sheet may hold, what a new one may spend, and what can be learned. Each function lists the reasons against."""

from collections.abc import Iterator
from typing import NamedTuple

from mettle.sheet import TALENTS, Ability, Kind, Sheet

FIRST_TRAIT = 6
TRAIT_POINTS = 8
ABILITY_POINTS = 4
CAP = 4  # on a Talent or a Skill
# The game sets none of these.
HIGHEST_TRAIT = 50
HIGHEST_SPELL = 20
MOST_OF_A_KIND = 50
LONGEST_NAME = 60


class Budget(NamedTuple):
    what: str
    spent: int
    whole: int

    @property
    def left(self) -> int:
        return self.whole - self.spent


def budgets(sheet: Sheet) -> list[Budget]:
    return [
        Budget("traits", sum(max(score - FIRST_TRAIT, 0) for score in sheet.traits.values()), TRAIT_POINTS),
        Budget("Talents, Skills and Spells", sum(sheet.abilities.values()), ABILITY_POINTS),
    ]


def against_sheet(sheet: Sheet) -> Iterator[str]:
    """These bind the GM too."""
    for name, score in sheet.traits.items():
        if not 1 <= score <= HIGHEST_TRAIT:
            yield f"{name} must be from 1 to {HIGHEST_TRAIT}."
    for ability in sheet.abilities:
        yield from _against_holding(ability, sheet)


def against_new_character(sheet: Sheet) -> Iterator[str]:
    for name, score in sheet.traits.items():
        if score < FIRST_TRAIT:
            yield f"{name} starts at {FIRST_TRAIT}, and can't be lowered."
    for budget in budgets(sheet):
        if budget.left:
            way_out = f"Spend {budget.left} more" if budget.left > 0 else f"Take {-budget.left} back"
            rule = f"A new character has {budget.whole} points for {budget.what}"
            yield f"{rule}, and this uses {budget.spent}. {way_out}."


def against_step(ability: Ability, rank: int, student: Sheet, teacher: Sheet | None) -> Iterator[str]:
    if (now := student[ability]) != rank - 1:
        yield f"{ability} rises one step at a time, and {student.name} has {ability.show(now)}."
    yield from _against_holding(ability, student.with_ranks({ability: rank}))
    if needs_teacher(ability, rank):
        if not teacher:
            yield f"A new Skill needs a willing teacher. Find someone who knows {ability}."
        elif not teacher[ability]:
            yield f"{teacher.name} doesn't know {ability}, and so can't teach it. Find someone who does."


def needs_teacher(ability: Ability, rank: int) -> bool:
    return ability.is_skill and rank == 1


def highest_rank(ability: Ability) -> int:
    return HIGHEST_SPELL if ability.kind == Kind.SPELL else CAP


def _against_holding(ability: Ability, sheet: Sheet) -> Iterator[str]:
    if ability.kind != Kind.SPELL and (ability.narrows if ability.is_skill else ability.name) not in TALENTS:
        yield f"{ability} is not one of the five Talents, nor a Skill that narrows one."
    if ability.is_skill and str(ability).title() in TALENTS:
        yield f"{str(ability).title()} is a Talent. A Skill is one part of a Talent, so give it a narrower name."
    if not 0 < len(str(ability)) <= LONGEST_NAME:
        yield f"A Skill or a Spell needs a name, of {LONGEST_NAME} letters at most."
    if sheet[ability] > (highest := highest_rank(ability)):
        yield f"{ability} can't go past {ability.show(highest)}."
    if namesake := sheet.namesake(ability):
        yield f"{sheet.name} can't have two called “{min(str(ability), str(namesake))}”."
    if sum(stat.kind == ability.kind for stat, rank in sheet.stats.items() if rank) > MOST_OF_A_KIND:
        yield f"A sheet holds at most {MOST_OF_A_KIND} Skills and {MOST_OF_A_KIND} Spells."
