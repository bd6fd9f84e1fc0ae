from django import forms

from characters.sheet.fields import ReasonField
from play.forms.fields import NumberField


class CallForm(forms.Form):
    using = forms.CharField(max_length=20, widget=forms.HiddenInput)
    means_harm = forms.BooleanField(label="I mean harm by it", required=False, initial=True)
    total = NumberField("Total of real dice", help_text="Left blank, it is rolled for you.")


class FateForm(forms.Form):
    reason = ReasonField("How it came about", required=False, help_text="Optional. It goes on the ledger.")
