"""The one form for a whole sheet: a new character's, a creature's, or a correction."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import Campaign
from characters.creation.forms.sheet import CorrectionTerms
from characters.models import Character
from characters.sheet.fields import CountField
from d6.stats import Stat
from mettle import limits
from mettle.sheet import TALENTS, TRAITS, Ability, Sheet, skill, spell, talent, trait

BLANK = Sheet("", {trait(name): limits.FIRST_TRAIT for name in TRAITS})
SPARE_ROWS = 6

Row = list[forms.BoundField]


class SheetForm(forms.Form):
    name = forms.CharField(max_length=100)

    def __init__(self, data: QueryDict | None, sheet: Sheet = BLANK, **initial: Any) -> None:
        super().__init__(data, initial={"name": sheet.name, **initial})
        self.traits = [self._add(name, _score(name), score) for name, score in sheet.traits.items()]
        self.talents = [self._add(name, _bonus(name, about), sheet[talent(name)]) for name, about in TALENTS.items()]
        self.skills = [self._skill_row(n, *held) for n, held in enumerate(self._rows("skill", sheet.skills))]
        self.spells = [self._spell_row(n, *held) for n, held in enumerate(self._rows("spell", sheet.spells))]

    def clean(self) -> None:
        for rows in (self.skills, self.spells):
            seen = set()
            for name, *_ in rows:
                if (words := " ".join(self._value(name, "").casefold().split())) and words in seen:
                    self.add_error(name.name, "This is listed twice.")
                seen.add(words)
        for name, narrows, _ in self.skills:
            if self._value(name) and not self._value(narrows) and narrows.name not in self.errors:
                self.add_error(narrows.name, "Choose the Talent that it narrows.")

    @property
    def sheet(self) -> Sheet:
        """As far as it can be read, so that the points can be counted while it is being filled in."""
        stats: dict[Stat, int] = {trait(each.name): self._value(each, limits.FIRST_TRAIT) for each in self.traits}
        stats |= {talent(each.name): self._value(each, 0) for each in self.talents}
        for name, narrows, rank in self.skills:
            if self._value(name):
                stats[skill(self._value(name), self._value(narrows, ""))] = self._value(rank, 1)
        for name, rank in self.spells:
            if self._value(name):
                stats[spell(self._value(name))] = self._value(rank, 1)
        return Sheet(self._value(self["name"], ""), stats)

    def _value(self, bound: forms.BoundField, otherwise: Any = None) -> Any:
        try:
            return bound.field.clean(bound.value()) or otherwise
        except forms.ValidationError:
            return otherwise

    def _add(self, name: str, field: forms.Field, initial: object) -> forms.BoundField:
        self.fields[name], self.initial[name] = field, initial
        return self[name]

    def _rows(self, prefix: str, held: dict[Ability, int]) -> list[tuple[Ability | None, int]]:
        """A row for each that is held or was sent, whichever are more, and some to spare."""
        sent = [n + 1 for n in range(limits.MOST_OF_A_KIND + SPARE_ROWS) if self.data.get(f"{prefix}_{n}")]
        spare = max([len(held), *sent]) - len(held) + SPARE_ROWS
        return [*held.items(), *[(None, 1)] * spare]

    def _skill_row(self, n: int, held: Ability | None, rank: int) -> Row:
        choices = [("", "Choose…"), *((name, name) for name in TALENTS)]
        narrows = forms.ChoiceField(label="Narrows", choices=choices, required=False)
        return [
            self._add(f"skill_{n}", _name("Skill"), str(held or "")),
            self._add(f"skill_{n}_narrows", narrows, held.narrows if held else ""),
            self._add(f"skill_{n}_rank", _bonus("Bonus", least=1), rank),
        ]

    def _spell_row(self, n: int, held: Ability | None, rank: int) -> Row:
        ranks = [(each, each) for each in range(1, limits.HIGHEST_SPELL + 1)]
        field = forms.TypedChoiceField(label="Rank", choices=ranks, coerce=int, required=False)
        return [self._add(f"spell_{n}", _name("Spell"), str(held or "")), self._add(f"spell_{n}_rank", field, rank)]


def _score(name: str) -> forms.Field:
    return CountField(f"{name} ({TRAITS[name]})", least=1, most=limits.HIGHEST_TRAIT)


def _bonus(label: str, about: str = "", least: int = 0) -> forms.Field:
    return forms.TypedChoiceField(
        label=label,
        help_text=about,
        choices=[(rank, f"+{rank}" if rank else "none") for rank in range(least, limits.CAP + 1)],
        coerce=int,
        required=False,
        error_messages={"invalid_choice": f"A bonus goes up to +{limits.CAP}."},
    )


def _name(label: str) -> forms.Field:
    widget = forms.TextInput({"placeholder": f"Name a {label}", "autocomplete": "off"})
    return forms.CharField(label=label, max_length=limits.LONGEST_NAME, required=False, widget=widget)


class KeptSheetForm(SheetForm):
    """A GM makes one of the party."""

    whose = forms.ChoiceField(
        label="It is played by",
        choices=[("kept", "A player, and I keep the sheet"), ("mine", "Me")],
        widget=forms.RadioSelect,
    )
    player_name = forms.CharField(label="The player's name", max_length=150, required=False)


class CastForm(SheetForm):
    kind = forms.TypedChoiceField(
        label="It is",
        coerce=Character.Kind,
        choices=[(Character.Kind.GM, "A teacher, or another GM character"), (Character.Kind.CREATURE, "A creature")],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: QueryDict | None, campaign: Campaign, **initial: Any) -> None:
        super().__init__(data, **initial)
        if party := campaign.characters.party():
            self.fields["students"] = forms.ModelMultipleChoiceField(
                party, label="Willing to teach", required=False, widget=forms.CheckboxSelectMultiple
            )


class CorrectionForm(SheetForm, CorrectionTerms):
    pass
