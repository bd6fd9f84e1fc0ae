from typing import Any

from django import forms
from django.db.models.functions import Lower
from django.http import QueryDict
from django.utils.functional import SimpleLazyObject
from django.utils.text import format_lazy

from campaigns.models import Campaign, Member
from characters.creation.copying import spare_name
from characters.sheet.character import Character
from characters.sheet.story import NAME


class OwnerForm(forms.Form):
    def __init__(self, *args: Any, character: Character) -> None:
        super().__init__(*args)
        self.initial["owner"] = character.owner_id
        self.fields["owner"] = forms.ModelChoiceField(
            character.campaign.members.select_related("user"),
            label="Played by",
            required=False,
            empty_label="Nobody: the GM keeps the sheet",
        )


class CopyForm(forms.Form):
    name = forms.CharField(label="The copy's name", max_length=NAME.longest, required=False)

    def __init__(self, data: QueryDict | None, *, character: Character, member: Member) -> None:
        super().__init__(data, initial={"into": character.campaign_id})
        here = SimpleLazyObject(lambda: spare_name(character.name, member))  # read only if the form is shown
        hint = "Left blank, it is {!s} here. In another campaign it keeps its name."
        self.fields["name"].help_text = format_lazy(hint, here)
        campaigns = Campaign.objects.visible_to(member.user).filter(game=member.campaign.game).order_by(Lower("name"))
        self.fields["into"] = forms.ModelChoiceField(campaigns, label="Into the campaign", empty_label=None)
