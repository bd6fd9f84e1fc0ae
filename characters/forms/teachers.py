from typing import Any

from django import forms

from campaigns.models import Campaign
from characters.forms.force import ForceForm
from characters.models import Character
from characters.sheets.numbers import Numbers
from d6.stats import FORCE_SENSITIVE


class TeacherForm(ForceForm):
    kind = forms.TypedChoiceField(
        label="It is",
        coerce=Character.Kind,
        choices=[("gm", "A living teacher"), ("holocron", "A holocron"), ("text", "A text")],
        initial="gm",
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["students"] = forms.ModelMultipleChoiceField(
            self.member.campaign.characters.party(),
            label="Who can study with them",
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    @property
    def numbers(self) -> Numbers:
        stats = self.force_stats()
        sensitive = self.cleaned_data["kind"] == Character.Kind.GM and any(stats.values())
        return Numbers(stats | {FORCE_SENSITIVE: int(sensitive)})


class ApprenticeshipForm(forms.Form):
    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args)
        cast = campaign.characters.active()
        living = cast.exclude(kind__in=[Character.Kind.HOLOCRON, Character.Kind.TEXT])
        self.fields["student"] = forms.ModelChoiceField(living, empty_label="Choose…")
        self.fields["teacher"] = forms.ModelChoiceField(cast, label="Can study with", empty_label="Choose…")
