from collections.abc import Iterable
from dataclasses import dataclass

from django import forms

from d6.powers import Catalogue, Power
from d6.words import listed, sentence


class PowersField(forms.MultipleChoiceField):
    """The powers that a character knows. `also` are ones it knows that the campaign has since switched off."""

    def __init__(self, catalogue: Catalogue, also: Iterable[str] = ()) -> None:
        super().__init__(label="Powers", required=False)  # `PowerPicker` draws the choices
        self.names = {*catalogue, *also}

    def valid_value(self, value: str) -> bool:
        return value in self.names


@dataclass(frozen=True)
class PowerPicker:
    """The tick list of powers, and the prerequisites that it offers to add."""

    catalogue: Catalogue
    ticked: frozenset[str]

    def after(self, shortcut: str | None) -> "PowerPicker":
        match shortcut:
            case "prerequisites":
                return PowerPicker(self.catalogue, self.ticked | set(self.missing))
            case "light":
                return PowerPicker(self.catalogue, self.ticked | set(filter(self._is_light, self.catalogue)))
            case "all":
                return PowerPicker(self.catalogue, self.ticked | set(self.catalogue))
            case "none":
                return PowerPicker(self.catalogue, frozenset())
        return self

    @property
    def groups(self) -> dict[str, list[Power]]:
        groups: dict[str, list[Power]] = {}
        order = {"control": 0, "sense": 1, "alter": 2}
        for power in sorted(
            self.catalogue.values(), key=lambda p: (len(p.skills), [order.get(s, 3) for s in p.skills])
        ):
            groups.setdefault(sentence(listed(power.skills)), []).append(power)
        if switched_off := sorted(self.ticked - set(self.catalogue)):
            groups["Not in this campaign"] = [Power(name=name, skills=()) for name in switched_off]
        return groups

    @property
    def missing(self) -> list[str]:
        chains = (self.catalogue.prerequisites(name) for name in sorted(self.ticked) if name in self.catalogue)
        return list(dict.fromkeys(name for chain in chains for name in chain if name not in self.ticked))

    def _is_light(self, name: str) -> bool:
        return not any(self.catalogue[other].dark_side_points for other in (name, *self.catalogue.prerequisites(name)))
