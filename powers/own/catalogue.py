"""One campaign's catalogue: its amendments laid over the built-in powers.

Laying them over never fails. An upgrade may have made an amendment senseless, and the campaign must still open,
so what no longer fits is set aside, with a note for the GM.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from d6.power_rolls import Roll
from d6.powers import Catalogue, Power, spelling
from powers.own import SOURCE
from powers.own.values import Values, patched, power_from, values_of


class Amendment(NamedTuple):
    """What a campaign says of one power. Its own power is a patch on a blank one."""

    name: str
    is_own: bool
    patch: str = "{}"  # JSON
    secret: bool = False
    hidden: bool = False


def blank(name: str) -> Power:
    return Power(name=name, skills=(), source=SOURCE)


class AmendedCatalogue:
    def __init__(self, built_in: Catalogue, amendments: Iterable[Amendment], *, reup: bool = True) -> None:
        self.built_in, self.reup = built_in, reup
        self.notes: list[str] = []
        self.unused: list[str] = []  # amendments to built-in powers that are gone
        self.amendments: dict[str, Amendment] = {}  # by the name that the power has now
        self.powers = dict(built_in)  # the hidden and the switched off too
        for amendment in sorted(amendments, key=lambda amendment: not amendment.is_own):
            if amendment.is_own:
                self._add(amendment)
            else:
                self._change(amendment)
        self._join()

    @cached_property
    def catalogue(self) -> Catalogue:
        """The powers that exist in the campaign, as its GM sees them."""
        switched_off = [name for name, power in self.powers.items() if power.source == "reup" and not self.reup]
        return _without(self.powers, {*self.hidden, *switched_off})

    @property
    def hidden(self) -> list[str]:
        return [name for name, amendment in self.amendments.items() if amendment.hidden]

    @property
    def secrets(self) -> list[str]:
        return [name for name, amendment in self.amendments.items() if amendment.secret]

    @cached_property
    def changed(self) -> list[str]:
        return [name for name, each in self.amendments.items() if not each.is_own and json.loads(each.patch)]

    def original(self, name: str) -> Power:
        """What a power's patch is laid on."""
        return blank(name) if self.powers[name].source == SOURCE else self.built_in[name]

    def unfound(self, found: Collection[str]) -> frozenset[str]:
        """The secrets that the party has yet to find. What builds on one is secret with it."""
        secrets, unfound = self.secrets, set[str]()
        for power in self.catalogue.in_learning_order() if secrets else ():
            if power.name not in found and (power.name in secrets or unfound.intersection(power.requires)):
                unfound.add(power.name)
        return frozenset(unfound)

    def without(self, names: Collection[str]) -> Catalogue:
        return _without(self.catalogue, names) if names else self.catalogue

    def _add(self, amendment: Amendment) -> None:
        name = amendment.name
        if namesake := self.built_in.find(name):
            self._take_name(namesake, name)
        patch = json.loads(amendment.patch)
        self.powers[name] = self._patched(blank(name), patch) or _without_rules(name, patch)
        self.amendments[name] = amendment

    def _take_name(self, namesake: Power, name: str) -> None:
        """The campaign had the name first, and its sheets mean its own power by it."""
        if spelling(namesake.name) == spelling(name):
            del self.powers[namesake.name]
            self.notes.append(f"The catalogue now has a {namesake.name} too. This campaign's own takes its place.")
        elif standing := self.powers.get(namesake.name):
            aliases = tuple(alias for alias in standing.aliases if spelling(alias) != spelling(name))
            self.powers[namesake.name] = replace(standing, aliases=aliases)

    def _change(self, amendment: Amendment) -> None:
        original = self.built_in.find(amendment.name)
        power = self.powers.get(original.name) if original else None
        if not power or power.source == SOURCE:
            self.unused.append(amendment.name)
            return
        self.powers[power.name] = self._patched(power, json.loads(amendment.patch)) or power
        self.amendments[power.name] = amendment

    def _patched(self, original: Power, patch: Values) -> Power | None:
        try:
            return power_from(patched(values_of(original), patch), original)
        except (ValueError, KeyError, TypeError) as error:
            cause = f" ({error})" if isinstance(error, ValueError) else ""
            self.notes.append(f"What you set for {original.name} no longer fits the catalogue{cause}. Edit it again.")
            return None

    def _join(self) -> None:
        """Add the prerequisites one at a time, the catalogue's own first, and leave out any that closes a loop."""
        names = {spelling(each): name for name, power in self.powers.items() for each in (name, *power.aliases)}
        links = [(name, required) for name, power in self.powers.items() for required in power.requires]
        links.sort(key=lambda link: link[1] not in self.original(link[0]).requires)
        graph: dict[str, list[str]] = {name: [] for name in self.powers}
        for name, wanted in links:
            if not (required := names.get(spelling(wanted))):
                self.notes.append(f"{name} required {wanted}, which is no longer a power.")
            elif loop := chain_between(graph, required, name):
                circle = " → ".join((name, *loop))
                self.notes.append(f"{name} can't require {required} any more: that would run in a circle, {circle}.")
            else:
                graph[name].append(required)
        self.powers = {name: replace(power, requires=tuple(graph[name])) for name, power in self.powers.items()}


def _without_rules(name: str, patch: Values) -> Power:
    """Without its difficulties and effects, a power can still be known, taught and put right."""
    skills = tuple(patch["rolls"])
    return replace(
        blank(name),
        skills=skills,
        rolls=tuple(Roll(skill=skill) for skill in skills),
        requires=tuple(patch.get("requires", ())),
        summary=patch.get("summary", ""),
        description=tuple(patch.get("description", ())),
    )


def chain_between(requires: Mapping[str, Iterable[str]], start: str, end: str) -> tuple[str, ...]:
    """The shortest way from `start` to `end` by prerequisites, with both. Empty if there is none."""
    chains: dict[str, tuple[str, ...]] = {start: (start,)}
    for name in (reached := [start]):
        for required in requires[name]:
            if required not in chains:
                chains[required] = (*chains[name], required)
                reached.append(required)
    return chains.get(end, ())


def _without(powers: Mapping[str, Power], gone: Collection[str]) -> Catalogue:
    """What required a power that is gone requires what that one did."""
    whole, kept = Catalogue(powers.values()), dict[str, tuple[str, ...]]()
    for power in whole.in_learning_order():
        replacements = (kept[required] if required in gone else (required,) for required in power.requires)
        kept[power.name] = tuple(dict.fromkeys(each for names in replacements for each in names))
    return Catalogue(replace(power, requires=kept[name]) for name, power in whole.items() if name not in gone)


@dataclass(frozen=True)
class Discoveries:
    """A campaign's powers, and how much of them its party has found."""

    amended: AmendedCatalogue
    found: frozenset[str]  # of the secrets, and of what builds on them

    @cached_property
    def unfound(self) -> frozenset[str]:
        return self.amended.unfound(self.found)

    @cached_property
    def unspoken(self) -> frozenset[str]:
        """The names to keep from players. A secret that is taken out of the campaign is still one."""
        return self.unfound | (set(self.amended.secrets) & set(self.amended.hidden))

    @cached_property
    def common(self) -> Catalogue:
        """The powers that players may know of."""
        return self.amended.without(self.unfound)

    def common_and(self, held: Iterable[str]) -> Catalogue:
        """Those, and the secrets that one of the GM's characters holds."""
        return discoveries_of(self.amended, self.found.union(held)).common


discoveries_of = lru_cache(maxsize=256)(Discoveries)
