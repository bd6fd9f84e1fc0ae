import re

from django import forms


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
