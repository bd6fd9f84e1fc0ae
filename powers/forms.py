from django import forms

from d6.powers import FORCE_SKILLS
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
    skill = forms.MultipleChoiceField(
        label="Uses",
        required=False,
        choices={skill: skill for skill in FORCE_SKILLS},
        widget=forms.CheckboxSelectMultiple,
    )
    kept_up = forms.ChoiceField(label="Kept up", required=False, choices={"": "Any", "yes": "Yes", "no": "No"})
    dark = forms.ChoiceField(label="Dark side", required=False, choices={"": "Any", "yes": "Yes", "no": "No"})
    set = forms.ChoiceField(label="Set", required=False, choices={"": "Any", **SOURCES})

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
