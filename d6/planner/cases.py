"""Splits a case whose cheapest seating has no order. Every plan is in one of the parts, and that seating in none."""

from collections.abc import Iterable, Iterator

from d6.planner.seating import Seating
from d6.planner.slots import Case, Picks, Problem, members


def split(problem: Problem, case: Case, seating: Seating, stuck: Picks) -> Iterator[Case]:
    if skills := _first_dice_in_a_knot(problem, seating):
        return _by_first_skill(problem, case, skills)
    return _by_first_pick(problem, case, seating, _circle(problem, seating, stuck))


def _barred(case: Case, picks: Picks, slots: Iterable[int]) -> Case:
    narrowed = list(case)
    for slot in slots:
        narrowed[slot] &= ~picks
    return tuple(narrowed)


def _needs(problem: Problem, pick: int, skills: Iterable[str]) -> bool:
    """Whether one of these skills must be learned before this pick."""
    return any(problem.users[skill] & (problem.picks[pick].after | 1 << pick) for skill in skills)


def _first_dice_in_a_knot(problem: Problem, seating: Seating) -> list[str]:
    """New skills, each with a pick that needs another of them first."""
    picks = {slot.skill: pick for pick, slot in seating.slots.items() if slot.is_first_die}
    while free := [skill for skill, pick in picks.items() if not _needs(problem, pick, picks.keys() - {skill})]:
        del picks[free[0]]
    return list(picks)


def _by_first_skill(problem: Problem, case: Case, skills: list[str]) -> Iterator[Case]:
    """One of these skills is learned first, and its pick needs none of the others."""
    for index, slot in enumerate(problem.slots):
        if slot.is_first_die and slot.skill in skills:
            others = set(skills) - {slot.skill}
            too_soon = sum(1 << pick for pick in members(case[index]) if _needs(problem, pick, others))
            yield _barred(case, too_soon, [index])


def _circle(problem: Problem, seating: Seating, stuck: Picks) -> list[int]:
    """Picks that, as they are seated, must each come before the next, and the last before the first."""
    ends = [pick for pick in members(stuck) if not problem.before[pick] & stuck]
    ends.sort(key=lambda pick: seating.slots[pick].is_first_die)
    later = {pick: _seated_later(problem, seating, pick) & stuck for pick in ends}

    def precedes(pick: int, other: int) -> bool:
        return bool(later[pick] & (problem.picks[other].after | 1 << other))

    # The shorter the circle, the fewer the cases.
    path = [next((pick for pick in ends if precedes(pick, pick)), ends[0])]
    while True:
        following = next(other for other in (*reversed(path), *ends) if precedes(path[-1], other))
        if following in path:
            return path[path.index(following) :]
        path.append(following)


def _seated_later(problem: Problem, seating: Seating, pick: int) -> Picks:
    """Those that use the skill which this pick begins, or that sit on pips past its teacher's ceiling."""
    skill = seating.slots[pick].skill
    if seating.slots[pick].is_first_die:
        return problem.users[skill] ^ 1 << pick
    ceiling = problem.picks[pick].ceilings[skill]
    return sum(1 << other for other, slot in seating.slots.items() if slot.skill == skill and slot.rating >= ceiling)


def _by_first_pick(problem: Problem, case: Case, seating: Seating, circle: list[int]) -> Iterator[Case]:
    """Either one of the circle sits elsewhere; or all stay, and one comes first with everything that it requires."""
    places = {pick: problem.like(seating.slots[pick]) for pick in circle}
    for pick, slots in places.items():
        yield _barred(case, 1 << pick, slots)
        case = _barred(case, 1 << pick, set(range(len(case))) - set(slots))
    for first in circle:
        part = case
        for pick, slots in places.items():
            earlier = (problem.picks[first].after | 1 << first) & ~(1 << pick)
            if seating.slots[pick].is_first_die:
                if earlier & problem.users[seating.slots[pick].skill]:
                    break
            else:
                its_last = sum(case[slot] >> pick & 1 for slot in slots) - 1
                part = _barred(part, earlier, slots[its_last:])
        else:
            yield part
