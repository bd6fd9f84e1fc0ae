from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import normalize_newlines

from campaigns.models import Adventure, Campaign
from characters.sheet import pictures
from characters.sheet.fields import MOST_CREDITS, CountField, GroupedNumberField, ReasonField
from characters.sheet.game import game_of
from characters.sheet.holdings import MOST_DAYS, MOST_POINTS, Currency
from characters.sheet.ledger import EntryQuerySet
from characters.sheet.secrets import Secrets
from characters.sheet.story import COUNT, Reading

MOST_MIDICHLORIANS = 999_999_999


class WordsField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        return normalize_newlines(super().to_python(value) or "")


class PassageForm(forms.Form):
    """No length is set on the field: a browser would silently cut off what was pasted."""

    seen = forms.CharField(max_length=16)
    after_theirs = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict | None, *, reading: Reading) -> None:
        passage = reading.passage
        super().__init__(data, auto_id=f"{passage.key}_%s", initial={"words": reading.text, "seen": reading.version})
        words: forms.Field
        if passage == COUNT:
            words = GroupedNumberField(passage.label, most=MOST_MIDICHLORIANS)
        else:
            widget = forms.TextInput() if passage.one_line else forms.Textarea({"rows": 5})
            words = WordsField(label=passage.label, required=False, widget=widget)
        words.widget.attrs |= {"autofocus": True, "placeholder": passage.prompt}
        self.fields["words"] = words


class PortraitForm(forms.Form):
    picture = forms.FileField(
        help_text=f"A JPEG, PNG, WebP or GIF of up to {pictures.MOST_MEGABYTES} MB. "
        "A small copy is kept, without the photo's place or date.",
        error_messages={"required": "Choose a picture first.", "empty": pictures.NOT_A_PICTURE},
        widget=forms.FileInput(
            {
                "accept": ",".join(f"image/{name.lower()}" for name in pictures.FORMATS),
                "data-most-bytes": pictures.MOST_BYTES,
                "data-too-large": pictures.TOO_LARGE,
            }
        ),
    )


class LedgerFilter(forms.Form):
    q = forms.CharField(
        label="Search", max_length=100, required=False, widget=forms.SearchInput({"placeholder": "Search the ledger"})
    )

    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args)
        game = game_of(campaign)
        currencies, kinds = ([(each, each.label) for each in some] for some in (game.currencies, game.entry_kinds))
        self.fields["currency"] = forms.ChoiceField(
            label="Moves", choices=[("", "Anything"), *currencies], required=False
        )
        self.fields["kind"] = forms.ChoiceField(choices=[("", "Every kind"), *kinds], required=False)
        adventures = campaign.adventures.all()
        self.fields["adventure"] = field = forms.ModelChoiceField(adventures, label="In and after", required=False)
        field.choices = lambda: [("", "Any adventure"), *Adventure.choices(adventures, "pk")]

    def narrow(self, entries: EntryQuerySet, secrets: Secrets) -> EntryQuerySet:
        self.is_valid()
        wanted = self.cleaned_data
        if text := wanted.get("q"):
            entries = entries.filter(secrets.saying(text))
        lookups = {"lines__currency": "currency", "kind": "kind", "adventure": "adventure"}
        return entries.filter(**{lookup: wanted[field] for lookup, field in lookups.items() if wanted.get(field)})


class AdjustmentForm(forms.Form):
    reason = ReasonField(help_text="It goes on the ledger, and the player is told.")

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.currencies = [each for each in game_of(campaign).currencies if each != Currency.WITHHELD]
        for currency in self.currencies:
            most = {Currency.CREDITS: MOST_CREDITS, Currency.DAYS: MOST_DAYS}.get(currency, MOST_POINTS)
            self.fields[currency.value] = CountField(currency.label, least=-most, most=most)

    @property
    def amounts(self) -> dict[Currency, int]:
        return {currency: self.cleaned_data[currency.value] for currency in self.currencies}
