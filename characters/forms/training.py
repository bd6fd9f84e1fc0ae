from dataclasses import replace
from typing import Any

from django import forms

from campaigns.models import Member
from characters.forms.fields import CountField, ReasonField, StepField
from characters.models import Character, Training
from characters.training.queue import Queue
from d6.skills import skill_name
from d6.stats import Kind, parent_skill
from d6.training import Advance, Step
from d6.training.limits import NEVER_TAUGHT


class TeacherField(forms.TypedChoiceField):
    """One of the teachers open to a character, or "alone"."""

    ALONE = "alone"

    def __init__(self, teachers: list[Character], **kwargs: Any) -> None:
        by_key = {str(teacher.pk): teacher for teacher in teachers}
        super().__init__(
            choices=[*((key, teacher.name) for key, teacher in by_key.items()), (self.ALONE, "Alone")],
            coerce=by_key.get,
            empty_value=None,
            error_messages={"invalid_choice": "That teacher is no longer open to this character. Choose again."},
            **kwargs,
        )


class RequestForm(forms.Form):
    """A new step. The same fields, sent as a query, ask for its quote."""

    what = StepField(label="What to train")
    detail = forms.CharField(max_length=50, required=False)
    power = forms.CharField(max_length=120, required=False)
    rush = CountField(
        "Rush (CP)", help_text="Each extra CP saves a day.", widget=forms.NumberInput({"placeholder": "0"})
    )
    used = forms.BooleanField(label="Used in the last adventure", required=False, help_text="Then it takes no time.")
    paused = forms.BooleanField(label="Start it paused, so that I log its days by hand", required=False)
    waive_dark_side = forms.BooleanField(label="Waive the teacher's Dark Side Point", required=False)
    exception = ReasonField(required=False)
    price = forms.CharField(max_length=40, required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, queue: Queue, member: Member, asking: bool = False) -> None:
        super().__init__(*args)
        self.queue, self.asking = queue, asking
        self.fields["teacher"] = TeacherField(queue.teachers, required=False)
        self.fields["exception"].label = "Reason to override" if member.is_gm else "Why the GM should allow it"

    @property
    def step(self) -> Step:
        """The step as far as the form is valid, so that a bad rush still leaves a quote to look at."""
        data = self.cleaned_data
        step: Step = data.get("what") or first_step(self.queue)
        if self.needs_detail(step) and (detail := data.get("detail")):
            subject = detail if step.kind == Advance.LIFE_WEB else skill_name(f"{parent_skill(step.subject)}: {detail}")
            step = replace(step, subject=subject)
        brings_power = step.kind == Advance.POWER or (step.kind == Advance.FORCE and data.get("teacher"))
        power = data.get("power", "") if brings_power else ""
        return replace(step, power=power, rush=data.get("rush", 0), used=data.get("used", False))

    @property
    def chosen_teacher(self) -> Character | None:
        return None if self.step.kind in NEVER_TAUGHT else self.cleaned_data.get("teacher")

    @property
    def detail_label(self) -> str:
        what = self.cleaned_data.get("what")
        if not what or not self.needs_detail(what):
            return ""
        return "Which species" if what.kind == Advance.LIFE_WEB else f"Specialize {what.subject} in"

    @staticmethod
    def needs_detail(step: Step) -> bool:
        """A new specialization, and a species for Life Web, are named by typing."""
        return step.kind == Advance.LIFE_WEB or (step.kind == Advance.SPECIALIZATION and ":" not in step.subject)

    def clean(self) -> None:
        if self.asking and self.detail_label and self.cleaned_data.get("detail") == "":
            self.add_error("detail", "Name it.")


def first_step(queue: Queue) -> Step:
    """What the training page opens on when it isn't told."""
    sheet = queue.final_sheet
    if not sheet.force_sensitive:
        return Step(Advance.SENSITIVITY)
    return Step(Advance.FORCE, next((s for s in queue.book.force_skills if s in sheet.all(Kind.FORCE)), "control"))


class ApprovalForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    power = forms.CharField(max_length=120, required=False)
    waive_dark_side = forms.BooleanField(label="Waive the teacher's Dark Side Point", required=False)

    @property
    def terms(self) -> dict[str, Any]:
        """The arguments of `Training.approve`. With no list of powers on the page, the pick stands."""
        data = self.cleaned_data
        power = data["power"] if self.add_prefix("power") in self.data else None
        return {"revision": data["revision"], "power": power, "waive_dark_side": data["waive_dark_side"]}


class AgreementForm(forms.Form):
    """A hidden field for each pending step, with the price that the page showed."""

    def __init__(self, *args: Any, character: Character) -> None:
        super().__init__(*args)
        for pk in character.trainings.filter(state=Training.State.PENDING).values_list("pk", flat=True):
            self.fields[str(pk)] = forms.CharField(max_length=40, required=False)

    @property
    def prices(self) -> dict[int, str]:
        return {int(pk): price for pk, price in self.cleaned_data.items() if price}
