from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from d6.powers import Catalogue
from powers.own.edition import Edition


@dataclass(frozen=True)
class Lore:
    """A campaign's powers, and how much of them its party has found."""

    edition: Edition
    found: frozenset[str]  # left empty where there are no secrets

    @cached_property
    def unfound(self) -> frozenset[str]:
        return self.edition.unfound(self.found)

    @cached_property
    def common(self) -> Catalogue:
        """The powers that players may know of."""
        return self.edition.without(self.unfound)

    def common_and(self, held: Iterable[str]) -> Catalogue:
        """Those, and the secrets that one of the GM's characters holds."""
        return lore_of(self.edition, self.found.union(held)).common


lore_of = lru_cache(maxsize=256)(Lore)
