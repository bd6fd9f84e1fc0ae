"""The forms inside an imported sheet's: one for each piece of gear, or for each of a ship's weapons."""

from copy import deepcopy
from typing import Any

from django import forms
from django.http import QueryDict

from characters.gear.forms import GEAR_FORMS
from characters.gear.models import Gear
from characters.models import Character
from d6.skills import skill_name
from exchange.importing.matching import Belonging

# Django takes 1,000 fields in a request. Gear past this is saved as it was read.
MOST_SHOWN = 75


class PartForm(forms.Form):
    use_required_attribute = False  # a browser can't point at a field that is folded away

    def __init__(self, data: QueryDict | None, prefix: str, values: dict[str, Any], fields: dict[str, forms.Field]):
        super().__init__(data, prefix=prefix, initial=values)
        self.fields = deepcopy(fields) | {"left_out": forms.BooleanField(label="Leave it out", required=False)}

    @property
    def is_taken(self) -> bool:
        return not self["left_out"].value()

    @property
    def values(self) -> dict[str, Any]:
        return {**self.initial, **{name: value for name, value in self.cleaned_data.items() if name != "left_out"}}


class PieceForm(PartForm):
    def __init__(self, data: QueryDict | None, index: int, piece: Belonging) -> None:
        form = GEAR_FORMS[piece.kind]
        known = form.base_fields | {"skill": forms.CharField(max_length=120)}
        fields = {name: known[name] for name in ("name", *form.numbers, "notes")}
        super().__init__(data, f"gear-{index}", piece.values, fields)
        self.model = form.model

    def clean_skill(self) -> str:
        return skill_name(self.cleaned_data["skill"])

    def piece_for(self, character: Character) -> Gear:
        return self.model(character=character, **self.values)
