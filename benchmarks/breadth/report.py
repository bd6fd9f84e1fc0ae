"""What was measured, and the table of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from benchmarks.breadth.work import MOST_GROWTH, Work

A_LOCK = re.compile(r"FOR (NO KEY )?UPDATE|pg_advisory")


class Query(NamedTuple):
    sql: str
    ms: float


class Timing(NamedTuple):
    ms: float
    floor: float
    queries: list[Query]
    profile: str = ""
    most_queries: int | None = None

    @property
    def ratio(self) -> float:
        return self.ms / self.floor


class Row(NamedTuple):
    work: Work
    timings: list[Timing]  # the smallest campaign first

    @property
    def growth(self) -> float:
        """Each size is held to its own floor, since the machine may have been busier for one."""
        return self.timings[-1].ratio / self.timings[0].ratio

    @property
    def missed(self) -> list[str]:
        work, largest = self.work, self.timings[-1]
        misses = {
            "time": work.target and largest.ratio > work.target,
            "growth": work.target and self.growth > MOST_GROWTH,
            "queries": largest.most_queries and len(largest.queries) > largest.most_queries,
            "lock": not work.may_lock and any(A_LOCK.search(query.sql) for query in largest.queries),
        }
        return [name for name, is_missed in misses.items() if is_missed]

    @property
    def cells(self) -> list[str]:
        work, largest = self.work, self.timings[-1]
        targets = [f"{work.target}×"] if work.target else []
        targets += [f"{largest.most_queries} queries"] if largest.most_queries else []
        targets += [] if work.may_lock else ["no lock"]
        growth = f"{self.growth:.2f}" if self.timings[1:] else ""
        queries = " → ".join(str(len(timing.queries)) for timing in self.timings)
        figures = [f"{largest.ms:.1f}", f"{largest.ratio:.1f}", queries, growth]
        return [work.name, *figures, ", ".join(targets), ", ".join(self.missed)]


def table(rows: list[Row]) -> Iterator[str]:
    """The furthest over its target comes first. Those with no target come last."""
    yield "| Work | ms | × the floor | Queries | × a tenth | Target | Missed |"
    yield "|---" * 7 + "|"
    for row in sorted(rows, key=_badness, reverse=True):
        yield f"| {' | '.join(row.cells)} |"


def summary(rows: list[Row]) -> str:
    floor = median(row.timings[-1].floor for row in rows)
    return f"The floor is {floor:.2f} ms. {sum(bool(row.missed) for row in rows)} of {len(rows)} works miss a target."


def _badness(row: Row) -> tuple[bool, float]:
    return bool(row.work.target), row.timings[-1].ratio / (row.work.target or 1)


def statements(queries: list[Query]) -> Iterator[str]:
    """Each statement once, in the order of its first use, with its count and its time. Long lists are cut."""
    times = defaultdict(list)
    for sql, ms in queries:
        short = re.sub(r'SELECT (DISTINCT )?("\w+"\."\w+", )+"\w+"\."\w+"', r"SELECT \1…", " ".join(sql.split()))
        times[re.sub(r'%s(, %s)+|(?<=SAVEPOINT )"\w+"', "…", short).replace('"', "")].append(ms)
    for sql, each in times.items():
        yield f"{len(each):5} × {sum(each):7.1f} ms  {sql}"
