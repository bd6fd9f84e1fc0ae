from collections.abc import Mapping

from d6.powers import Catalogue

# Each power's name, with those that it builds on. A power comes after all of them.
Graph = Mapping[str, tuple[str, ...]]


def reduced(catalogue: Catalogue) -> Graph:
    """The prerequisites, without those that a longer chain implies."""
    graph = {}
    for name in sorted(catalogue, key=lambda name: len(catalogue.prerequisites(name))):
        required = dict.fromkeys(catalogue[name].requires)
        implied = {earlier for each in required for earlier in catalogue.prerequisites(each)}
        graph[name] = tuple(each for each in required if each not in implied)
    return graph


def depths(graph: Graph) -> dict[str, int]:
    """The length of the longest chain before each power."""
    depth: dict[str, int] = {}
    for name, required in graph.items():
        depth[name] = max((depth[each] + 1 for each in required), default=0)
    return depth
