from typing import Any

from django import forms
from django.db.models import QuerySet

from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.forms import WordsField
from characters.teachers.models import LONGEST_WISH


class SearchForm(forms.Form):
    wish = WordsField(
        label="What are you looking for?",
        help_text="What you hope to learn, from what kind of teacher, and where you would look.",
        max_length=LONGEST_WISH,
        widget=forms.Textarea({"rows": 4}),
        error_messages={"required": "Say what you are looking for."},
    )


class AnswerForm(forms.Form):
    seen = forms.CharField(max_length=20, widget=forms.HiddenInput)
    note = WordsField(
        label="A word to the player",
        help_text="How they meet, or why nobody is found.",
        max_length=LONGEST_WISH,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, *args: Any, student: Character, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.cast: QuerySet[Character] = referee.alive(student.campaign.characters.active()).exclude(pk=student.pk)
        self.declines = "decline" in self.data
        missing = dict.fromkeys(["required", "invalid_choice"], "Choose one of these, add someone new, or decline.")
        self.fields["teacher"] = forms.ModelChoiceField(self.cast, required=not self.declines, error_messages=missing)
