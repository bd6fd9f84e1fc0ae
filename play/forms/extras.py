from django import forms

from d6.wounds import Harm
from play.forms.fields import NumberField
from play.forms.wounds import KINDS_OF_DAMAGE


class ExtraForm(forms.Form):
    number = forms.IntegerField(label="Which one")


class HitForm(ExtraForm):
    damage = NumberField("Damage", required=True)
    against = forms.ChoiceField(choices=KINDS_OF_DAMAGE, required=False)
    on_stun = forms.BooleanField(required=False)


class MarkForm(ExtraForm):
    harm = forms.TypedChoiceField(
        choices=[(harm.name.lower(), harm.label) for harm in Harm], coerce=lambda name: Harm[name.upper()]
    )


class TakeBackForm(forms.Form):
    roll_id = forms.IntegerField()
