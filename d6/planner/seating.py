"""The cheapest way to give every pick a slot, leaving order aside.

The sets of slots that can be filled together form a matroid, and only slots have prices. So it is enough to try
each slot once, cheapest first, and keep it if the picks can shift to fill it.
"""

from dataclasses import dataclass

from d6.planner.slots import Case, Picks, Problem, Slot, members


@dataclass(frozen=True, slots=True)
class Seating:
    slots: dict[int, Slot]  # by pick
    unseated: Picks
    work: int

    @property
    def cost(self) -> int:
        return sum(slot.cost for slot in self.slots.values())


def seat(problem: Problem, case: Case) -> Seating:
    seats: dict[int, int] = {}
    unseated, work = problem.everything, len(case)
    settled = 0  # picks whose slots no unseated pick could ever take over
    for new, able in enumerate(case):
        if not unseated:
            break
        if not able & ~settled:
            continue
        seen, reached = settled, [new]
        moves: dict[int, tuple[int, int]] = {}  # a slot's pick, and the slot that it would move to
        for slot in reached:
            if free := case[slot] & unseated:
                pick = next(members(free))
                unseated ^= 1 << pick
                seats[pick] = slot
                while slot != new:
                    pick, slot = moves[slot]
                    seats[pick] = slot
                break
            for pick in members(case[slot] & ~seen):
                moves[seats[pick]] = pick, slot
                reached.append(seats[pick])
            seen |= case[slot]
        else:
            settled = seen
        work += len(reached)
    return Seating({pick: problem.slots[slot] for pick, slot in seats.items()}, unseated, work)
