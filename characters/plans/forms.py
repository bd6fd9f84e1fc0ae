"""What a plan is asked for with. These forms only read, so they travel in the query string."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.http import QueryDict

from characters.rules.power_picker import PowerPicker
from characters.sheet.fields import DiceField
from d6.dice import code
from d6.planner import Goal
from d6.powers import Catalogue, Power, slugify
from d6.rulebook import Rulebook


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
