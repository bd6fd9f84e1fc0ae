"""The forms of one step's page. Each has a prefix, which is also the name of its panel."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from characters.sheet.character import Character
from characters.sheet.fields import MOST_CREDITS, CountField, DaysField, GroupedNumberField, ReasonField, StepField
from characters.training.models import Override, Queue, Training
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


class PartsField(GroupedNumberField):
    def __init__(self) -> None:
        super().__init__("Price of the parts, in credits", most=MOST_CREDITS)

    def clean(self, value: Any) -> int:
        return super().clean(value) or 0


class ApprovalForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    parts = PartsField()
    power = forms.CharField(max_length=120, required=False)
    waive_dark_side = forms.BooleanField(label="Waive the teacher's Dark Side Point", required=False)

    @property
    def terms(self) -> dict[str, Any]:
        """The arguments of `Training.approve`. With no list of powers on the page, the pick stands."""
        data = self.cleaned_data
        power = data["power"] if self.add_prefix("power") in self.data else None
        return {name: data[name] for name in ("revision", "waive_dark_side", "parts")} | {"power": power}


class AgreementForm(forms.Form):
    """A hidden field for each pending step, with the price that the page showed."""

    def __init__(self, *args: Any, character: Character) -> None:
        super().__init__(*args)
        for pk in character.trainings.filter(state=Training.State.PENDING).values_list("pk", flat=True):
            self.fields[str(pk)] = forms.CharField(max_length=40, required=False)

    @property
    def prices(self) -> dict[int, str]:
        return {int(pk): price for pk, price in self.cleaned_data.items() if price}


class StepForm(forms.Form):
    def __init__(self, data: QueryDict | None, training: Training) -> None:
        super().__init__(data)


class DeclineForm(StepForm):
    prefix = "decline"
    reason = ReasonField()


class GoOnForm(StepForm):
    prefix = "go_on"
    reason = ReasonField()


class OverrideForm(StepForm, ApprovalForm):
    prefix = "override"
    reason = ReasonField(help_text="It goes on the ledger.")
    character_points = CountField("CP", required=True)
    days = DaysField("Days", required=True)

    def __init__(self, data: QueryDict | None, training: Training) -> None:
        super().__init__(data, training)
        if not self.is_bound:
            quote = Queue(training.character).place_of(training).quote
            self.initial = {"character_points": quote.character_points, "days": quote.days}

    @property
    def terms(self) -> dict[str, Any]:
        data = self.cleaned_data
        return super().terms | {"override": Override(data["reason"], data["character_points"], data["days"])}


class PickForm(StepForm):
    prefix = "pick"
    power = forms.CharField(max_length=120, required=False)
    reason = ReasonField("Reason to overrule the teacher's player", required=False)


class ChangeTeacherForm(StepForm):
    prefix = "teacher"

    def __init__(self, data: QueryDict | None, training: Training) -> None:
        super().__init__(data, training)
        bonds = training.character.apprenticeships.open_for_study().select_related("teacher")
        others = [bond.teacher for bond in bonds if self.is_bound or bond.teacher_id != training.teacher_id]
        self.fields["teacher"] = TeacherField(others, label="Go on with")


class LogDaysForm(StepForm):
    prefix = "log"
    days = DaysField("Days", least=1)
    journal = forms.CharField(label="Journal note", max_length=2000, required=False, widget=forms.Textarea({"rows": 2}))


class RushForm(StepForm):
    prefix = "rush"
    rush = CountField("Extra CP", least=1)


class RollForm(StepForm):
    prefix = "roll"
    players_total = CountField("The player's total", least=1)
    gms_total = CountField("The GM's total", least=1)

    def __init__(self, data: QueryDict | None, training: Training) -> None:
        super().__init__(data, training)
        if training.is_on_a_lightsaber:
            del self.fields["gms_total"]


STEP_FORMS = (
    DeclineForm,
    GoOnForm,
    OverrideForm,
    PickForm,
    ChangeTeacherForm,
    LogDaysForm,
    RushForm,
    RollForm,
)
