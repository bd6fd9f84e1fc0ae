"""The planner as a calculator. It needs no account, and uses the default house rules."""

from typing import Self

from django.http import HttpRequest
from ninja import Router
from pydantic import Field

from campaigns.api.shapes import Malformed, Strict, example
from characters.rules.rulebook import default_rulebook
from characters.training.api.schemas import MOST_POWERS, Code, Jedi, PowerName
from d6.dice import code, parse_rating
from d6.planner import Goal, Lesson, plan
from d6.powers import FORCE_SKILLS

router = Router(tags=["Calculators"])

MOST_TEACHERS = 50


class GoalIn(Strict):
    powers: list[PowerName] = Field([], max_length=MOST_POWERS)
    control: Code | None = None
    sense: Code | None = None
    alter: Code | None = None

    def goal(self) -> Goal:
        skills = {skill: parse_rating(text) for skill in FORCE_SKILLS if (text := getattr(self, skill))}
        return Goal(tuple(self.powers), skills)


class PlanIn(Strict):
    model_config = example(
        student={"sense": "2D"},
        teachers=[{"sense": "5D", "powers": ["Life Detection", "Life Sense"]}],
        goal={"powers": ["Life Sense"], "sense": "2D+2"},
    )

    student: Jedi
    teachers: list[Jedi] = Field([], max_length=MOST_TEACHERS)
    goal: GoalIn


class StepOut(Strict):
    kind: str = Field(description="`force` (a skill at 1D, or a pip), `power` (with no raise) or `sensitivity`.")
    skill: str | None
    power: str | None
    teacher: int | None = Field(description="An index into `teachers`. Training alone has none.")
    result: str | None = Field(description="The skill's new code.")
    character_points: int
    days: int

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        step = lesson.step
        return cls(
            kind=step.kind,
            skill=step.subject or None,
            power=step.power or None,
            teacher=lesson.teacher,
            result=code(lesson.quote.end) if step.subject else None,
            character_points=lesson.quote.character_points,
            days=lesson.quote.days,
        )


class PlanOut(Strict):
    reachable: bool
    proven: bool = Field(description="False where the search ran out its budget: the plan is legal, but may be dear.")
    character_points: int
    days: int
    most_rush: int = Field(description="The days that rushing could save, at 1 CP each.")
    steps: list[StepOut]
    reasons: list[str] = Field(description="What is lacking, where there is no way.")


@router.post(
    "/plan", response={200: PlanOut, 422: Malformed}, summary="Find the cheapest way to powers and Force skill levels"
)
def plan_path(request: HttpRequest, body: PlanIn) -> PlanOut:
    teachers = [teacher.sheet(f"teacher {index}") for index, teacher in enumerate(body.teachers)]
    found = plan(body.goal.goal(), body.student.sheet("the student"), teachers, default_rulebook())
    return PlanOut(
        reachable=found.reachable,
        proven=found.proven,
        character_points=found.character_points,
        days=found.days,
        most_rush=found.most_rush,
        steps=[StepOut.of(lesson) for lesson in found.lessons],
        reasons=[obstacle.text for obstacle in found.obstacles],
    )
