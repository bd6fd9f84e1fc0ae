"""One search over the campaign's cast and its library. Each list is cut short, so a page costs the same at any size."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple, TypeVar

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.db.models.functions import Lower

from campaigns.models import Campaign
from characters.models import Character
from exchange.cast.stock import GEAR, SHELVES, stock
from exchange.library.models import LibraryEntry, LibraryQuerySet

MOST_TAGS_SHOWN = 40

Rows = TypeVar("Rows", bound=QuerySet[Any])


class Found(NamedTuple):
    shown: list[Any]
    total: int


@dataclass
class Search:
    campaign: Campaign
    query: str = ""
    tag: str = ""

    @cached_property
    def words(self) -> list[str]:
        """Stormtroopers finds the stormtrooper."""
        words = self.query.replace("’", "'").lower().split()[:8]
        return [word.removesuffix("s") if word[3:] else word for word in words]

    @property
    def has_library(self) -> bool:
        return self.campaign.offers("library_entry")

    def cast(self, most: int) -> Found:
        rows = self._narrowed(self._cast(), "name", "template", "species", "kind", "tags")
        shown = rows.order_by("status", Lower("name"), "pk").select_related("portrait").defer("portrait__image")
        return Found(list(shown[:most]), rows.count())

    def own_entries(self) -> LibraryQuerySet:
        return self._narrowed(LibraryEntry.objects.filter(campaign=self.campaign), "name", "summary", "tags")

    def library(self, most: int) -> Found:
        """Those named by the words come first, and of equals the built-in ones."""
        built_in = [entry for entry in stock().values() if self._matches(entry)]
        own = self.own_entries().defer("raw_written", "remarks")
        in_name = Q(*(Q(name__icontains=word) for word in self.words))
        order = [ExpressionWrapper(in_name, BooleanField()).desc()] if self.words else []
        entries = [*built_in, *own.order_by(*order, Lower("name"), "pk")[:most]]
        entries.sort(key=lambda entry: not all(word in entry.name.lower() for word in self.words))
        return Found(entries[:most], len(built_in) + own.count())

    def tags(self) -> list[str]:
        lists: list[Iterable[str]] = [*self._cast().order_by().values_list("tags", flat=True).distinct()]
        if self.has_library:
            lists += self.campaign.library.values_list("tags", flat=True).distinct()
        built_in = (*SHELVES, *GEAR) if self.has_library else ()
        own = sorted({tag for tags in lists for tag in tags}.difference(built_in))
        return [*own[:MOST_TAGS_SHOWN], *built_in]

    def _cast(self) -> QuerySet[Character]:
        return self.campaign.characters.exclude(kind=Character.Kind.PLAYER)

    def _narrowed(self, rows: Rows, *fields: str) -> Rows:
        for word in self.words:
            rows = rows.filter(reduce(or_, (Q(**{f"{field}__icontains": word}) for field in fields)))
        return rows.filter(tags__contains=[self.tag]) if self.tag else rows

    def _matches(self, entry: LibraryEntry) -> bool:
        text = " ".join((entry.name, entry.summary, *entry.tags)).lower()
        return (not self.tag or self.tag in entry.tags) and all(word in text for word in self.words)
