"""The whole catalogue from left to right: where each power's box goes, and the lines between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from statistics import fmean
from textwrap import wrap

from d6.powers import Catalogue
from powers.tree.graph import Columns, Node, reduced

# In pixels.
BOX_WIDTH, BOX_HEIGHT = 138, 40
NARROWEST_GAP, WIDEST_GAP = 26, 104
CLIMB_PER_PIXEL = 170  # a gap widens with how far its lines rise and fall
ROW, LANE = 48, 9  # the height that each takes in its column
MARGIN = 12
CAPTION = 64  # above the powers that stand alone

LETTERS_IN_A_LINE = 19
FEWEST_COLUMNS = 4
PASSES = 30


@dataclass(frozen=True)
class Box:
    name: str
    x: int
    y: int

    @property
    def lines(self) -> list[str]:
        return wrap(self.name, LETTERS_IN_A_LINE, max_lines=2, placeholder="…")


@dataclass(frozen=True)
class Line:
    source: str
    target: str
    path: str  # as SVG writes it
    is_long: bool  # it passes a column


@dataclass(frozen=True)
class Chart:
    width: int
    height: int
    boxes: tuple[Box, ...]  # column by column, then those that stand alone
    lines: tuple[Line, ...]
    alone_from: int | None  # where the powers with no line start


def chart(catalogue: Catalogue) -> Chart:
    return _chart(tuple(reduced(catalogue).items()))


@lru_cache(maxsize=64)
def _chart(graph: tuple[tuple[str, tuple[str, ...]], ...]) -> Chart:
    columns = Columns(dict(graph))
    columns.reduce_crossings()
    middles = _middles(columns)
    lefts = _lefts(columns, middles)
    boxes = [
        Box(node.name, lefts[node.column], middles[node] - BOX_HEIGHT // 2)
        for column in columns.order
        for node in column
        if not node.is_lane
    ]
    lines = tuple(Line(*ends, _path(route, lefts, middles), len(route) > 2) for ends, route in columns.routes.items())

    across = len(lefts)
    top = max(middles.values(), default=0) + ROW // 2 + CAPTION
    alone = sorted({name for name, _ in graph} - {box.name for box in boxes}, key=str.casefold)
    boxes += [Box(name, lefts[index % across], top + index // across * ROW) for index, name in enumerate(alone)]
    height = max((box.y + BOX_HEIGHT for box in boxes), default=0) if alone else top - CAPTION
    return Chart(lefts[-1] + BOX_WIDTH + MARGIN, height + MARGIN, tuple(boxes), lines, top if alone else None)


def _lefts(columns: Columns, middles: dict[Node, int]) -> list[int]:
    climbs = [
        sum(abs(middles[node] - middles[end]) for node in column for end in columns.right[node])
        for column in columns.order[:-1]
    ]
    climbs += [0] * (FEWEST_COLUMNS - len(columns.order))
    gaps = (min(NARROWEST_GAP + climb // CLIMB_PER_PIXEL, WIDEST_GAP) for climb in climbs)
    return list(accumulate((BOX_WIDTH + gap for gap in gaps), initial=MARGIN))


def _middles(columns: Columns) -> dict[Node, int]:
    """Draw each node towards its neighbours, within the height of the fullest column."""
    height = max(sum(map(_room, column)) for column in columns.order)
    packed: dict[Node, float] = {}
    for column in columns.order:
        packed |= {
            node: end - _room(node) / 2 for node, end in zip(column, accumulate(map(_room, column)), strict=True)
        }
    middles = dict(packed)
    for column in (columns.order + columns.order[::-1]) * PASSES:
        wanted = [fmean([middles[other] for other in columns.left[node] + columns.right[node]]) for node in column]
        drops = _never_falling([middle - packed[node] for node, middle in zip(column, wanted, strict=True)])
        spare = height - sum(map(_room, column))
        middles |= {node: packed[node] + min(max(drop, 0), spare) for node, drop in zip(column, drops, strict=True)}
    return {node: MARGIN + round(middle) for node, middle in middles.items()}


def _room(node: Node) -> int:
    return LANE if node.is_lane else ROW


def _never_falling(numbers: Sequence[float]) -> list[float]:
    """The nearest sequence that never falls (isotonic regression): each run out of order takes its mean."""
    runs: list[list[float]] = []
    for number in numbers:
        runs.append([number])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    return [mean for run in runs for mean in [fmean(run)] * len(run)]


def _path(route: Sequence[Node], lefts: list[int], middles: dict[Node, int]) -> str:
    path = f"M{lefts[route[0].column] + BOX_WIDTH} {middles[route[0]]}"
    for start, end in pairwise(route):
        bend = (lefts[start.column] + BOX_WIDTH + lefts[end.column]) // 2
        path += f"C{bend} {middles[start]} {bend} {middles[end]} {lefts[end.column]} {middles[end]}"
        if end.is_lane:
            path += f"h{BOX_WIDTH}"
    return path
