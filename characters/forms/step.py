"""The forms of one step's page. Each has a prefix, which is also the name of its panel."""

from typing import Any

from django import forms
from django.http import QueryDict

from characters.forms.fields import CountField, DaysField, ReasonField
from characters.forms.training import ApprovalForm, TeacherField
from characters.models import Training
from characters.training.queue import Queue
from characters.training.requests import Override


class StepForm(forms.Form):
    def __init__(self, data: QueryDict | None, training: Training, queue: Queue) -> None:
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

    def __init__(self, data: QueryDict | None, training: Training, queue: Queue) -> None:
        super().__init__(data, training, queue)
        if not self.is_bound:
            quote = queue.place_of(training).quote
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

    def __init__(self, data: QueryDict | None, training: Training, queue: Queue) -> None:
        super().__init__(data, training, queue)
        others = [teacher for teacher in queue.teachers if self.is_bound or teacher != training.teacher]
        self.fields["teacher"] = TeacherField(others, label="Go on with")


class LogDaysForm(StepForm):
    prefix = "log"
    days = DaysField("Days", least=1)
    journal = forms.CharField(label="Journal note", max_length=2000, required=False, widget=forms.Textarea({"rows": 2}))


class RushForm(StepForm):
    prefix = "rush"
    rush = CountField("Extra CP", least=1)


class AttributeRollForm(StepForm):
    prefix = "roll"
    players_total = CountField("The player's total", least=1)
    gms_total = CountField("The GM's total", least=1)


STEP_FORMS = (
    DeclineForm,
    GoOnForm,
    OverrideForm,
    PickForm,
    ChangeTeacherForm,
    LogDaysForm,
    RushForm,
    AttributeRollForm,
)
