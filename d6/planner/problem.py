"""A goal as a matching problem: the picks that it needs, and the options that the teachers offer for them.

Every price is `quote`'s. A set of picks is an integer, with a bit for each.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from d6.dice import DIE, HIGHEST_RATING
from d6.planner.goals import Needs
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import FORCE_SENSITIVE, Kind, Stat
from d6.training import Advance, Quote, Step, quote
from d6.training.force import LOWEST_TEACHER
from d6.training.limits import one_pip_between_adventures

DAYS_TO_A_POINT = 10**9  # more than any plan takes, so that days only ever break a tie
Picks = int
Case = tuple[Picks, ...]  # for each option, the picks that may take it


def weight(quoted: Quote) -> int:
    """CP first and then days, as one number that can be added up."""
    return quoted.character_points * DAYS_TO_A_POINT + quoted.days


@dataclass(frozen=True, slots=True)
class Offer:
    teacher: int | None  # an index into the teachers
    quote: Quote


@dataclass(frozen=True, slots=True)
class Teachers:
    sheets: Sequence[Sheet]
    book: Rulebook

    def ceiling(self, skill: str, power: str = "") -> int:
        """The rating up to which somebody teaches this skill, with this power as the pick."""
        return max((self._ceiling(teacher, skill, power) for teacher in self.sheets), default=0)

    def _ceiling(self, teacher: Sheet, skill: str, power: str) -> int:
        rating = teacher.force(skill)
        qualifies = rating >= LOWEST_TEACHER and skill in self.book.force_skills and (not power or teacher.knows(power))
        return min(rating, HIGHEST_RATING) if qualifies else 0

    def offer(self, step: Step, student: Sheet) -> Offer | None:
        """The cheaper of going alone and the first teacher who qualifies: all teachers cost the same."""
        offers = []
        for index in (self._teacher_for(step, student), None):
            quoted = quote(step, student, None if index is None else self.sheets[index], self.book)
            if quoted.allowed:
                offers.append(Offer(index, quoted))
        return min(offers, key=lambda offer: weight(offer.quote), default=None)

    def _teacher_for(self, step: Step, student: Sheet) -> int | None:
        if step.kind == Advance.FORCE:
            rating = student.force(step.subject)
            able = (self._ceiling(teacher, step.subject, step.power) > rating for teacher in self.sheets)
        else:
            able = (t.knows(step.power) and quote(step, student, t, self.book).allowed for t in self.sheets)
        return next((index for index, can in enumerate(able) if can), None)

    def cost(self, skill: str, rating: int, power: str = "") -> int | None:
        """The weight of a step, for a student who is ready for it. With no skill, it is the power alone."""
        stats = {FORCE_SENSITIVE: 1}
        if power:
            stats |= {Stat(Kind.POWER, required): 1 for required in self.book.powers[power].requires}
            stats |= {Stat(Kind.FORCE, used): DIE for used in self.book.powers[power].skills}
        student = Sheet("", stats | {Stat(Kind.FORCE, skill): rating})
        offer = self.offer(step_of(skill, power), student)
        return weight(offer.quote) if offer else None


def step_of(skill: str, power: str = "") -> Step:
    return Step(Advance.FORCE if skill else Advance.POWER, skill, power)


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
