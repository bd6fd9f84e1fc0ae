"""Finding powers by what someone typed and ticked."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from django import forms
from django.http import QueryDict

from d6.circumstances import OneOf
from d6.powers import Catalogue, Power, slugify
from powers.catalogue import SOURCES

_YES_OR_NO = {"yes": True, "no": False}


@dataclass(frozen=True, kw_only=True)
class Search:
    """A filter left empty, or None, lets everything through."""

    text: str = ""
    skills: Sequence[str] = ()
    kept_up: bool | None = None
    dark: bool | None = None
    source: str = ""

    def run(self, catalogue: Catalogue) -> list[Power]:
        """The best matches first, and otherwise in name order."""
        named = catalogue.find(self.text)
        words = _words(self.text).split()
        ranks = {
            power.name: 0 if power is named else _rank(power, words)
            for power in catalogue.values()
            if self._allows(power)
        }
        matches = sorted((rank, name.casefold(), name) for name, rank in ranks.items() if rank is not None)
        return [catalogue[name] for *_, name in matches]

    def near_misses(self, catalogue: Catalogue) -> list[Power]:
        """Powers whose names the text may be a misspelling of."""
        by_slug = {power.slug: power for power in catalogue.values()}
        return [by_slug[slug] for slug in get_close_matches(slugify(self.text), by_slug)]

    def _allows(self, power: Power) -> bool:
        return (
            all(skill in power.skills for skill in self.skills)
            and self.kept_up in (None, power.kept_up)
            and self.dark in (None, bool(power.dark_side_points or power.dark_side_risks))
            and self.source in ("", power.source)
        )


def _rank(power: Power, words: list[str]) -> int | None:
    """How far down the power's text one must read to find the start of every word."""
    read = ""
    for rank, part in enumerate(((power.name,), power.aliases, (power.summary,), _rules(power)), start=1):
        read += " " + _words(" ".join(part))
        if all(f" {word}" in read for word in words):
            return rank
    return None


def _rules(power: Power) -> tuple[str, ...]:
    tables = (each for roll in power.rolls for each in roll.circumstances if isinstance(each, OneOf) and each.is_start)
    return (*power.description, power.kept_up_terms, *(choice for table in tables for choice in table.choices))


def _words(text: str) -> str:
    return slugify(text).replace("-", " ")


class SearchForm(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=100,
        widget=forms.SearchInput({"placeholder": "A name, or what it does", "autocomplete": "off"}),
    )
    kept_up = forms.ChoiceField(label="Kept up", required=False, choices={"": "Any", "yes": "Yes", "no": "No"})
    dark = forms.ChoiceField(label="Dark side", required=False, choices={"": "Any", "yes": "Yes", "no": "No"})

    def __init__(self, query: QueryDict, *, skills: Sequence[str], with_own: bool) -> None:
        super().__init__(query)
        self.fields["skill"] = forms.MultipleChoiceField(
            label="Uses",
            required=False,
            choices={skill: skill for skill in skills},
            widget=forms.CheckboxSelectMultiple,
        )
        own = {"own": "Ours"} if with_own else {}
        self.fields["set"] = forms.ChoiceField(label="Set", required=False, choices={"": "Any", **SOURCES, **own})

    def search(self) -> Search:
        """What was asked for, leaving out any field that has an error."""
        self.is_valid()
        asked = self.cleaned_data
        return Search(
            text=asked.get("q", ""),
            skills=asked.get("skill", ()),
            kept_up=_YES_OR_NO.get(asked.get("kept_up", "")),
            dark=_YES_OR_NO.get(asked.get("dark", "")),
            source=asked.get("set", ""),
        )
