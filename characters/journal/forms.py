from django import forms
from django.http import QueryDict

from characters.journal.models import Voice
from characters.journal.ranks import LONGEST_RANK
from characters.sheet.forms import WordsField
from characters.training.models import Training

LARGEST_ID = 2**63 - 1


class PageForm(forms.Form):
    before = forms.IntegerField(min_value=0, max_value=LARGEST_ID, required=False)
    after = forms.IntegerField(min_value=0, max_value=LARGEST_ID, required=False)


class NotesForm(forms.Form):
    """No length is set on the fields: a browser would silently cut off what was pasted."""

    def __init__(self, data: QueryDict | None, *, lesson: Training, voices: list[Voice]) -> None:
        super().__init__(data, initial={note.voice: note.text for note in lesson.notes.all()})
        # Who writes in which voice may have changed since the form was opened, and what was typed must come back.
        for voice in (voice for voice in Voice if voice in voices or self.data.get(voice)):
            label, widget = f"{voice.name_on(lesson)}'s note", forms.Textarea({"rows": 5})
            self.fields[voice.value] = WordsField(label=label, required=False, widget=widget)

    @property
    def texts(self) -> dict[Voice, str]:
        """A field that wasn't sent is left alone."""
        return {Voice(name): text for name, text in self.cleaned_data.items() if name in self.data}


class RankForm(forms.Form):
    rank = forms.CharField(
        help_text=f"Any words, up to {LONGEST_RANK} characters. The party sees it, and no rule rests on it.",
        required=False,
        widget=forms.TextInput({"placeholder": "Jedi Knight", "autofocus": True}),
    )
