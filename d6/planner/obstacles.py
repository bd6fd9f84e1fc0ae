"""Why there is no way to a goal, in words that give a GM something to build a quest on."""

from collections.abc import Iterator
from dataclasses import dataclass

from d6.dice import code
from d6.planner.goals import Needs
from d6.planner.matching import match_picks, put_in_order
from d6.planner.problem import Problem, Teachers, members
from d6.sheet import Sheet
from d6.training.force import LOWEST_TEACHER
from d6.words import counted, listed, sentence

ONLY_WITH_PIPS = "Here a power comes only with a taught pip"


@dataclass(frozen=True, slots=True)
class Obstacle:
    text: str
    wanted: str = ""  # what would make up for it: "a teacher who knows Life Sense"
    powers: tuple[str, ...] = ()  # those that it names

    def __str__(self) -> str:
        return self.text


def plain_obstacles(needs: Needs, student: Sheet, teachers: Teachers) -> Iterator[Obstacle]:
    """Each skill and power that can't be had at all."""
    book, lowest = teachers.book, code(LOWEST_TEACHER)
    for skill in needs.ratings:
        if skill not in book.force_skills:
            yield Obstacle(f"There is no Force skill called “{skill}” in this campaign.")
        elif teachers.cost(skill, student.force(skill)) is None:
            text = f"Nobody {student.name} studies with has {skill} {lowest} or more, and a new skill needs a teacher."
            yield Obstacle(text, f"a teacher with {skill} {lowest} or more")
    for name in needs.picks:
        if name not in book.powers:
            yield Obstacle(f"There is no power called “{name}” in this campaign.", powers=(name,))
        elif teachers.cost("", 0, name) is None:
            skills = book.powers[name].skills
            if not any(teachers.ceiling(skill, name) > student.force(skill) for skill in skills):
                yield _untaught(name, student, teachers)


def _untaught(name: str, student: Sheet, teachers: Teachers) -> Obstacle:
    skills, wanted = teachers.book.powers[name].skills, f"a teacher who knows {name}"
    knowers = [teacher.name for teacher in teachers.sheets if teacher.knows(name)]
    if not knowers:
        return Obstacle(f"Nobody {student.name} studies with knows {name}.", wanted, (name,))
    pips_only = teachers.book.rules.power_price is None
    least = {skill: max(LOWEST_TEACHER, student.force(skill) + 1 if pips_only else 0) for skill in skills}
    enough = listed((f"{skill} {code(rating)}" for skill, rating in least.items()), "or")
    text = sentence(f"{listed(knowers)} {'knows' if len(knowers) == 1 else 'know'} {name}, but would need {enough}")
    text += f" to teach it. {ONLY_WITH_PIPS}." if pips_only else " to teach it."
    return Obstacle(text, f"{wanted} and has {enough}", (name,))


def too_few_pips(problem: Problem) -> Obstacle:
    """Where powers aren't sold: those that compete for the same pips, or else can't have them in time."""
    matching = match_picks(problem, problem.whole)
    matched = {option: pick for pick, option in matching.options.items()}
    competing, known = matching.unmatched, 0
    while competing != known:
        known = competing
        for option, able in zip(problem.options, problem.whole, strict=True):
            if able & known:
                competing |= 1 << matched[option]
    picks = [problem.picks[pick] for pick in members(competing or _unordered(problem))]
    names = tuple(dict.fromkeys(pick.power for pick in picks))
    skills = listed(dict.fromkeys(skill for pick in picks for skill in pick.ceilings), "or")
    if competing:
        short = counted(matching.unmatched.bit_count(), "pip")
        text = f"{ONLY_WITH_PIPS}, and the teachers who know {listed(names, 'or')} run out {short} too soon."
    else:
        text = f"{ONLY_WITH_PIPS}, and in any order the teachers of {listed(names, 'or')} are outgrown too soon."
    return Obstacle(text, f"a teacher with more {skills} who knows {listed(names, 'or')}", names)


def _unordered(problem: Problem) -> int:
    """The picks that the cheapest matching can't put in order, leaving out those that they merely require."""
    stuck = put_in_order(problem, match_picks(problem, problem.whole)).stuck
    return sum(1 << pick for pick in members(stuck) if not problem.before[pick] & stuck)
