"""The GM's forms for one species, template or skill. Each opens on the row as the campaign has it."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms

from characters.rules.models import OwnSkill
from characters.sheet.fields import MOST_CREDITS, CountField, DiceField
from d6.build import MOST_PIPS
from d6.dice import code
from d6.rulebook import Rulebook
from d6.skills import skill_name
from d6.species import Sensitivity, Species, Template
from d6.stats import ATTRIBUTES
from powers import tables

MOST_EQUIPMENT, LONGEST_GEAR_NAME = 50, 100


class StartingDiceField(DiceField):
    def __init__(self, label: str, *, least: int = 1, **kwargs: Any) -> None:
        super().__init__(label=label, required=least > 0, **kwargs)
        self.least = least
        self.error_messages["required"] = "Enter a code, like 2D+1."

    def clean(self, value: Any) -> int:
        pips: int = super().clean(value) or 0
        if not self.least <= pips <= MOST_PIPS:
            raise forms.ValidationError(f"Enter a code from {code(self.least)} to {code(MOST_PIPS)}.")
        return pips


class RowForm(forms.Form):
    """A row keeps its name, because sheets refer to it by that."""

    name = forms.RegexField(
        r"^[^\W\d_][\w '’/&.-]*$",
        max_length=50,
        error_messages={"invalid": "Start with a letter, and use no commas, colons or brackets."},
    )

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.new = "name" not in initial
        self.fields["name"].disabled = not self.new

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        return " ".join(name.replace("’", "'").split()) if self.new else name


class SpeciesForm(RowForm):
    attribute_dice = StartingDiceField("Attribute dice", help_text="Before a player's extra dice. A human has 12D.")
    move_low = CountField("Starting Move", most=999)
    move_high = CountField("Highest Move", most=999)
    special_abilities = forms.CharField(
        max_length=5000,
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="One a line. A bonus in brackets at its end is added to the rolls: “Scales: A hard hide. [+1D"
        " physical, +2 energy]”. It can also be to a skill, to initiative, or to “technical skills”.",
    )

    def __init__(self, data: Any, species: Species | None) -> None:
        shown = species or tables.species()["Human"]
        initial: dict[str, Any] = {"name": species.name} if species else {}
        initial |= {"attribute_dice": shown.attribute_dice, "special_abilities": "\n".join(shown.special_abilities)}
        for name, span in {**shown.attributes, "move": shown.move}.items():
            initial |= {f"{name}_low": span.low, f"{name}_high": span.high}
        super().__init__(data, initial)
        for name in ATTRIBUTES:
            self.fields[f"{name}_low"] = StartingDiceField(f"{name.title()}, lowest")
            self.fields[f"{name}_high"] = StartingDiceField(f"{name.title()}, highest")

    def clean(self) -> None:
        for name in (*ATTRIBUTES, "move"):
            low, high = self.cleaned_data.get(f"{name}_low"), self.cleaned_data.get(f"{name}_high")
            if low is not None and high is not None and high < low:
                self.add_error(f"{name}_high", "This can't be below the lowest.")

    @property
    def row(self) -> tables.Row:
        data = self.cleaned_data
        return {
            "name": data["name"],
            "attribute_dice": code(data["attribute_dice"]),
            **{name: f"{code(data[f'{name}_low'])}/{code(data[f'{name}_high'])}" for name in ATTRIBUTES},
            "move": f"{data['move_low']}/{data['move_high']}",
            "special_abilities": _cell(data["special_abilities"].replace(";", ",").splitlines()),
        }


class TemplateForm(RowForm):
    force_sensitive = forms.ChoiceField(
        label="Force-sensitive",
        choices=[(Sensitivity.CHOICE.value, "The player's choice"), ("yes", "Yes"), ("no", "No")],
        initial=Sensitivity.CHOICE.value,
    )
    move = CountField("Move", most=999, initial=10)
    credits = CountField("Credits", most=MOST_CREDITS)
    dark_side_points = CountField("Dark Side Points")
    extra_skill_dice = StartingDiceField("Extra skill dice", least=0, help_text="On top of the campaign's.")
    suggested_skills = forms.CharField(
        max_length=5000,
        required=False,
        widget=forms.Textarea({"rows": 5, "autocapitalize": "off"}),
        help_text="With commas. The creator lists these first; a player can take any other.",
    )
    equipment = forms.CharField(
        label="Starting equipment",
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="One piece a line. One that is named as in the gear tables comes with its numbers.",
    )

    def __init__(self, data: Any, template: Template | None, book: Rulebook) -> None:
        initial: dict[str, Any] = {"species": "Human"}
        if template:
            initial = {name: getattr(template, name) for name in (*self.base_fields, "species", "force_skills")}
            suggested = ", ".join(name for name in template.suggested_skills if name in book.skills)
            initial |= {**template.attributes, "suggested_skills": suggested}
            initial["equipment"] = "\n".join(template.equipment)
        super().__init__(data, initial)
        self.fields["species"] = forms.ChoiceField(
            required=False, choices=[("", "The player names it"), *((name, name) for name in sorted(book.species))]
        )
        self.fields["force_skills"] = forms.MultipleChoiceField(
            label="Force skills, each at 1D",
            required=False,
            choices=[(name, name) for name in book.force_skills],
            widget=forms.CheckboxSelectMultiple,
        )
        for name in ATTRIBUTES:
            self.fields[name] = StartingDiceField(name.title())

    def clean_equipment(self) -> str:
        names = [*filter(None, map(str.strip, re.split(r"[;\n]", self.cleaned_data["equipment"])))]
        if names[MOST_EQUIPMENT:] or any(name[LONGEST_GEAR_NAME:] for name in names):
            raise forms.ValidationError(f"List up to {MOST_EQUIPMENT} pieces, each in {LONGEST_GEAR_NAME} letters.")
        return ";".join(names)

    def clean(self) -> None:
        if self.cleaned_data.get("force_skills") and self.cleaned_data.get("force_sensitive") == Sensitivity.NO:
            self.add_error("force_sensitive", "Only a Force-sensitive has Force skills.")

    @property
    def row(self) -> tables.Row:
        data = self.cleaned_data
        return {name: str(value) for name, value in data.items()} | {
            **{name: code(data[name]) for name in (*ATTRIBUTES, "extra_skill_dice")},
            "force_skills": _cell(data["force_skills"]),
            "suggested_skills": _cell(map(skill_name, re.split(r"[,;\n]", data["suggested_skills"]))),
        }


class SkillForm(RowForm):
    attribute = forms.ChoiceField(
        label="It belongs to",
        choices=OwnSkill._meta.get_field("attribute").choices or (),
        help_text="Under The Force it is a rediscovered Force skill, and trains as control, sense and alter do.",
    )
    advanced = forms.BooleanField(label="Advanced: it starts at 1D, and not from its attribute", required=False)
    needs = forms.CharField(
        label="An advanced skill's prerequisites",
        max_length=1000,
        required=False,
        widget=forms.Textarea({"rows": 3, "autocapitalize": "off"}),
        help_text="Like “first aid 5D”, “droid repair 5D or droid programming 5D”, or “2 of: bargain; con; value at"
        " 3D”. Join several with “and”.",
    )

    def clean_name(self) -> str:
        return skill_name(super().clean_name())

    def clean_needs(self) -> str:
        return " ".join(self.cleaned_data["needs"].split())


def _cell(names: Iterable[str]) -> str:
    return ";".join(dict.fromkeys(filter(None, map(str.strip, names))))
