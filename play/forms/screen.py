from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from characters.models import Character
from d6.dice import code
from d6.fighters import Order
from d6.pools import Pool
from play.forms.fields import ModifierField, NumberField, RatingField, offer
from play.models import Fight, Ship
from play.models.fight import MOST_EXTRAS
from play.roster import USUAL_ATTRIBUTE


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


ORDERS = [(Order.REACT, "Dodges or parries"), (Order.FULL, "Full dodge or parry"), (Order.NONE, "Doesn't react")]


class JoinForm(forms.Form):
    encounter = forms.ModelChoiceField(Fight.objects.none(), label="Add to", required=False, empty_label="The fight")
    character = forms.ModelChoiceField(Character.objects.none(), label="A character", required=False)
    ship = forms.ModelChoiceField(Ship.objects.none(), label="Or a ship of yours", required=False, empty_label="None")
    how_many = NumberField("How many", least=1, most=MOST_EXTRAS, help_text="More than one are a squad, or a flight.")
    shown = forms.BooleanField(label="The players see them at once", required=False)
    name = forms.CharField(max_length=100, required=False)
    dexterity = RatingField(label="Dexterity", required=False)
    damage = RatingField(label="Blaster damage", required=False)
    perception = RatingField(label="Perception", required=False)
    strength = RatingField(label="Strength", required=False)
    energy_armor = RatingField(label="Energy armor", required=False)
    physical_armor = RatingField(label="Physical armor", required=False)

    def __init__(self, data: QueryDict | None, *, member: Member, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.fields["how_many"].widget.attrs["placeholder"] = "1"
        for name in ("dexterity", "perception", "strength"):
            self.fields[name].widget.attrs["placeholder"] = code(USUAL_ATTRIBUTE)
        campaign = member.campaign
        offer(self, "encounter", Fight.objects.prepared(campaign))
        offer(self, "character", cast := campaign.characters.active().living())
        self.fields["character"].widget.choices = lambda: [("", "None"), *cast.values_list("pk", "name")]
        offer(self, "ship", campaign.ships.filter(is_gms=True))

    def clean(self) -> None:
        data = self.cleaned_data
        data["hidden"], data["how_many"] = not data.pop("shown"), data.get("how_many") or 1


class PlaceForm(forms.Form):
    hidden = forms.BooleanField(required=False)
    friendly = forms.BooleanField(required=False)
    order = forms.ChoiceField(choices=ORDERS, required=False)

    def clean_order(self) -> str:
        return str(self.cleaned_data["order"] or Order.REACT)


class EncounterForm(forms.Form):
    name = forms.CharField(max_length=100)


class InitiativeForm(forms.Form):
    total = NumberField("Initiative")


class RoundForm(forms.Form):
    number = forms.IntegerField(required=False)
