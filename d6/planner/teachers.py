"""What a student's teachers have to offer. Every price is `quote`'s."""

from collections.abc import Sequence
from dataclasses import dataclass

from d6.dice import DIE, HIGHEST_RATING
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import FORCE_SENSITIVE, Kind, Stat
from d6.training import Advance, Quote, Step, quote
from d6.training.force import LOWEST_TEACHER

DAYS_TO_A_POINT = 10**9  # more than any plan takes, so that days only ever break a tie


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
