from typing import Any

from django import forms
from django.contrib.auth import forms as auth

from campaigns.models import Campaign, Invitation, Role, User
from campaigns.models.invitation import USUAL_DAYS
from d6.house_rules import PRESETS, HouseRules


class SignInForm(auth.AuthenticationForm):
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": "That name and password don't match. Capitals count in the password.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Name"


class SignUpForm(auth.UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth.UsernameField}
        labels = {"username": "Your name"}
        help_texts = {"username": "You sign in with it, and the table sees it. No spaces."}
        error_messages = {
            "username": {
                "unique": "That name is taken. If it is yours, sign in instead.",
                "invalid": "Use letters, digits and . - _ only, with no spaces.",
            }
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        reword_passwords(self.fields["password1"], self.fields["password2"])


class PasswordForm(auth.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].widget.attrs.pop("autofocus")
        reword_passwords(self.fields["new_password1"], self.fields["new_password2"])


def reword_passwords(first: forms.Field, again: forms.Field) -> None:
    first.help_text = "At least 8 characters, and not a common one."
    again.label, again.help_text = "The same again", ""


class NewCampaignForm(forms.Form):
    name = forms.CharField(max_length=100, label="Campaign name")
    preset = forms.ChoiceField(
        label="House rules to start from",
        help_text="Every rule can be changed later.",
        choices=[(key, f"{preset.name}. {preset.summary}") for key, preset in PRESETS.items()],
        initial="default",
        widget=forms.RadioSelect,
    )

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
