"""One power's chain from top to bottom, narrow enough for a phone: a row each, joined by lines at the side."""

from dataclasses import dataclass

from d6.powers import Catalogue
from powers.tree.graph import reduced

# In pixels. The stylesheet gives the rows beside the lines the same height.
ROW, LANE = 44, 14


@dataclass(frozen=True)
class Dot:
    name: str
    x: int
    y: int


@dataclass(frozen=True)
class Chain:
    width: int
    height: int
    dots: tuple[Dot, ...]  # in an order in which they can be learned
    paths: tuple[str, ...]


def chain(catalogue: Catalogue, goal: str) -> Chain:
    graph = reduced(catalogue)
    rows: dict[str, int] = {}

    def visit(name: str) -> None:
        if name not in rows:
            for required in sorted(graph[name], key=lambda each: -len(catalogue.prerequisites(each))):
                visit(required)
            rows[name] = len(rows)

    visit(goal)
    # A power holds its lane from just below its first prerequisite, so that no line runs through another's dot.
    lanes: list[set[int]] = [set() for _ in rows]
    dots = {}
    for name, row in reversed(rows.items()):
        held = set(range(min((rows[required] + 1 for required in graph[name]), default=row), row + 1))
        lane = next(index for index, taken in enumerate(lanes) if not taken & held)
        lanes[lane] |= held
        dots[name] = Dot(name, lane * LANE + LANE // 2, row * ROW + ROW // 2)
    paths = tuple(_path(dots[required], dots[name]) for name in rows for required in graph[name])
    return Chain(sum(map(bool, lanes)) * LANE, len(rows) * ROW, tuple(dots[name] for name in rows), paths)


def _path(start: Dot, end: Dot) -> str:
    bend, joined = start.y + ROW // 2, start.y + ROW * 3 // 4
    return f"M{start.x} {start.y}C{start.x} {bend} {end.x} {start.y + ROW // 4} {end.x} {joined}V{end.y}"
