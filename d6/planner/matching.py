"""The cheapest way to give every pick an option, leaving order aside.

The sets of options that can be filled together form a matroid, and only options have prices. So it is enough to try
each option once, cheapest first, and keep it if the picks can shift to fill it.
"""

from dataclasses import dataclass

from d6.planner.problem import Case, Option, Picks, Problem, members


@dataclass(frozen=True, slots=True)
class Matching:
    options: dict[int, Option]  # by pick
    unmatched: Picks
    work: int

    @property
    def cost(self) -> int:
        return sum(option.cost for option in self.options.values())


def match_picks(problem: Problem, case: Case) -> Matching:
    matches: dict[int, int] = {}
    unmatched, work = problem.everything, len(case)
    settled = 0  # picks whose options no unmatched pick could ever take over
    for new, able in enumerate(case):
        if not unmatched:
            break
        if not able & ~settled:
            continue
        seen, reached = settled, [new]
        moves: dict[int, tuple[int, int]] = {}  # an option's pick, and the option that it would move to
        for option in reached:
            if free := case[option] & unmatched:
                pick = next(members(free))
                unmatched ^= 1 << pick
                matches[pick] = option
                while option != new:
                    pick, option = moves[option]
                    matches[pick] = option
                break
            for pick in members(case[option] & ~seen):
                moves[matches[pick]] = pick, option
                reached.append(matches[pick])
            seen |= case[option]
        else:
            settled = seen
        work += len(reached)
    return Matching({pick: problem.options[option] for pick, option in matches.items()}, unmatched, work)
