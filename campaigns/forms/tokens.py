from typing import Any

from django import forms
from django.db.models.functions import Lower

from campaigns.models import Campaign, User


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it, like “Discord bot”.")
    read_only = forms.BooleanField(label="Read-only: it can't roll, ask, approve or award", required=False)

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        campaigns = Campaign.objects.visible_to(user).order_by(Lower("name"))
        self.fields["campaign"] = forms.ModelChoiceField(
            campaigns, label="For", empty_label="All my campaigns", required=False
        )
        self.order_fields(["name", "campaign"])
