from typing import Any

from django import forms
from django.db.models import Q

from campaigns.models import Campaign
from characters.calendar import MOST_DAYS, MOST_POINTS
from characters.forms.fields import MOST_CREDITS, CountField, ReasonField
from characters.game import game_of
from characters.models import Currency
from characters.models.ledger import EntryQuerySet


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
        self.fields["adventure"] = forms.ModelChoiceField(
            campaign.adventures.all(), label="In and after", empty_label="Any adventure", required=False
        )

    def narrow(self, entries: EntryQuerySet) -> EntryQuerySet:
        self.is_valid()
        wanted = self.cleaned_data
        if text := wanted.get("q"):
            entries = entries.filter(Q(summary__icontains=text) | Q(reason__icontains=text))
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


class UndoForm(forms.Form):
    reason = ReasonField(required=False, help_text="Optional. It goes on the ledger.")
    award_again = forms.BooleanField(label="Then award the right amount", required=False)
    expected = forms.RegexField(r"^[0-9]{1,18}( [0-9]{1,18})*$", widget=forms.HiddenInput)

    def clean_expected(self) -> set[int]:
        return set(map(int, self.cleaned_data["expected"].split()))
