from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from django.http import QueryDict
from pydantic import TypeAdapter

from exchange.formats.parsed import WrittenShip
from exchange.importing.forms.ship import ImportedShipForm
from exchange.importing.matching import RecognisedShip, Remark, Verdict, recognise_ship
from exchange.importing.reviews import Review
from play.models import Ship

_WRITTEN = TypeAdapter(WrittenShip)


class ShipReview(Review[ImportedShipForm]):
    @cached_property
    def read(self) -> RecognisedShip:
        return recognise_ship(replace(_WRITTEN.validate_python(self.item.written), unread=[]), self.book)

    @property
    def summary(self) -> str:
        return f"A ship's card · {self.read.values['scale']} scale"

    def _remarks(self) -> Sequence[Remark]:
        if self.secrets and not self.member.is_gm:
            left_off = "What the file marks as secret is left off, since the whole table reads a ship's card."
            return [Remark(Verdict.ASSUMED, left_off), *self.read.remarks]
        return self.read.remarks

    def _form(self, data: QueryDict | None) -> ImportedShipForm:
        return ImportedShipForm(
            data, member=self.member, book=self.book, read=self.read, unread=self.unread, secrets=self.secrets
        )

    def _create(self, form: ImportedShipForm) -> str:
        ship = Ship.objects.launch(self.member.campaign, form.cleaned_data, by=self.member.user)
        for weapon in form.parts:
            if weapon.is_taken:
                ship.mount(weapon.values, by=self.member.user)
        return ship.get_absolute_url()
