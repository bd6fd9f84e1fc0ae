"""A goal as a matching problem: the picks that it needs, and the options that could carry them.

A set of picks is an integer, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from d6.dice import DIE
from d6.planner.goals import Needs
from d6.planner.teachers import Teachers, step_of
from d6.sheet import Sheet
from d6.training.limits import one_pip_between_adventures

Picks = int
Case = tuple[Picks, ...]  # for each option, the picks that may take it


def members(picks: Picks) -> Iterator[int]:
    while picks:
        yield (picks & -picks).bit_length() - 1
        picks &= picks - 1


class Option(NamedTuple):
    cost: int  # on top of what the goal's ratings cost anyway
    skill: str = ""  # none where the power is bought
    rating: int = 0  # before the step

    @property
    def is_first_die(self) -> bool:
        return bool(self.skill) and not self.rating


@dataclass(frozen=True, slots=True)
class NeededPick:
    power: str
    after: Picks  # all that must come first
    ceilings: dict[str, int]  # for each skill that the power uses


class Problem:
    def __init__(self, needs: Needs, student: Sheet, teachers: Teachers) -> None:
        self.picks = _picks(needs, teachers)
        self.everything: Picks = (1 << len(self.picks)) - 1
        self.users: dict[str, Picks] = defaultdict(int)  # by skill
        self.before: list[Picks] = [0] * len(self.picks)  # all that must come later
        for index, pick in enumerate(self.picks):
            for skill in pick.ceilings:
                self.users[skill] |= 1 << index
            for earlier in members(pick.after):
                self.before[earlier] |= 1 << index

        offered = [*self._raises(needs, student, teachers), *self._purchases(teachers)]
        # At one price, a pip is the better buy unless pips are limited; and low pips first spreads them over skills.
        limited = one_pip_between_adventures(step_of("any"), teachers.book.rules)
        offered.sort(key=lambda pair: (pair[0].cost, bool(pair[0].skill) == limited, pair[0].rating))
        self.options = [option for option, _ in offered]  # cheapest first, which keeps each skill's pips in order
        self.whole: Case = tuple(picks for _, picks in offered)

    def _raises(self, needs: Needs, student: Sheet, teachers: Teachers) -> Iterator[tuple[Option, Picks]]:
        for skill, users in self.users.items():
            start = student.force(skill) or DIE
            pips = range(start, min(start + users.bit_count(), teachers.ceiling(skill)))
            for rating in (0, *pips) if skill in needs.new_skills else pips:
                able = [pick for pick in members(users) if rating < self.picks[pick].ceilings[skill]]
                if not rating:
                    able = [pick for pick in able if not self.picks[pick].after & users]
                if able:
                    cost = teachers.cost(skill, rating, self.picks[able[0]].power) or 0
                    if not rating or rating in needs.ratings.get(skill, ()):
                        cost -= teachers.cost(skill, rating) or 0
                    yield Option(cost, skill, rating), sum(1 << pick for pick in able)

    def _purchases(self, teachers: Teachers) -> Iterator[tuple[Option, Picks]]:
        for index, pick in enumerate(self.picks):
            if (cost := teachers.cost("", 0, pick.power)) is not None:
                yield Option(cost), 1 << index

    def like(self, option: Option) -> list[int]:
        """The options that go with one: a skill's pips, lowest first, or just its first die."""
        alike = (option.skill, option.is_first_die)
        return [index for index, other in enumerate(self.options) if (other.skill, other.is_first_die) == alike]


def _picks(needs: Needs, teachers: Teachers) -> list[NeededPick]:
    """Those of one power are alike, so they may as well come in a fixed order."""
    picks: list[NeededPick] = []
    through: dict[str, Picks] = {}
    for name, count in needs.picks.items():
        power, after = teachers.book.powers[name], 0
        for required in power.requires:
            after |= through.get(required, 0)
        ceilings = {skill: teachers.ceiling(skill, name) for skill in power.skills}
        for _ in range(count):
            picks.append(NeededPick(name, after, ceilings))
            after |= 1 << len(picks) - 1
        through[name] = after
    return picks
