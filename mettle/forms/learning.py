from typing import Any

from django import forms

from characters.sheet.fields import CountField
from mettle.limits import LONGEST_NAME
from mettle.models.house_rules import HIGHEST_PRICE
from mettle.sheet import Ability, Kind, spell


class AbilityField(forms.CharField):
    """An ability's `key`."""

    def clean(self, value: Any) -> Ability | None:
        kind, _, name = super().clean(value).partition(":")
        if kind and kind not in (Kind.TALENT, Kind.SKILL, Kind.SPELL):
            raise forms.ValidationError("Choose a Talent, a Skill or a Spell.")
        return Ability(kind, " ".join(name.split())) if kind else None


class StepForm(forms.Form):
    ability = AbilityField(max_length=140)
    teacher = forms.IntegerField(required=False)
    rank = forms.IntegerField(required=False)
    price = forms.IntegerField(required=False)


class NewSpellForm(forms.Form):
    ability = forms.CharField(label="A new Spell", max_length=LONGEST_NAME)
    rank = forms.IntegerField(required=False)
    price = forms.IntegerField(required=False)

    def clean_ability(self) -> Ability:
        return spell(self.cleaned_data["ability"])


class HouseRulesForm(forms.Form):
    xp_price = CountField(
        "XP for one step",
        least=1,
        most=HIGHEST_PRICE,
        help_text="Of a Talent, a Skill or a Spell. A request that is waiting keeps its price.",
    )
    automatic_approval = forms.BooleanField(
        label="Approve spending automatically",
        required=False,
        help_text="The cap and the need for a teacher still hold, and you can undo any step.",
    )
