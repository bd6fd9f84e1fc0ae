"""Branch and bound over matchings. Most goals need one matching, or a handful."""

from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush

from d6.planner.cases import split
from d6.planner.matching import Matching, match_picks
from d6.planner.ordering import put_in_order
from d6.planner.problem import Case, Option, Problem

# Work is counted in options and picks looked at, so that an answer doesn't depend on how busy the machine is.
BUDGET = 1_000_000

Route = list[tuple[Option, str]]  # each pick's option and power, in order


@dataclass(frozen=True, slots=True)
class Outcome:
    route: Route | None
    proven: bool  # that this is the cheapest route, or that there is none
    work: int


@dataclass(frozen=True, slots=True, order=True)
class _Open:
    bound: int
    age: int  # the newest goes first, as it is the nearest to a plan
    case: Case = field(compare=False)
    matching: Matching = field(compare=False)


def search(problem: Problem, budget: int) -> Outcome:
    work = 0

    def opened(case: Case) -> _Open | None:
        nonlocal work
        matching = match_picks(problem, case)
        work += matching.work
        return None if matching.unmatched else _Open(matching.cost, -work, case, matching)

    route, cost = None, 0
    frontier = list(filter(None, [opened(problem.whole)]))
    while frontier and (route is None or frontier[0].bound < cost):
        if work > budget:
            return Outcome(route or _all_bought(problem), False, work)
        # Depth first until there is a plan to fall back on, and then the most promising first.
        node = frontier.pop() if route is None else heappop(frontier)
        ordering = put_in_order(problem, node.matching)
        work += ordering.work
        if ordering.stuck:
            parts = filter(None, map(opened, split(problem, node.case, node.matching, ordering.stuck)))
            for part in sorted(parts, reverse=True):
                (list.append if route is None else heappush)(frontier, part)
        else:
            route = [(node.matching.options[pick], problem.picks[pick].power) for pick in ordering.picks]
            cost = node.bound
            heapify(frontier)
    return Outcome(route, True, work)


def _all_bought(problem: Problem) -> Route | None:
    """Whoever can teach a power with a pip can teach it without one, so this fails only where powers aren't sold."""
    sold = {picks: option for option, picks in zip(problem.options, problem.whole, strict=True) if not option.skill}
    if len(sold) < len(problem.picks):
        return None
    return [(sold[1 << index], pick.power) for index, pick in enumerate(problem.picks)]
