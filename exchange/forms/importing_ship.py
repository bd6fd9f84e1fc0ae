from typing import Any

from django import forms
from django.http import QueryDict

from d6.rulebook import Rulebook
from exchange.forms.importing_parts import PartForm
from exchange.matching import RecognisedShip
from play.table.ship_forms import ShipForm, ShipWeaponForm


class ImportedShipForm(ShipForm):
    def __init__(self, data: QueryDict | None, *, book: Rulebook, read: RecognisedShip, unread: str) -> None:
        super().__init__(data, book=book)
        self.initial = read.values | {"notes": f"{read.values['notes']}\n\n{unread}".strip()}
        _offer_its_skill(self, read.values, book)
        fields = {name: field for name, field in ShipWeaponForm(None, book=book).fields.items() if name != "working"}
        self.parts = [PartForm(data, f"weapon-{index}", values, fields) for index, values in enumerate(read.weapons)]
        for part in self.parts:
            _offer_its_skill(part, part.initial, book)

    def clean(self) -> None:
        if any(part.errors for part in self.parts if part.is_taken):
            self.add_error(None, "Some of its weapons need correcting.")


def _offer_its_skill(form: forms.Form, values: Any, book: Rulebook) -> None:
    """A file may name a specialization, which the card's own list lacks."""
    field, skill = form.fields["skill"], values["skill"]
    if skill not in book.skills and isinstance(field, forms.ChoiceField):
        field.choices = [(skill, skill), *field.choices]  # type: ignore[misc]
