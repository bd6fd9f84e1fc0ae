"""The rule calculators. They need no account, and use the default house rules."""

from dataclasses import replace
from typing import Literal, Self

from django.http import HttpRequest
from ninja import Router
from pydantic import Field, ValidationInfo, field_validator

from campaigns.api.shapes import Malformed, Strict, example
from characters.rules.rulebook import default_rulebook
from characters.training.api.schemas import Jedi, PowerName, Rush
from d6.dice import HIGHEST_RATING, parse_rating
from d6.sheet import Sheet
from d6.skills import Skill
from d6.training import Advance, Quote, Step, quote

router = Router(tags=["Calculators"])

FASTEST_MOVE = 1000


class QuoteOut(Strict):
    allowed: bool
    character_points: int
    days: int
    result: str | None = Field(description="The new code. A power with no raise has none.")
    reasons: list[str]
    hints: list[str]

    @classmethod
    def of(cls, step: Step, quoted: Quote) -> Self:
        return cls(
            allowed=quoted.allowed,
            character_points=quoted.character_points,
            days=quoted.days,
            result=None if step.kind == Advance.POWER else step.stat.show(quoted.end),
            reasons=[reason.text for reason in quoted.reasons],
            hints=list(quoted.hints),
        )


class ForceQuoteIn(Strict):
    model_config = example(
        student={"control": "3D+1", "powers": ["Concentration"]},
        teacher={"control": "5D", "powers": ["Control Pain"]},
        skill="control",
        power="Control Pain",
    )

    student: Jedi
    teacher: Jedi | None = None
    skill: Literal["control", "sense", "alter"] | None = None
    power: PowerName | None = Field(None, validate_default=True)
    rush: Rush = 0

    @field_validator("power")
    @classmethod
    def names_something(cls, power: str | None, info: ValidationInfo) -> str | None:
        if not power and info.data.get("skill", "invalid") is None:
            raise ValueError("Give a skill, a power, or both.")
        return power


@router.post(
    "/quote/force", response={200: QuoteOut, 422: Malformed}, summary="Price a Force skill, a pip of one, or a power"
)
def quote_force(request: HttpRequest, body: ForceQuoteIn) -> QuoteOut:
    step = Step(Advance.FORCE if body.skill else Advance.POWER, body.skill or "", body.power or "", body.rush)
    teacher = body.teacher.sheet("the teacher") if body.teacher else None
    return QuoteOut.of(step, quote(step, body.student.sheet("the student"), teacher, default_rulebook()))


class AbilityQuoteIn(Strict):
    model_config = example(kind="skill", current="4D+2", used=True)

    kind: Literal["skill", "specialization", "advanced", "attribute", "move"]
    current: str | None = Field(
        None, validate_default=True, description="A dice code, or a Move like `10`. A new advanced skill has none."
    )
    taught: bool = False
    used: bool = False
    rush: Rush = 0

    @field_validator("current")
    @classmethod
    def suits_its_kind(cls, text: str | None, info: ValidationInfo) -> str | None:
        if kind := info.data.get("kind"):
            current_value(kind, text)
        return text


def current_value(kind: str, text: str | None) -> int:
    if kind == Advance.ADVANCED and text in (None, "0"):
        return 0
    if text is None:
        raise ValueError(f"Give the {kind} as it stands.")
    if kind != Advance.MOVE:
        return parse_rating(text)
    if not (text.strip().isdecimal() and len(text) < 10 and int(text) <= FASTEST_MOVE):
        raise ValueError(f"A Move is a whole number up to {FASTEST_MOVE}, like “10”.")
    return int(text)


SUBJECTS = {
    "skill": "skill",
    "specialization": "skill: specialization",
    "advanced": "advanced",
    "attribute": "strength",
}


@router.post(
    "/quote/ability",
    response={200: QuoteOut, 422: Malformed},
    summary="Price a pip of a skill or an attribute, or a point of Move",
)
def quote_ability(request: HttpRequest, body: AbilityQuoteIn) -> QuoteOut:
    # The price depends only on the kind and the code, so a nameless skill stands in for the real one.
    stand_ins = {"skill": Skill("skill", "dexterity"), "advanced": Skill("advanced", "technical", advanced=True)}
    step = Step(Advance(body.kind), SUBJECTS.get(body.kind, ""), rush=body.rush, used=body.used)
    student = Sheet("the student", {step.stat: current_value(body.kind, body.current)})
    master = Sheet("the teacher", {step.stat: max(HIGHEST_RATING, FASTEST_MOVE) + 1})
    book = replace(default_rulebook(), skills=stand_ins)
    return QuoteOut.of(step, quote(step, student, master if body.taught else None, book))
