"""Lays a timeline out for SVG. Across, it is in percent, so that it fits any screen while its text keeps its size."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from math import ceil
from typing import NamedTuple

from characters.history.timeline import Moment, Timeline
from d6.dice import DIE, code
from d6.powers import FORCE_SKILLS

HEIGHT = 160  # px
COLUMNS = 400  # a line takes at most this many steps, however long the ledger
MOST_GRIDLINES = 6
NUDGE = 2.5  # px between lines of equal value, so that none hides another
ROOM_FOR_A_NUMBER, ROOM_FOR_A_DAY = 10, 27  # percent of a phone's width


class Label(NamedTuple):
    at: float
    text: str


class Band(NamedTuple):
    left: float
    width: float
    title: str


@dataclass(frozen=True)
class Line:
    name: str
    tint: str
    latest: str
    path: str
    end: float  # its height at the right edge


@dataclass(frozen=True)
class Plot:
    title: str
    lines: list[Line]
    gridlines: list[Label]


class Chart:
    """An adventure counts one day more than it took, so that a campaign whose calendar stands still has a shape."""

    height = HEIGHT

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.first, self.last = timeline.moments[0], timeline.moments[-1]
        self._left = self.first.day + self.first.adventure
        self._width = self.last.day + self.last.adventure - self._left
        self._adventures = timeline.almanac.adventures

    @property
    def plots(self) -> list[Plot]:
        moments, skills = self.timeline.moments, self.timeline.force_skills
        points = {"earned in all": [m.earned for m in moments], "unspent": [m.unspent for m in moments]}
        force = {skill: [m.force.get(skill, 0) for m in moments] for skill in skills}
        plots = [self._plot("Force skills", force, DIE, code)] if force else []
        if self.timeline.character.is_living or not plots:
            plots.append(self._plot("Character Points", points, 1, "{:,}".format))
        return plots

    @property
    def bands(self) -> dict[int, Band]:
        """The adventures since the character joined, by number."""
        bands = {}
        for span in self._adventures:
            number = span.adventure.number
            left, right = self._x(span.first_day, number - 1), self._x(span.last_day, number)
            if right > left:
                bands[number] = Band(left, round(right - left, 2), str(span.adventure))
        return bands

    @property
    def adventure_numbers(self) -> list[Label]:
        numbers = (Label(round(band.left + band.width / 2, 2), str(number)) for number, band in self.bands.items())
        return _spaced(numbers, ROOM_FOR_A_NUMBER)

    @property
    def days(self) -> list[Label]:
        """Round days between the first and the last, which label the ends."""
        step = _round_step(self.last.day - self.first.day, 5)
        starts = [span.first_day for span in self._adventures]
        days = (Label(self._x(day, bisect_left(starts, day)), f"{day:,}") for day in range(step, self.last.day, step))
        return _spaced((day for day in days if ROOM_FOR_A_DAY <= day.at <= 100 - ROOM_FOR_A_DAY), ROOM_FOR_A_NUMBER)

    def _x(self, day: int, adventure: int) -> float:
        return round(max(0, 100 * (day + adventure - self._left) / (self._width or 1)), 2)

    def _plot(self, title: str, series: Mapping[str, list[int]], unit: int, show: Callable[[int], str]) -> Plot:
        highest = max(1, *map(max, series.values()))
        step = unit * _round_step(ceil(highest / unit), MOST_GRIDLINES)
        top = step * ceil(highest / step)

        def y(value: int) -> float:
            return round(HEIGHT * (1 - value / top), 1)

        lines = []
        for index, (name, values) in enumerate(series.items()):
            nudge = NUDGE * (index - (len(series) - 1) / 2)
            heights = [round(y(value) + nudge, 1) for value in values]
            tint = name if name in FORCE_SKILLS else "warn" if name == "unspent" else ""
            lines.append(Line(name, tint, show(values[-1]), self._path(heights), heights[-1]))
        return Plot(title, lines, [Label(y(value), show(value)) for value in range(0, top + 1, step)])

    def _path(self, heights: list[float]) -> str:
        """Stairs, because a figure holds until the day that it changes."""
        columns = dict(zip(map(self._column, self.timeline.moments), heights, strict=True))
        level = heights[0]
        path = f"M0 {level:g}"
        for x, height in columns.items():
            if height != level:
                path, level = f"{path}H{x:g}V{height:g}", height
        return f"{path}H100"

    def _column(self, moment: Moment) -> float:
        return round(self._x(moment.day, moment.adventure) * COLUMNS / 100) * 100 / COLUMNS


def _round_step(span: int, most_steps: int) -> int:
    """The least of 1, 2, 5, 10, 20… that covers the span in so many steps."""
    steps: Iterable[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step * most_steps >= span)


def _spaced(labels: Iterable[Label], room: float) -> list[Label]:
    kept: list[Label] = []
    for label in labels:
        if not kept or label.at - kept[-1].at >= room:
            kept.append(label)
    return kept
