from typing import Any

from django import forms

from campaigns.models import Campaign, User
from exchange.archive import MOST_MEGABYTES
from exchange.archive.document import Archive
from exchange.archive.reading import TOO_LARGE, read
from exchange.formats.limits import MEGABYTE
from exchange.formats.parsed import Unreadable


class ArchiveForm(forms.Form):
    file = forms.FileField(
        label="The exported file",
        help_text=f"It ends in .json, and may be up to {MOST_MEGABYTES} MB.",
        error_messages={"required": "Choose a file first.", "empty": "That file is empty. Export it again."},
        widget=forms.FileInput({"data-most-bytes": MOST_MEGABYTES * MEGABYTE, "data-too-large": TOO_LARGE}),
    )

    def clean_file(self) -> Archive:
        try:
            return read(self.cleaned_data["file"].read())
        except Unreadable as error:
            raise forms.ValidationError(str(error)) from None


class DestinationForm(forms.Form):
    def __init__(self, *args: Any, user: User, game: str) -> None:
        super().__init__(*args)
        self.campaigns = Campaign.objects.visible_to(user).filter(game=game).order_by("name")
        self.fields["campaign"] = forms.ModelChoiceField(self.campaigns, label="Into which campaign", empty_label=None)


class WhoseForm(forms.Form):
    whose = forms.ChoiceField(
        label="Whose is it",
        choices=[("kept", "A player's, and I keep the sheet until they claim it"), ("own", "My own, in the party")],
        widget=forms.RadioSelect,
        required=False,
    )
