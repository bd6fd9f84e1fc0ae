from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from characters.models import Character
from d6.dice import code
from d6.pools import Pool
from play.fights import USUAL_STRENGTH
from play.forms.fields import ModifierField, NumberField, RatingField
from play.models import Combatant
from play.models.fight import MOST_EXTRAS


class FreeRollForm(forms.Form):
    pool = ModifierField("Dice", required=True, help_text="")
    label = forms.CharField(label="For", max_length=100, required=False)
    secret = forms.BooleanField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["pool"].widget.attrs["placeholder"] = "4D+1"

    def clean_pool(self) -> Pool:
        pool: Pool = self.cleaned_data["pool"]
        if pool.fault:
            raise forms.ValidationError(pool.fault)
        return pool


class JoinForm(forms.Form):
    character = forms.ModelChoiceField(
        Character.objects.none(), label="A character", required=False, empty_label="None"
    )
    name = forms.CharField(label="Or extras, by name", max_length=100, required=False)
    how_many = NumberField("How many", least=1, most=MOST_EXTRAS)
    perception = RatingField(label="Perception", required=False)
    strength = RatingField(label="Strength", required=False)
    energy_armor = RatingField(label="Energy armor", required=False)
    physical_armor = RatingField(label="Physical armor", required=False)
    hidden = forms.BooleanField(label="These extras start hidden", required=False)

    def __init__(self, data: QueryDict | None, *, member: Member) -> None:
        super().__init__(data)
        self.fields["how_many"].widget.attrs["placeholder"] = "1"
        self.fields["strength"].widget.attrs["placeholder"] = code(USUAL_STRENGTH)
        field = self.fields["character"]
        assert isinstance(field, forms.ModelChoiceField)
        able = member.campaign.characters.active().exclude(kind__in=(Character.Kind.HOLOCRON, Character.Kind.TEXT))
        fighting = Combatant.objects.filter(fight__campaign=member.campaign_id, character__isnull=False)
        # One that a stale page sends is let through, to be told that it is in the order already.
        field.queryset = able if data else able.exclude(pk__in=fighting.values("character"))

    def clean_how_many(self) -> int:
        return int(self.cleaned_data["how_many"] or 1)


class InitiativeForm(forms.Form):
    total = NumberField("Initiative")


class RoundForm(forms.Form):
    number = forms.IntegerField()
