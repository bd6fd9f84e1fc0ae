"""Puts a matching in order, from its last step back.

A pick can go last if nothing that is left requires it, and its teacher is still above the student by then, or, on a
first die, nothing else that is left uses the skill. Taking one away never hinders another, so any choice will do:
if this gets stuck, no order exists.
"""

from dataclasses import dataclass

from d6.planner.matching import Matching
from d6.planner.problem import Picks, Problem, members


@dataclass(frozen=True, slots=True)
class Ordering:
    picks: list[int]
    stuck: Picks
    work: int


def put_in_order(problem: Problem, matching: Matching) -> Ordering:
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
