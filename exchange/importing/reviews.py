from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Generic, TypeVar

from django.http import QueryDict

from d6.rulebook import Rulebook
from exchange.formats.words import printable, quoted
from exchange.importing.form_data import Typed, sent, untouched
from exchange.importing.forms.parts import MOST_SHOWN
from exchange.importing.forms.sheet import ImportedSheetForm
from exchange.importing.forms.ship import ImportedShipForm
from exchange.importing.matching import Question, Remark, Verdict
from exchange.importing.models import ImportedItem

Form = TypeVar("Form", bound=ImportedSheetForm | ImportedShipForm)
_LONGEST_QUOTATION = 300


class Review(ABC, Generic[Form]):
    """One character or ship of an import: what became of its file's words, its form as it stands, and its saving."""

    def __init__(self, item: ImportedItem, book: Rulebook) -> None:
        self.item, self.book, self.member = item, book, item.batch.member

    @property
    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def _remarks(self) -> Sequence[Remark]: ...

    @abstractmethod
    def _form(self, data: QueryDict | None) -> Form: ...

    @abstractmethod
    def _create(self, form: Form) -> str: ...

    @property
    def unread(self) -> str:
        """In full, to be kept on the sheet. A remark only quotes it."""
        others = [remark.text for remark in self._remarks() if remark.verdict == Verdict.UNREAD]
        lines = [*self.item.written["unread"], *others]
        return "\n".join(["Not read when it was brought in:", *lines]) if lines else ""

    @property
    def secrets(self) -> str:
        """No remark quotes them, since a GM reads the remarks on a player's sheet."""
        return "\n\n".join(self.item.written.get("secrets", ()))

    @cached_property
    def remarks(self) -> list[Remark]:
        words = [quoted(text, _LONGEST_QUOTATION) for text in self.item.written["unread"]]
        remarks = [*(Remark(Verdict.UNREAD, f"Not read: {text}") for text in words), *self._remarks()]
        return sorted(remarks, key=lambda remark: list(Verdict).index(remark.verdict))

    @property
    def questions(self) -> Sequence[Question]:
        return ()

    def can_unmatch(self, remark: Remark) -> bool:
        return False

    @cached_property
    def _as_read(self) -> Form:
        return self._form(None)

    @property
    def typed(self) -> Typed:
        corrections: Typed = self.item.typed
        return untouched(self._as_read, *self._as_read.parts) | corrections

    def form(self) -> Form:
        """Bound to the corrections so far, so that it shows at once what stands in the way of saving."""
        return self._form(sent(self.typed))

    def keep(self, data: QueryDict) -> None:
        shown = (self._as_read, *self._as_read.parts[:MOST_SHOWN])
        as_read = untouched(*shown)
        typed = {name: list(map(printable, data.getlist(name))) for name in as_read}
        self.item.keep(typed={name: values for name, values in typed.items() if values != as_read[name]}, refusal="")

    def save(self, form: Form) -> str:
        """Returns the address of what it became."""
        with self.item.saving(self.member.user):
            self.item.keep(saved_as=self._create(form), refusal="")
        return self.item.saved_as
