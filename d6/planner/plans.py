from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from d6.planner.goals import Goal, Needs
from d6.planner.obstacles import Obstacle, plain_obstacles, too_few_pips
from d6.planner.problem import Problem, Teachers, step_of
from d6.planner.search import BUDGET, Route, search
from d6.rulebook import Pick, Rulebook
from d6.sheet import Sheet
from d6.training import Advance, Quote, Step, gain
from d6.training.quotes import most_rush
from d6.training.steps import price, title

GAVE_UP = Obstacle("The search ended before it found a way, though there may be one. Try fewer goals at a time.")


@dataclass(frozen=True, slots=True)
class Lesson:
    """A step of a plan, quoted on the sheet as it will be by then."""

    step: Step
    teacher: int | None  # an index into the teachers
    quote: Quote
    pick: Pick

    @property
    def title(self) -> str:
        return title(self.step, self.quote.start, self.quote.end)


@dataclass(frozen=True, slots=True)
class Plan:
    lessons: tuple[Lesson, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    proven: bool = True  # that no plan is cheaper or, with obstacles, that there is none
    work: int = 0

    @property
    def reachable(self) -> bool:
        return not self.obstacles

    @property
    def character_points(self) -> int:
        return sum(lesson.quote.character_points for lesson in self.lessons)

    @property
    def days(self) -> int:
        return sum(lesson.quote.days for lesson in self.lessons)

    @property
    def price(self) -> str:
        return price(self.character_points, self.days)

    @property
    def most_rush(self) -> int:
        """The days that rushing could save, at a CP each."""
        return sum(most_rush(lesson.quote.days, lesson.quote.shortest) for lesson in self.lessons)


def plan(goal: Goal, student: Sheet, teachers: Sequence[Sheet], book: Rulebook, budget: int = BUDGET) -> Plan:
    """Where several teachers could give a lesson, it goes to the first of them."""
    needs, available = Needs.of(goal, student, book), Teachers(teachers, book)
    if obstacles := tuple(plain_obstacles(needs, student, available)):
        return Plan(obstacles=obstacles)
    problem = Problem(needs, student, available)
    found = search(problem, budget)
    if found.route is None:
        return Plan((), (too_few_pips(problem) if found.proven else GAVE_UP,), found.proven, found.work)
    steps = _steps(found.route, needs, book)
    return Plan(tuple(_lessons(steps, student, available)), (), found.proven, found.work)


def _steps(route: Route, needs: Needs, book: Rulebook) -> list[Step]:
    """The route, with the steps that bring no power: first dice as late as they can be, and pips at the end."""
    steps = [Step(Advance.SENSITIVITY)] if needs.sensitivity else []
    without_pick = set(needs.new_skills) - {option.skill for option, _ in route if option.is_first_die}
    for option, power in route:
        uses = book.powers[power].skills
        steps += [*(step_of(skill) for skill in uses if skill in without_pick), step_of(option.skill, power)]
        without_pick -= set(uses)
    short = {
        skill: len(pips) + (skill in needs.new_skills) - sum(step.subject == skill for step in steps)
        for skill, pips in needs.ratings.items()
    }
    # In turns, so that none waits on the one-pip limit while another could rise.
    turns = range(max(short.values(), default=0))
    return steps + [step_of(skill) for turn in turns for skill, missing in short.items() if turn < missing]


def _lessons(steps: list[Step], student: Sheet, teachers: Teachers) -> Iterator[Lesson]:
    book = teachers.book
    for step in steps:
        offer = teachers.offer(step, student)
        assert offer, f"The search chose {step}, which the rules refuse."
        yield Lesson(step, offer.teacher, offer.quote, book.next_pick(student, step.power))
        student = student.with_values(gain(step, student, book))
