"""Training that a character was in the middle of when their sheet was entered."""

from dataclasses import dataclass
from typing import Any

from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import FORCE_SENSITIVE, Kind, Stat
from d6.training import Advance, Quote, Step, quote
from d6.training.force import LOWEST_TEACHER


@dataclass(frozen=True)
class UnderWay:
    """It has been paid for already. The teacher is only a name until the GM accepts the sheet."""

    step: Step
    teacher: str = ""
    days_done: int = 0

    def quote(self, student: Sheet, book: Rulebook) -> Quote:
        return quote(self.step, student, self.least_teacher(student, book), book)

    def least_teacher(self, student: Sheet, book: Rulebook) -> Sheet | None:
        """The lowest ratings with which the named teacher could be teaching this."""
        if not self.teacher:
            return None
        step = self.step
        goal = quote(step, student, None, book).end
        if not step.takes_a_pick:
            return Sheet(self.teacher, {step.stat: goal})
        stats = {FORCE_SENSITIVE: 1}
        if power := book.powers.get(step.power):
            stats |= {Stat(Kind.FORCE, skill): LOWEST_TEACHER for skill in power.skills}
            stats |= {Stat(Kind.POWER, name): 1 for name in (*book.powers.prerequisites(power.name), power.name)}
        if step.kind == Advance.FORCE:
            stats[step.stat] = max(LOWEST_TEACHER, goal)
        return Sheet(self.teacher, stats)

    def to_json(self) -> dict[str, Any]:
        step = self.step
        return {
            "kind": step.kind,
            "subject": step.subject,
            "power": step.power,
            "teacher": self.teacher,
            "days_done": self.days_done,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "UnderWay":
        step = Step(Advance(stored["kind"]), stored["subject"], stored["power"])
        return cls(step, stored["teacher"], stored["days_done"])
