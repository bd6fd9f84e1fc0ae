from typing import Any

from django import forms
from django.utils.html import format_html

from campaigns.games import GameName
from campaigns.models import Campaign, Invitation, Role
from campaigns.models.invitation import USUAL_DAYS
from d6.house_rules import PRESETS, HouseRules


class NewCampaignForm(forms.Form):
    name = forms.CharField(max_length=100, label="Campaign name")
    game = forms.ChoiceField(
        help_text="Mettle is a one-page game with a single die. The game can't be changed later.",
        choices=GameName.choices,
        initial=GameName.D6,
        required=False,
        widget=forms.RadioSelect,
    )
    preset = forms.ChoiceField(
        label="House rules to start from",
        help_text="Every rule can be changed later.",
        choices=[
            (key, format_html('{} <span class="hint">{}</span>', preset.name, preset.summary))
            for key, preset in PRESETS.items()
        ],
        initial="default",
        widget=forms.RadioSelect,
    )

    def clean_game(self) -> str:
        return self.cleaned_data["game"] or GameName.D6

    @property
    def rules(self) -> HouseRules:
        return PRESETS[self.cleaned_data["preset"]].rules


class CampaignNameForm(forms.Form):
    name = forms.CharField(max_length=100, label="Campaign name")


class EraseCampaignForm(forms.Form):
    name = forms.CharField(label="Type the campaign's name to confirm")

    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args)
        self.campaign = campaign

    def clean_name(self) -> str:
        if self.cleaned_data["name"].casefold() != self.campaign.name.casefold():
            raise forms.ValidationError(f"That is not “{self.campaign.name}”, so nothing was deleted.")
        return self.campaign.name


class InvitationForm(forms.Form):
    role = forms.TypedChoiceField(
        label="For", coerce=Role, choices=[(role.value, Invitation.Grants(role).label) for role in Role]
    )
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=90, initial=USUAL_DAYS)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(coerce=Role, choices=Role.choices)
