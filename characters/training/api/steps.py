"""The shapes of a step of training: as it is asked for, and as it stands."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field, ValidationInfo, field_validator

from campaigns.api.shapes import Id, Name, Named, Strict, example
from campaigns.models import Member
from campaigns.refusal import Code, Refusal
from characters.gear.models import Weapon
from characters.sheet.character import Character
from characters.training.api.schemas import Rush
from characters.training.lookahead import Place
from characters.training.models import Queue, Training
from d6.rulebook import Rulebook
from d6.skills import skill_name
from d6.training import Advance, Step
from d6.training.lightsaber import COLOURS, MOST_MONTHS
from d6.training.limits import NEVER_TAUGHT
from d6.training.steps import Blade

UNNAMED = (Advance.POWER, Advance.SENSITIVITY, Advance.MOVE)


class StepIn(Strict):
    model_config = example(kind="skill", subject="blaster")

    kind: Literal[
        "force", "power", "skill", "specialization", "advanced", "attribute", "move", "sensitivity", "life_web",
        "lightsaber", "blade",
    ]  # fmt: skip
    subject: Name | None = Field(
        None,
        validate_default=True,
        description="The skill, `skill: specialization`, attribute, species or lightsaber, where the kind needs one.",
    )
    power: Name | None = Field(
        None, validate_default=True, description="To learn, or to come with a Force skill's pip."
    )
    teacher: Id | None = Field(None, description="One of the sheet's `teachers`, or null to train alone.")
    rush: Rush = 0
    used: bool | None = Field(None, description="In the last adventure. If null, as the sheet has it ticked.")
    colour: Name = Field(COLOURS[0], description=f"Of a lightsaber to build: {', '.join(COLOURS)}.")
    short: bool = Field(False, description="Whether its blade is short.")
    months: int = Field(MOST_MONTHS, ge=1, le=MOST_MONTHS, description="Of work on it. Each makes the roll easier.")

    @field_validator("subject")
    @classmethod
    def subject_suits_its_kind(cls, subject: str | None, info: ValidationInfo) -> str | None:
        if (kind := info.data.get("kind")) and bool(subject) == (kind in UNNAMED):
            raise ValueError(f"A step of the kind “{kind}” {'has no' if subject else 'needs a'} subject.")
        return subject

    @field_validator("power")
    @classmethod
    def power_suits_its_kind(cls, power: str | None, info: ValidationInfo) -> str | None:
        kind = info.data.get("kind")
        if kind == Advance.POWER and not power:
            raise ValueError("Name the power.")
        if power and kind not in (None, Advance.FORCE, Advance.POWER):
            raise ValueError("Only a Force skill's pip brings a power.")
        return power

    def step_in(self, queue: Queue) -> Step:
        kind, subject = Advance(self.kind), (self.subject or "").strip()
        if kind == Advance.LIGHTSABER:
            return Step(kind, subject, rush=self.rush, blade=Blade(self.colour.lower(), self.short, self.months))
        if weapon := self.weapon_in(queue):
            return Step(kind, weapon.name, rush=self.rush, blade=weapon.blade or Blade())
        if kind not in (Advance.LIFE_WEB, Advance.BLADE):
            subject = skill_name(subject)
        used = subject in queue.character.used_skills if self.used is None else self.used
        return Step(kind, subject, power_called(self.power or "", queue.book), self.rush, used)

    def weapon_in(self, queue: Queue) -> Weapon | None:
        weapons = queue.lightsabers.values() if Advance(self.kind) == Advance.BLADE else ()
        return next((weapon for weapon in weapons if weapon.name.casefold() == str(self.subject).casefold()), None)

    def teacher_in(self, queue: Queue) -> Character | None:
        """Any other id is refused in the same words, so that none can be tried for a GM's character."""
        if self.teacher is None or self.kind in NEVER_TAUGHT:
            return None
        for teacher in queue.teachers:
            if teacher.pk == self.teacher:
                return teacher
        raise Refusal(f"That is not one of {queue.character}'s teachers. Ask the GM.", code=Code.UNKNOWN_NAME)


def power_called(name: str, book: Rulebook) -> str:
    """In the book's spelling. One that it lacks is left for the rules to refuse."""
    return power.name if name and (power := book.powers.find(name)) else name


class LightsaberOut(BaseModel):
    colour: str | None
    short: bool
    months: int
    parts: int = Field(description="In credits, as last approved.")
    weapon: int | None = Field(description="Its id among the weapons, once there is one.")

    @classmethod
    def of(cls, step: Training) -> Self:
        colour = step.colour or None
        return cls(colour=colour, short=step.short, months=step.months, parts=step.parts, weapon=step.weapon_id)


class PriceOut(BaseModel):
    character_points: int
    days: int


class TrainingOut(BaseModel):
    id: int
    character: Named
    title: str = Field(examples=["control 3D+1 → 3D+2"])
    state: Training.State
    revision: int = Field(description="Counts changes to the request. An approval names the one that was seen.")
    kind: Advance
    subject: str | None
    power: str | None
    teacher: Named | None
    character_points: int
    days: int
    repriced: PriceOut | None = Field(description="What a request now comes to, if not what it was asked at.")
    days_done: int
    rush: int
    used: bool
    paused: bool
    lightsaber: LightsaberOut | None = Field(description="For a step that builds or improves one.")
    exception: str | None = Field(description="Why a rule should bend. Only for its player and the GMs.")
    note: str | None = Field(description="Why it was declined or sent back. Only for its player and the GMs.")

    @classmethod
    def of(cls, training: Training, member: Member, place: Place[Training] | None = None, **more: Any) -> Self:
        """`place` is for a request whose price may have moved since it was made."""
        manages = training.character.is_managed_by(member)
        now = place.quote if place and place.repriced else None
        return cls(
            id=training.pk,
            character=Named.of(training.character),
            title=training.title,
            state=Training.State(training.state),
            revision=training.revision,
            kind=Advance(training.kind),
            subject=training.subject or None,
            power=training.power or None,
            teacher=Named.of(training.teacher) if training.teacher else None,
            character_points=training.character_points,
            days=training.days,
            repriced=PriceOut(character_points=now.character_points, days=now.days) if now else None,
            days_done=training.days_done,
            rush=training.rush,
            used=training.used,
            paused=training.paused,
            lightsaber=LightsaberOut.of(training) if training.is_on_a_lightsaber else None,
            exception=training.plea if manages and training.plea else None,
            note=training.note if manages and training.note else None,
            **more,
        )


class QueuedOut(TrainingOut):
    obstacles: list[str] = Field(description="What keeps it from approval, or from taking days. Only for the same.")
    risks_teacher: bool = Field(description="Whether the teacher may gain a Dark Side Point by it.")

    @classmethod
    def at(cls, place: Place[Training], queue: Queue, member: Member) -> Self:
        training, obstacles, manages = place.training, [], queue.character.is_managed_by(member)
        if manages and training.is_approved:
            obstacles = [queue.why_held(training)]
        elif manages and (refusal := queue.obstacle(training)):
            obstacles = list(refusal.reasons)
        obstacles = list(filter(None, obstacles))
        return cls.of(training, member, place, obstacles=obstacles, risks_teacher=training.risks_teacher(queue))
