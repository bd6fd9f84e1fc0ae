from django import forms
from django.db.models.functions import Lower
from django.http import QueryDict

from campaigns.models import Campaign, Member
from characters.models import Character
from characters.sheets.story import NAME


class CopyForm(forms.Form):
    name = forms.CharField(label="The copy's name", max_length=NAME.longest)

    def __init__(self, data: QueryDict | None, *, character: Character, member: Member) -> None:
        super().__init__(data, initial={"name": character.name, "into": character.campaign_id})
        campaigns = Campaign.objects.visible_to(member.user).filter(game=member.campaign.game).order_by(Lower("name"))
        self.fields["into"] = forms.ModelChoiceField(campaigns, label="Into the campaign", empty_label=None)
