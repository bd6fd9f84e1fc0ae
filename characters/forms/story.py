from django import forms
from django.http import QueryDict
from django.utils.text import normalize_newlines

from characters.forms.fields import GroupedNumberField
from characters.sheets import pictures
from characters.sheets.story import COUNT, Reading

MOST_MIDICHLORIANS = 999_999_999


class WordsField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        return normalize_newlines(super().to_python(value) or "")


class PassageForm(forms.Form):
    """No length is set on the field: a browser would silently cut off what was pasted."""

    seen = forms.CharField(max_length=16)
    after_theirs = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict | None, *, reading: Reading) -> None:
        passage = reading.passage
        super().__init__(data, auto_id=f"{passage.key}_%s", initial={"words": reading.text, "seen": reading.version})
        words: forms.Field
        if passage == COUNT:
            words = GroupedNumberField(passage.label, most=MOST_MIDICHLORIANS)
        else:
            widget = forms.TextInput() if passage.one_line else forms.Textarea({"rows": 5})
            words = WordsField(label=passage.label, required=False, widget=widget)
        words.widget.attrs |= {"autofocus": True, "placeholder": passage.prompt}
        self.fields["words"] = words


class PortraitForm(forms.Form):
    picture = forms.FileField(
        help_text=f"A JPEG, PNG, WebP or GIF of up to {pictures.MOST_MEGABYTES} MB. "
        "A small copy is kept, without the photo's place or date.",
        error_messages={"required": "Choose a picture first.", "empty": pictures.NOT_A_PICTURE},
        widget=forms.FileInput(
            {
                "accept": ",".join(f"image/{name.lower()}" for name in pictures.FORMATS),
                "data-most-bytes": pictures.MOST_BYTES,
                "data-too-large": pictures.TOO_LARGE,
            }
        ),
    )
