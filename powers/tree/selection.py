from dataclasses import dataclass
from functools import cached_property

from d6.powers import Catalogue, Power
from powers.tree import chart
from powers.tree.chain import Chain, chain


@dataclass(frozen=True)
class Tree:
    """A catalogue's chart, and what lights up when one of its powers is chosen."""

    catalogue: Catalogue
    chosen: Power | None = None

    box_width = chart.BOX_WIDTH
    box_height = chart.BOX_HEIGHT

    @cached_property
    def chart(self) -> chart.Chart:
        return chart.chart(self.catalogue)

    @cached_property
    def chain(self) -> Chain | None:
        return chain(self.catalogue, self.chosen.name) if self.chosen and self.chosen.requires else None

    @cached_property
    def next_steps(self) -> list[str]:
        """The powers that build directly on the chosen one."""
        return [line.target for line in self.chart.lines if self.chosen and line.source == self.chosen.name]

    def highlight(self, *names: str) -> str:
        """Whether a power, or both ends of a line, are `before` or `after` the chosen one, or `aside`."""
        if not self.chosen:
            return ""
        chosen, before = self.chosen.name, self.catalogue.prerequisites
        if all(name == chosen or name in before(chosen) for name in names):
            return "before"
        return "after" if all(name == chosen or chosen in before(name) for name in names) else "aside"
