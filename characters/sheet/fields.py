"""Form fields for the game's own values."""

import re
from typing import Any

from django import forms

from characters.sheet.holdings import MOST_DAYS, MOST_POINTS
from d6.dice import DiceCodeError, code, parse_rating
from d6.skills import skill_name
from d6.training import Advance, Step
from d6.training.limits import ORDINARY_SKILLS
from d6.training.steps import ON_A_LIGHTSABER

MOST_CREDITS = 999_999_999_999


class DiceField(forms.Field):
    """A dice code, cleaned to pips. Left blank, it is None."""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"class": "dice", "autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}

    def prepare_value(self, value: Any) -> Any:
        return code(value) if isinstance(value, int) and value else value or ""

    def to_python(self, value: Any) -> int | None:
        if not value or not value.strip():
            return None
        try:
            return parse_rating(value)
        except DiceCodeError as error:
            raise forms.ValidationError(str(error)) from None

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.to_python(self.prepare_value(initial)), data)


class CountField(forms.IntegerField):
    """A whole number of points or days. Left blank, it is 0."""

    default_error_messages = {"invalid": "Enter a whole number, like 3."}

    def __init__(self, label: str, *, least: int = 0, most: int = MOST_POINTS, **kwargs: Any) -> None:
        kwargs.setdefault("required", least > 0)
        too_low = "This can't be negative." if least == 0 else f"This must be at least {least:,}."
        messages = {"min_value": too_low, "max_value": f"This can be at most {most:,}."}
        super().__init__(label=label, min_value=least, max_value=most, error_messages=messages, **kwargs)

    def clean(self, value: Any) -> int:
        return super().clean(value) or 0


class GroupedNumberField(forms.IntegerField):
    """A whole number that may be typed as the sheet prints it: 12,400."""

    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    default_error_messages = {"invalid": "Enter a whole number, like 1,200."}

    def __init__(self, label: str, *, least: int = 0, most: int, required: bool = False, help_text: str = "") -> None:
        limits = dict.fromkeys(["min_value", "max_value"], f"Enter a number from {least} to {most:,}.")
        super().__init__(
            label=label, min_value=least, max_value=most, required=required, help_text=help_text, error_messages=limits
        )

    def to_python(self, value: str | None) -> int | None:
        return super().to_python(re.sub(r"[, ](?=[0-9]{3}\b)", "", (value or "").strip()))


class DaysField(CountField):
    def __init__(self, label: str, **kwargs: Any) -> None:
        super().__init__(label, most=MOST_DAYS, **kwargs)


class ReasonField(forms.CharField):
    def __init__(self, label: str = "Reason", **kwargs: Any) -> None:
        messages = {"required": "Give a reason: it is kept with the record."}
        super().__init__(label=label, max_length=500, error_messages=messages, **kwargs)


class StepField(forms.CharField):
    """What to train, written `kind:subject`, as in `force:control` or `skill:blaster`."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=120, error_messages={"required": "Choose what to train."}, **kwargs)

    def clean(self, value: Any) -> Step | None:
        text = super().clean(value)
        if not text:
            return None
        kind, _, subject = text.partition(":")
        if kind not in list(Advance) or kind in ON_A_LIGHTSABER:
            raise forms.ValidationError("Choose what to train.")
        if kind in ORDINARY_SKILLS:
            subject = skill_name(subject)
        named = kind not in (Advance.POWER, Advance.SENSITIVITY, Advance.MOVE)
        return Step(Advance(kind), subject if named else "")


def step_key(step: Step) -> str:
    return f"{step.kind}:{step.subject}"


class ReasonForm(forms.Form):
    reason = ReasonField()
