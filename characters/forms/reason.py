from django import forms

from characters.forms.fields import ReasonField


class ReasonForm(forms.Form):
    reason = ReasonField()
