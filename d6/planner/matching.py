"""The cheapest way to give every pick an option, and then an order for it."""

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
    """The sets of options that can be filled together form a matroid, and only options have prices.

    So it is enough to try each option once, cheapest first, and keep it if the picks can shift to fill it.
    """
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


@dataclass(frozen=True, slots=True)
class Ordering:
    picks: list[int]
    stuck: Picks
    work: int


def put_in_order(problem: Problem, matching: Matching) -> Ordering:
    """From the last step back. Taking a pick away never hinders another, so if this gets stuck, no order exists.

    A pick can go last if nothing that is left requires it, and its teacher is still above the student by then, or, on a
    first die, nothing else that is left uses the skill.
    """
    # Only the skill of a pick's pip is kept. Which of that skill's pips it gets is settled here.
    last_pip = {
        option.skill: option.rating for option in sorted(matching.options.values(), key=lambda option: option.rating)
    }
    backwards: list[int] = []
    left, before_the_round, work = problem.everything, 0, 0
    while left and left != before_the_round:
        before_the_round = left
        work += left.bit_count()
        for pick in reversed([*members(left)]):
            option = matching.options[pick]
            if problem.before[pick] & left:
                continue
            if option.rating:
                if last_pip[option.skill] >= problem.picks[pick].ceilings[option.skill]:
                    continue
                last_pip[option.skill] -= 1
            elif option.is_first_die and problem.users[option.skill] & left != 1 << pick:
                continue
            backwards.append(pick)
            left ^= 1 << pick
    return Ordering(backwards[::-1], left, work)
