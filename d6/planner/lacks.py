"""Why there is no way to a goal, in words that give a GM something to build a quest on."""

from collections.abc import Iterator
from dataclasses import dataclass

from d6.dice import code
from d6.planner.goals import Needs
from d6.planner.ordering import put_in_order
from d6.planner.school import School
from d6.planner.seating import seat
from d6.planner.slots import Problem, members
from d6.sheet import Sheet
from d6.training.force import LOWEST_TEACHER
from d6.words import counted, listed, sentence

ONLY_WITH_PIPS = "Here a power comes only with a taught pip"


@dataclass(frozen=True, slots=True)
class Lack:
    text: str
    wanted: str = ""  # what would make up for it: "a teacher who knows Life Sense"
    powers: tuple[str, ...] = ()  # those that it names

    def __str__(self) -> str:
        return self.text


def plain_lacks(needs: Needs, student: Sheet, school: School) -> Iterator[Lack]:
    """Each skill and power that can't be had at all."""
    book, lowest = school.book, code(LOWEST_TEACHER)
    for skill in needs.ratings:
        if skill not in book.force_skills:
            yield Lack(f"There is no Force skill called “{skill}” in this campaign.")
        elif school.cost(skill, student.force(skill)) is None:
            text = f"Nobody {student.name} studies with has {skill} {lowest} or more, and a new skill needs a teacher."
            yield Lack(text, f"a teacher with {skill} {lowest} or more")
    for name in needs.picks:
        if name not in book.powers:
            yield Lack(f"There is no power called “{name}” in this campaign.", powers=(name,))
        elif school.cost("", 0, name) is None:
            skills = book.powers[name].skills
            if not any(school.ceiling(skill, name) > student.force(skill) for skill in skills):
                yield _untaught(name, student, school)


def _untaught(name: str, student: Sheet, school: School) -> Lack:
    skills, wanted = school.book.powers[name].skills, f"a teacher who knows {name}"
    knowers = [teacher.name for teacher in school.teachers if teacher.knows(name)]
    if not knowers:
        return Lack(f"Nobody {student.name} studies with knows {name}.", wanted, (name,))
    pips_only = school.book.rules.power_price is None
    least = {skill: max(LOWEST_TEACHER, student.force(skill) + 1 if pips_only else 0) for skill in skills}
    enough = listed((f"{skill} {code(rating)}" for skill, rating in least.items()), "or")
    text = sentence(f"{listed(knowers)} {'knows' if len(knowers) == 1 else 'know'} {name}, but would need {enough}")
    text += f" to teach it. {ONLY_WITH_PIPS}." if pips_only else " to teach it."
    return Lack(text, f"{wanted} and has {enough}", (name,))


def too_few_pips(problem: Problem) -> Lack:
    """Where powers aren't sold: those that compete for the same pips, or else can't have them in time."""
    seating = seat(problem, problem.whole)
    seated = {slot: pick for pick, slot in seating.slots.items()}
    rivals, known = seating.unseated, 0
    while rivals != known:
        known = rivals
        for slot, able in zip(problem.slots, problem.whole, strict=True):
            if able & known:
                rivals |= 1 << seated[slot]
    picks = [problem.picks[pick] for pick in members(rivals or _pressed(problem))]
    names = tuple(dict.fromkeys(pick.power for pick in picks))
    skills = listed(dict.fromkeys(skill for pick in picks for skill in pick.ceilings), "or")
    if rivals:
        short = counted(seating.unseated.bit_count(), "pip")
        text = f"{ONLY_WITH_PIPS}, and the teachers who know {listed(names, 'or')} run out {short} too soon."
    else:
        text = f"{ONLY_WITH_PIPS}, and in any order the teachers of {listed(names, 'or')} are outgrown too soon."
    return Lack(text, f"a teacher with more {skills} who knows {listed(names, 'or')}", names)


def _pressed(problem: Problem) -> int:
    """The picks that the cheapest seating can't put in order, leaving out those that they merely require."""
    stuck = put_in_order(problem, seat(problem, problem.whole)).stuck
    return sum(1 << pick for pick in members(stuck) if not problem.before[pick] & stuck)
