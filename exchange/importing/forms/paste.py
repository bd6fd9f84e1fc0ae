from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from exchange.formats import limits
from exchange.importing.staging import Source

MOST_MEGABYTES = limits.LARGEST_FILE // limits.MEGABYTE
MOST_FILES = 100


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return [super(FilesField, self).clean(file) for file in data or ()]


class PasteForm(forms.Form):
    text = forms.Field(
        label="Paste it here",
        required=False,
        widget=forms.Textarea(
            {
                "rows": 9,
                "spellcheck": "false",
                "placeholder": "Master Oren\nType: Jedi Master\nDEXTERITY 3D\nDodge 5D, lightsaber 7D+1\n…",
            }
        ),
    )
    file = FilesField(
        label="Or choose files, or drop them anywhere on this page",
        required=False,
        allow_empty_file=True,
        help_text=f"Up to {MOST_FILES} files, and {MOST_MEGABYTES} MB in all.",
        widget=FilesInput({"data-most-files": MOST_FILES, "data-most-in-all": limits.LARGEST_FILE}),
    )

    def clean(self) -> None:
        if not self.errors and not self.cleaned_data["file"] and not self.cleaned_data["text"].strip():
            self.add_error(None, "Paste some text, or choose a file.")

    def clean_text(self) -> str:
        return self.cleaned_data["text"] or ""

    def sources(self) -> list[Source]:
        text = self.cleaned_data["text"]
        files = [Source(file.read(), file.name) for file in self.cleaned_data["file"]]
        return [Source(text), *files] if text.strip() else files
