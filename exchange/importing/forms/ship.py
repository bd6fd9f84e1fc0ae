from django.http import QueryDict

from campaigns.models import Member
from d6.rulebook import Rulebook
from exchange.importing.forms.parts import PartForm
from exchange.importing.matching import RecognisedShip
from play.forms.ships import ShipForm, ShipWeaponForm


class ImportedShipForm(ShipForm):
    def __init__(
        self, data: QueryDict | None, *, member: Member, book: Rulebook, read: RecognisedShip, unread: str, secrets: str
    ) -> None:
        super().__init__(data, member=member, book=book, skill=read.values["skill"])
        self.initial = read.values | {"notes": f"{read.values['notes']}\n\n{unread}".strip(), "gm_notes": secrets}
        self.parts = []
        for index, values in enumerate(read.weapons):
            fields = ShipWeaponForm(None, book=book, skill=values["skill"]).fields
            self.parts.append(PartForm(data, f"weapon-{index}", values, {name: fields[name] for name in values}))

    def clean(self) -> None:
        if any(part.errors for part in self.parts if part.is_taken):
            self.add_error(None, "Some of its weapons need correcting.")
