from typing import Any

from django import forms

from campaigns.models import Member
from characters.creation.draft import Draft, Whose
from characters.creation.forms.skill_lines import LONGEST_SPECIALIZATION
from characters.sheet.fields import MOST_CREDITS, CountField
from characters.sheet.holdings import MOST_POINTS
from d6.build import Choice
from d6.creation import POINTS, Creation
from d6.dice import DIE
from d6.stats import Kind

LARGEST = {"move": 999, "credits": MOST_CREDITS}


class PointsField(CountField):
    """Left blank, it is None: the usual, which is not the same as 0."""

    def clean(self, value: Any) -> Any:
        return None if value in self.empty_values else super().clean(value)


class StartForm(forms.Form):
    template = forms.CharField(max_length=50, required=False)
    species = forms.CharField(max_length=50, required=False)
    whose = forms.TypedChoiceField(choices=Whose.choices, coerce=Whose, required=False, empty_value=Whose.OWN)


class ChoiceForm(forms.Form):
    """One tap, written `kind:by:name`, as in `skill:3:blaster`."""

    choice = forms.RegexField(rf"^({'|'.join(Kind)}):-?[1-{DIE}]:.*$", max_length=LONGEST_SPECIALIZATION + 20)

    def clean_choice(self) -> Choice:
        kind, by, name = self.cleaned_data["choice"].split(":", 2)
        if len(name) > LONGEST_SPECIALIZATION:
            raise forms.ValidationError("That name is too long.")
        return Choice(Kind(kind), name, int(by))


class SpecializationForm(forms.Form):
    speciality = forms.RegexField(
        r"^[^,;:()]+$",
        label="Specialization",
        max_length=60,
        widget=forms.TextInput({"placeholder": "blaster rifle", "autocapitalize": "off", "autocomplete": "off"}),
        error_messages={
            "required": "Name the specialization.",
            "invalid": "Name one specialization, without commas, colons or brackets.",
        },
    )

    def __init__(self, *args: Any, creation: Creation) -> None:
        super().__init__(*args)
        names = [(name, name) for name in sorted(creation.book.skills)]
        self.fields["skill"] = forms.ChoiceField(
            choices=[("", "Choose…"), *names], error_messages={"required": "Choose the skill that it narrows."}
        )

    @property
    def choice(self) -> Choice:
        return Choice(Kind.SPECIALIZATION, "{skill}: {speciality}".format(**self.cleaned_data), 1)


class DetailsForm(forms.Form):
    """What is typed into a draft. While `saving`, it has only the fields that were sent, and all may be blank."""

    name = forms.CharField(max_length=100, error_messages={"required": "Give the character a name."})
    species = forms.CharField(max_length=50, required=False, widget=forms.TextInput({"list": "species"}))
    whose = forms.ChoiceField(label="Whose is it?", choices=Whose.choices, widget=forms.RadioSelect)
    player_name = forms.CharField(label="Played by", max_length=150, required=False)

    def __init__(self, data: Any, *, draft: Draft, creation: Creation, member: Member, saving: bool = False) -> None:
        build = draft.build
        typed = {"name": draft.name, "species": build.species, "whose": draft.whose, "player_name": draft.player_name}
        super().__init__(data, initial={**typed, **build.points})
        for name, label in POINTS.items():
            self.fields[name] = PointsField(label, most=LARGEST.get(name, MOST_POINTS))
        if not creation.template or creation.template.species:
            del self.fields["species"]
        if draft.opening_id or not member.is_gm:
            del self.fields["whose"], self.fields["player_name"]
        if saving:
            self.fields["name"].required = False
            self.fields = {name: field for name, field in self.fields.items() if name in data}
