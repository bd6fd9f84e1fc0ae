"""Puts a seating in order, from its last step back.

A pick can go last if nothing that is left requires it, and its teacher is still above the student by then, or, on a
first die, nothing else that is left uses the skill. Taking one away never hinders another, so any choice will do:
if this gets stuck, no order exists.
"""

from dataclasses import dataclass

from d6.planner.seating import Seating
from d6.planner.slots import Picks, Problem, members


@dataclass(frozen=True, slots=True)
class Ordering:
    picks: list[int]
    stuck: Picks
    work: int


def put_in_order(problem: Problem, seating: Seating) -> Ordering:
    # Only the skill of a pick's pip is kept. Which of that skill's pips it gets is settled here.
    last_pip = {slot.skill: slot.rating for slot in sorted(seating.slots.values(), key=lambda slot: slot.rating)}
    backwards: list[int] = []
    left, before_the_round, work = problem.everything, 0, 0
    while left and left != before_the_round:
        before_the_round = left
        work += left.bit_count()
        for pick in reversed([*members(left)]):
            slot = seating.slots[pick]
            if problem.before[pick] & left:
                continue
            if slot.rating:
                if last_pip[slot.skill] >= problem.picks[pick].ceilings[slot.skill]:
                    continue
                last_pip[slot.skill] -= 1
            elif slot.is_first_die and problem.users[slot.skill] & left != 1 << pick:
                continue
            backwards.append(pick)
            left ^= 1 << pick
    return Ordering(backwards[::-1], left, work)
