from collections.abc import Sequence

from django import forms
from django.http import QueryDict

from powers.catalogue import SOURCES
from powers.search import Search

_YES_OR_NO = {"yes": True, "no": False}


class SearchForm(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=100,
        widget=forms.SearchInput({"placeholder": "A name, or what it does", "autocomplete": "off"}),
    )
    kept_up = forms.ChoiceField(label="Kept up", required=False, choices={"": "Any", "yes": "Yes", "no": "No"})
    dark = forms.ChoiceField(label="Dark side", required=False, choices={"": "Any", "yes": "Yes", "no": "No"})

    def __init__(self, query: QueryDict, *, skills: Sequence[str], with_own: bool) -> None:
        super().__init__(query)
        self.fields["skill"] = forms.MultipleChoiceField(
            label="Uses",
            required=False,
            choices={skill: skill for skill in skills},
            widget=forms.CheckboxSelectMultiple,
        )
        own = {"own": "Ours"} if with_own else {}
        self.fields["set"] = forms.ChoiceField(label="Set", required=False, choices={"": "Any", **SOURCES, **own})

    def search(self) -> Search:
        """What was asked for, leaving out any field that has an error."""
        self.is_valid()
        asked = self.cleaned_data
        return Search(
            text=asked.get("q", ""),
            skills=asked.get("skill", ()),
            kept_up=_YES_OR_NO.get(asked.get("kept_up", "")),
            dark=_YES_OR_NO.get(asked.get("dark", "")),
            source=asked.get("set", ""),
        )
