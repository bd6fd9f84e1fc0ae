"""Branch and bound over matchings. Most goals need one matching, or a handful."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush

from d6.planner.matching import Matching, match_picks, put_in_order
from d6.planner.problem import Case, Option, Picks, Problem, members

# Work is counted in options and picks looked at, so that an answer doesn't depend on how busy the machine is.
BUDGET = 1_000_000

Route = list[tuple[Option, str]]  # each pick's option and power, in order


@dataclass(frozen=True, slots=True)
class SearchResult:
    route: Route | None
    proven: bool  # that this is the cheapest route, or that there is none
    work: int


@dataclass(frozen=True, slots=True, order=True)
class _Open:
    bound: int
    age: int  # the newest goes first, as it is the nearest to a plan
    case: Case = field(compare=False)
    matching: Matching = field(compare=False)


def search(problem: Problem, budget: int) -> SearchResult:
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
            return SearchResult(route or _all_bought(problem), False, work)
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
    return SearchResult(route, True, work)


def _all_bought(problem: Problem) -> Route | None:
    """Whoever can teach a power with a pip can teach it without one, so this fails only where powers aren't sold."""
    sold = {picks: option for option, picks in zip(problem.options, problem.whole, strict=True) if not option.skill}
    if len(sold) < len(problem.picks):
        return None
    return [(sold[1 << index], pick.power) for index, pick in enumerate(problem.picks)]


def split(problem: Problem, case: Case, matching: Matching, stuck: Picks) -> Iterator[Case]:
    """For a case whose cheapest matching has no order. Every plan is in one part, and that matching in none."""
    if skills := _first_dice_in_a_cycle(problem, matching):
        return _by_first_skill(problem, case, skills)
    return _by_first_pick(problem, case, matching, _circle(problem, matching, stuck))


def _barred(case: Case, picks: Picks, options: Iterable[int]) -> Case:
    narrowed = list(case)
    for option in options:
        narrowed[option] &= ~picks
    return tuple(narrowed)


def _needs(problem: Problem, pick: int, skills: Iterable[str]) -> bool:
    """Whether one of these skills must be learned before this pick."""
    return any(problem.users[skill] & (problem.picks[pick].after | 1 << pick) for skill in skills)


def _first_dice_in_a_cycle(problem: Problem, matching: Matching) -> list[str]:
    """New skills, each with a pick that needs another of them first."""
    picks = {option.skill: pick for pick, option in matching.options.items() if option.is_first_die}
    while free := [skill for skill, pick in picks.items() if not _needs(problem, pick, picks.keys() - {skill})]:
        del picks[free[0]]
    return list(picks)


def _by_first_skill(problem: Problem, case: Case, skills: list[str]) -> Iterator[Case]:
    """One of these skills is learned first, and its pick needs none of the others."""
    for index, option in enumerate(problem.options):
        if option.is_first_die and option.skill in skills:
            others = set(skills) - {option.skill}
            too_soon = sum(1 << pick for pick in members(case[index]) if _needs(problem, pick, others))
            yield _barred(case, too_soon, [index])


def _circle(problem: Problem, matching: Matching, stuck: Picks) -> list[int]:
    """Picks that, as they are matched, must each come before the next, and the last before the first."""
    ends = [pick for pick in members(stuck) if not problem.before[pick] & stuck]
    ends.sort(key=lambda pick: matching.options[pick].is_first_die)
    later = {pick: _matched_later(problem, matching, pick) & stuck for pick in ends}

    def precedes(pick: int, other: int) -> bool:
        return bool(later[pick] & (problem.picks[other].after | 1 << other))

    # The shorter the circle, the fewer the cases.
    path = [next((pick for pick in ends if precedes(pick, pick)), ends[0])]
    while True:
        following = next(other for other in (*reversed(path), *ends) if precedes(path[-1], other))
        if following in path:
            return path[path.index(following) :]
        path.append(following)


def _matched_later(problem: Problem, matching: Matching, pick: int) -> Picks:
    """Those that use the skill which this pick begins, or that come with pips past its teacher's ceiling."""
    skill = matching.options[pick].skill
    if matching.options[pick].is_first_die:
        return problem.users[skill] ^ 1 << pick
    ceiling = problem.picks[pick].ceilings[skill]
    return sum(
        1 << other for other, option in matching.options.items() if option.skill == skill and option.rating >= ceiling
    )


def _by_first_pick(problem: Problem, case: Case, matching: Matching, circle: list[int]) -> Iterator[Case]:
    """Either one of the circle takes another option; or none does, and one comes first with all that it requires."""
    places = {pick: problem.like(matching.options[pick]) for pick in circle}
    for pick, options in places.items():
        yield _barred(case, 1 << pick, options)
        case = _barred(case, 1 << pick, set(range(len(case))) - set(options))
    for first in circle:
        part = case
        for pick, options in places.items():
            earlier = (problem.picks[first].after | 1 << first) & ~(1 << pick)
            if matching.options[pick].is_first_die:
                if earlier & problem.users[matching.options[pick].skill]:
                    break
            else:
                its_last = sum(case[option] >> pick & 1 for option in options) - 1
                part = _barred(part, earlier, options[its_last:])
        else:
            yield part
