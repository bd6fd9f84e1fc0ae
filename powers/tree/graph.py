"""The prerequisites as a graph, in columns whose order lets few lines cross."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations, pairwise
from random import Random
from statistics import fmean
from typing import NamedTuple

from d6.powers import Catalogue

# Each power's name, with those that it builds on. A power comes after all of them.
Graph = Mapping[str, tuple[str, ...]]
MOST_ATTEMPTS = 6
# Pairs of nodes to compare in one round, over all attempts: a much larger catalogue gets fewer attempts.
EFFORT = 15_000
SWEEPS = 4
SIFTINGS = 3


def reduced(catalogue: Catalogue) -> Graph:
    """The prerequisites, without those that a longer chain implies."""
    graph = {}
    for power in catalogue.in_learning_order():
        required = dict.fromkeys(power.requires)
        implied = {earlier for each in required for earlier in catalogue.prerequisites(each)}
        graph[power.name] = tuple(each for each in required if each not in implied)
    return graph


def depths(graph: Graph) -> dict[str, int]:
    """The length of the longest chain before each power."""
    depth: dict[str, int] = {}
    for name, required in graph.items():
        depth[name] = max((depth[each] + 1 for each in required), default=0)
    return depth


class Node(NamedTuple):
    """A place in a column: a power, or the lane in which all lines to that power pass through the column."""

    name: str
    column: int
    is_lane: bool = False


class Columns:
    """Every power that has a line. Each line joins two neighbouring columns; a longer one goes by lanes."""

    def __init__(self, graph: Graph) -> None:
        depth = depths(graph)
        self.routes = {
            (source, name): (
                Node(source, depth[source]),
                *(Node(name, column, is_lane=True) for column in range(depth[source] + 1, depth[name])),
                Node(name, depth[name]),
            )
            for name, required in graph.items()
            for source in required
        }
        self.left: dict[Node, list[Node]] = defaultdict(list)
        self.right: dict[Node, list[Node]] = defaultdict(list)
        for start, end in dict.fromkeys(pair for route in self.routes.values() for pair in pairwise(route)):
            self.right[start].append(end)
            self.left[end].append(start)
        self.order: list[list[Node]] = [[] for _ in range(max(depth.values(), default=0) + 1)]
        for node in sorted({*self.left, *self.right}):
            self.order[node.column].append(node)

    def crossings(self) -> int:
        ranks = self._ranks()
        gaps = ([(ranks[node], ranks[end]) for node in column for end in self.right[node]] for column in self.order)
        return sum((a - c) * (b - d) < 0 for lines in gaps for (a, b), (c, d) in combinations(lines, 2))

    def reduce_crossings(self) -> None:
        """Keep the best of a few attempts. They are seeded, so a catalogue always looks the same."""
        pairs = sum(len(column) ** 2 for column in self.order)
        attempts = []
        for seed in range(min(MOST_ATTEMPTS, EFFORT // (pairs + 1) + 1)):
            for column in self.order:
                Random(seed).shuffle(column)
            for _ in range(SWEEPS):
                self._sweep(self.order[1:], self.left)
                self._sweep(self.order[-2::-1], self.right)
            for column in self.order * (SIFTINGS if pairs < 4 * EFFORT else 0):
                self._sift(column)
            attempts.append((self.crossings(), [list(column) for column in self.order]))
        self.order = min(attempts)[1]

    def _ranks(self) -> dict[Node, int]:
        return {node: rank for column in self.order for rank, node in enumerate(column)}

    def _sweep(self, columns: list[list[Node]], beside: dict[Node, list[Node]]) -> None:
        """Sort each column by where its nodes' neighbours are. A node with none on that side stays put."""
        ranks = self._ranks()
        for column in columns:
            means = {node: fmean([ranks[other] for other in beside[node]]) for node in column if beside[node]}
            moved = iter(sorted(means, key=means.__getitem__))
            column[:] = [next(moved) if node in means else node for node in column]
            ranks |= {node: rank for rank, node in enumerate(column)}

    def _sift(self, column: list[Node]) -> None:
        """Move each node in turn to where its lines cross the fewest."""
        ranks = self._ranks()
        ends = {node: [[ranks[end] for end in side[node]] for side in (self.left, self.right)] for node in column}
        for node in list(column):
            column.remove(node)
            costs = [0]
            for other in column:
                sides = zip(ends[node], ends[other], strict=True)
                costs.append(costs[-1] + sum((a < b) - (a > b) for ours, theirs in sides for a in ours for b in theirs))
            column.insert(costs.index(min(costs)), node)
