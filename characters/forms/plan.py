"""What a plan is asked for with. These forms only read, so they travel in the query string."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

from characters.forms.fields import DiceField
from characters.forms.powers import PowerPicker
from characters.rules.rulebook import default_rulebook
from d6.dice import code
from d6.house_rules import PRESETS
from d6.planner import Goal
from d6.powers import FORCE_SKILLS, Catalogue, Power, slugify
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import FORCE_SENSITIVE, Kind, Stat
from d6.words import counted, listed

CALCULATOR_TEACHERS = 3
MASTER = "9D"


class NamedPowersField(forms.Field):
    """Powers as a link may spell them: by name, alias or slug."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(required=False)
        self.catalogue = catalogue

    def clean(self, value: Any) -> tuple[str, ...]:
        if unknown := [text for text in value if text and not self.catalogue.find(text)]:
            raise forms.ValidationError(f"There is no power called “{unknown[0][:40]}” here. Choose from the list.")
        return self.names(value)

    def names(self, texts: list[str]) -> tuple[str, ...]:
        # In one order, so that a goal gives the same plan however it was asked for.
        found = {power.name for power in map(self.catalogue.find, texts) if power}
        return tuple(name for name in self.catalogue if name in found)


class ForceFields(forms.Form):
    """Some powers, and a rating for each Force skill."""

    def __init__(self, data: QueryDict, *, book: Rulebook, prefix: str | None = None) -> None:
        super().__init__(data, prefix=prefix)
        self.book = book
        self.force_skills = {_field_for(skill): skill for skill in book.force_skills}
        for field, skill in self.force_skills.items():
            self.fields[field] = DiceField(label=skill.title(), required=False)
        self.fields["power"] = self._powers = NamedPowersField(book.powers)

    @property
    def ticked(self) -> tuple[str, ...]:
        return self._powers.names(self["power"].value())

    def groups(self, known: Collection[str]) -> dict[str, list[Power]]:
        """The tick list: first what is ticked, where it can be seen, and then by skill all that isn't known."""
        powers, ticked = self.book.powers, self.ticked
        groups = {"Ticked": [powers[name] for name in ticked]}
        for group, members in PowerPicker(powers, frozenset()).groups.items():
            groups[group] = [power for power in members if power.name not in ticked and power.name not in known]
        return {group: members for group, members in groups.items() if members}

    @property
    def ratings(self) -> dict[str, int]:
        return {skill: rating for field, skill in self.force_skills.items() if (rating := self.cleaned_data[field])}


class GoalForm(ForceFields):
    @property
    def goal(self) -> Goal:
        return Goal(self.cleaned_data["power"], self.ratings) if self.is_valid() else Goal()


def goal_query(goal: Goal) -> QueryDict:
    query = QueryDict(mutable=True)
    query.setlist("power", list(goal.powers))
    query.update({_field_for(skill): code(rating) for skill, rating in goal.skills.items()})
    return query


def _field_for(skill: str) -> str:
    return f"force_{slugify(skill)}"


class JediForm(ForceFields):
    @property
    def powers(self) -> tuple[str, ...]:
        return tuple(self.cleaned_data["power"])

    @property
    def summary(self) -> str:
        skills = [f"{skill} {code(rating)}" for skill, rating in self.ratings.items()] or ["no Force skills"]
        return listed([*skills, counted(len(self.powers), "power") if self.powers else "no powers"])

    def sheet(self, name: str) -> Sheet:
        stats = {Stat(Kind.FORCE, skill): rating for skill, rating in self.ratings.items()}
        return Sheet(name, stats | {Stat(Kind.POWER, power): 1 for power in self.powers})


class StudentForm(JediForm):
    insensitive = forms.BooleanField(label="Not Force-sensitive yet", required=False)

    def sheet(self, name: str) -> Sheet:
        return super().sheet(name).with_values({FORCE_SENSITIVE: int(not self.cleaned_data["insensitive"])})


class MasterForm(JediForm):
    @property
    def powers(self) -> tuple[str, ...]:
        return super().powers or tuple(self.book.powers)


class PresetForm(forms.Form):
    rules = forms.ChoiceField(label="Rules", choices=[(key, preset.name) for key, preset in PRESETS.items()])


class Calculator:
    """A goal, a student and teachers, all as typed. It opens on a beginner, and a master who knows everything."""

    def __init__(self, query: QueryDict) -> None:
        data, book = query.copy(), default_rulebook()
        data.setdefault("rules", "default")
        for skill in FORCE_SKILLS:
            data.setdefault(f"teacher1-{_field_for(skill)}", MASTER)
        self.preset = PresetForm(data)
        self.goal = GoalForm(data, book=book)
        self.student = StudentForm(data, book=book, prefix="student")
        self.teachers = {
            f"Teacher {number}": MasterForm(data, book=book, prefix=f"teacher{number}")
            for number in range(1, CALCULATOR_TEACHERS + 1)
        }

    def is_valid(self) -> bool:
        return all(form.is_valid() for form in (self.preset, self.goal, self.student, *self.teachers.values()))

    @property
    def book(self) -> Rulebook:
        return replace(self.goal.book, rules=PRESETS[self.preset.cleaned_data["rules"]].rules)

    @property
    def teacher_sheets(self) -> list[Sheet]:
        return [form.sheet(name) for name, form in self.teachers.items() if form.ratings]
