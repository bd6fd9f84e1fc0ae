from collections.abc import Mapping

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from characters.creation.draft import Whose
from characters.creation.forms.sheet import SheetForm
from characters.models import Character
from characters.sheet.forms import WordsField
from characters.sheet.story import GM_NOTES, OPEN_TO_ALL, PRIVATE_NOTES
from d6.stats import ATTRIBUTES
from exchange.importing.forms.parts import PieceForm
from exchange.importing.matching import Recognised

WHOSE = {
    Whose.KEPT.value: Whose.KEPT.label,
    Whose.OWN.value: Whose.OWN.label,
    Character.Kind.GM.value: "A GM character or teacher",
    Character.Kind.CREATURE.value: "A creature",
    Character.Kind.HOLOCRON.value: "A holocron",
    Character.Kind.TEXT.value: "A text",
}


def whose_choices(member: Member) -> Mapping[str, str]:
    choices = {value: label for value, label in WHOSE.items() if value != Whose.KEPT or not member.campaign.solo}
    return choices if member.is_gm else {}


class ImportedSheetForm(SheetForm):
    """The sheet's own form, filled in from a file, with the gear and the story that came along."""

    def __init__(self, data: QueryDict | None, *, member: Member, read: Recognised, unread: str, whose: str) -> None:
        initial = {"name": read.name, "template": read.template, "species": read.species, **read.story}
        initial |= {"whose": whose, "unread": unread}
        super().__init__(data, member=member, numbers=read.numbers, new_powers=True, initial=initial)
        self.parts = [PieceForm(data, index, piece) for index, piece in enumerate(read.gear)]
        self.notes = GM_NOTES if member.is_gm else PRIVATE_NOTES
        for passage in OPEN_TO_ALL:
            self.fields[passage.key] = _words(passage.label, passage.longest)
        self.fields["unread"] = _words(
            f"Secret or not read, and kept in the sheet's “{self.notes.label}”", self.notes.longest
        )
        for name in (f"{attribute}_skills" for attribute in ATTRIBUTES):
            self.fields[name].widget.attrs["rows"] = min(max(self.initial[name].count("\n") + 2, 3), 20)
        if member.campaign.solo:
            self.fields.pop("player_name", None)
        if member.is_gm:
            self.fields["whose"] = forms.ChoiceField(
                label="What is it to be?", choices=whose_choices(member), widget=forms.RadioSelect
            )
            self.fields["students"] = forms.ModelMultipleChoiceField(
                member.campaign.characters.party(),
                label="Who can study with them",
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    @property
    def passages(self) -> list[forms.BoundField]:
        return [self[passage.key] for passage in OPEN_TO_ALL]

    @property
    def kind(self) -> Character.Kind:
        whose = self.cleaned_data.get("whose")
        return Character.Kind(whose) if whose in Character.Kind.values else Character.Kind.PLAYER

    @property
    def details(self) -> dict[str, str]:
        return super().details | ({} if self.kind == Character.Kind.PLAYER else {"player_name": ""})

    def clean(self) -> None:
        super().clean()
        if any(part.errors for part in self.parts if part.is_taken):
            self.add_error(None, "Some of its gear needs correcting.")


def _words(label: str, longest: int) -> WordsField:
    return WordsField(label=label, max_length=longest, required=False, widget=forms.Textarea({"rows": 4}))
