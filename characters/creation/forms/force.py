from typing import Any

from django import forms

from campaigns.models import Member
from characters.creation.numbers import Numbers
from characters.rules.power_picker import PowerPicker, PowersField
from characters.rules.rulebook import rulebook_for
from characters.sheet.character import DETAILS, Character
from characters.sheet.fields import DiceField
from d6.powers import slugify
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import FORCE_SENSITIVE, Kind, Stat


class ForceForm(forms.Form):
    """A name, Force skills and powers."""

    name = forms.CharField(max_length=100)

    def __init__(
        self, *args: Any, member: Member, sheet: Sheet | None = None, book: Rulebook | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.member = member
        self.book = book or rulebook_for(member)
        sheet = sheet or Sheet("")
        self.force_skills = {f"force_{slugify(skill)}": skill for skill in self.book.force_skills}
        for field, skill in self.force_skills.items():
            self.fields[field] = DiceField(label=skill.title(), required=False, initial=sheet.force(skill))
        self.fields["powers"] = PowersField(self.book.powers, also=sheet.powers)
        self.initial["powers"] = sheet.powers

    @property
    def picker(self) -> PowerPicker:
        return PowerPicker(self.book.powers, frozenset(self["powers"].value() or ()))

    @property
    def details(self) -> dict[str, str]:
        return {field: self.cleaned_data[field] for field in DETAILS if field in self.cleaned_data}

    def force_stats(self) -> dict[Stat, int]:
        skills = {Stat(Kind.FORCE, skill): self.cleaned_data[field] or 0 for field, skill in self.force_skills.items()}
        return skills | {Stat(Kind.POWER, name): 1 for name in self.cleaned_data["powers"]}


class TeacherForm(ForceForm):
    kind = forms.TypedChoiceField(
        label="It is",
        coerce=Character.Kind,
        choices=[("gm", "A living teacher"), ("holocron", "A holocron"), ("text", "A text")],
        initial="gm",
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["students"] = forms.ModelMultipleChoiceField(
            self.member.campaign.characters.party(),
            label="Who can study with them",
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    @property
    def numbers(self) -> Numbers:
        stats = self.force_stats()
        sensitive = self.cleaned_data["kind"] == Character.Kind.GM and any(stats.values())
        return Numbers(stats | {FORCE_SENSITIVE: int(sensitive)})
