from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms

from campaigns.models import Member
from characters.creation.forms.sheet import SheetForm
from characters.creation.opening import Opening
from characters.creation.under_way import UnderWay
from characters.rules.lore import lore
from characters.sheet.character import Character
from characters.sheet.fields import DaysField, StepField, step_key
from d6.stats import ATTRIBUTES
from d6.training import Advance, Step


class OpeningForm(SheetForm):
    whose = forms.ChoiceField(
        label="Whose is it?",
        choices=[
            ("kept", "A player's, and I keep the sheet"),
            ("own", "My own, in the party"),
            (Character.Kind.GM.value, "A GM character"),
            (Character.Kind.CREATURE.value, "A creature"),
        ],
        initial="kept",
        widget=forms.RadioSelect,
    )
    under_way = StepField(label="Training", required=False, widget=forms.Select)
    under_way_teacher = forms.CharField(
        label="Its teacher", max_length=100, required=False, help_text="Blank if alone."
    )
    days_done = DaysField("Days done")

    def __init__(self, *args: Any, member: Member, opening: Opening | None = None, **kwargs: Any) -> None:
        character, numbers = (opening.character, opening.numbers) if opening else (None, None)
        super().__init__(*args, member=member, character=character, numbers=numbers, **kwargs)
        # A lone player is not asked, unless they came to make a GM character.
        obvious = member.campaign.solo and self["whose"].value() not in Character.Kind.values
        if opening or not member.is_gm or obvious:
            del self.fields["whose"]
        if member.campaign.solo:
            self.fields.pop("player_name", None)
        self.fields["under_way"].widget.choices = [("", "Nothing"), *self._steps()]
        learnable = lore(member.campaign).common  # a secret is given as a pick once the sheet is in
        self.fields["under_way_power"] = forms.ChoiceField(
            label="Its power", required=False, choices=[("", "None"), *((name, name) for name in learnable)]
        )
        if opening and (under_way := opening.under_way):
            self.initial.update(
                under_way=step_key(under_way.step),
                under_way_power=under_way.step.power,
                under_way_teacher=under_way.teacher,
                days_done=under_way.days_done,
            )

    def _steps(self) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        def options(steps: list[Step]) -> list[tuple[str, str]]:
            return [(step_key(step), str(step.stat)) for step in steps]

        force = options([Step(Advance.FORCE, skill) for skill in self.book.force_skills])
        yield "The Force", [*force, (step_key(Step(Advance.POWER)), "just a power")]
        yield "Attributes", options([*(Step(Advance.ATTRIBUTE, name) for name in ATTRIBUTES), Step(Advance.MOVE)])
        yield "Skills", options([Step(Advance(s.stat.kind), name) for name, s in sorted(self.book.skills.items())])

    @property
    def kind(self) -> Character.Kind:
        whose = self.cleaned_data.get("whose")
        return Character.Kind(whose) if whose in Character.Kind.values else super().kind

    @property
    def kept(self) -> bool:
        return self.cleaned_data.get("whose") == "kept"

    def clean(self) -> None:
        super().clean()
        data, step = self.cleaned_data, self.cleaned_data.get("under_way")
        described = data.get("under_way_power") or data.get("under_way_teacher") or data.get("days_done")
        if described and not step and "under_way" in data:
            self.add_error("under_way", "Choose what is being trained, or clear the fields beside this.")
        if step and data.get("under_way_power") and not step.takes_a_pick:
            self.add_error("under_way_power", "Only a Force skill's pip brings a power.")

    @property
    def training_under_way(self) -> UnderWay | None:
        data = self.cleaned_data
        if not data["under_way"]:
            return None
        step = replace(data["under_way"], power=data["under_way_power"])
        return UnderWay(step, data["under_way_teacher"], data["days_done"])
