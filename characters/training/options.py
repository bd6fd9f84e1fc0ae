"""The choices that the training page lays out around one step, each with the reasons against it."""

from dataclasses import dataclass, replace
from functools import cached_property

from characters.sheet.character import Character
from characters.training.models import Queue
from d6.powers import Power
from d6.training import Advance, Quote, Rule, Step
from d6.training.limits import FREE_WHEN_USED, NEVER_TAUGHT, darkens_teacher
from d6.training.steps import title


@dataclass(frozen=True)
class TeacherOption:
    teacher: Character | None
    rating: str
    price: str  # before any rush; blank where they can't give the lesson
    against: list[str]


@dataclass(frozen=True)
class PowerOption:
    power: Power
    against: list[str]
    picks: str  # "1 of 2", where this pick would not complete it


def best_teacher(queue: Queue, step: Step) -> Character | None:
    """The first teacher who qualifies and, where a power may come with it, has the most to offer."""
    if step.kind in NEVER_TAUGHT:
        return None
    quotes = {teacher: queue.quote(step, teacher, queue.final_sheet) for teacher in queue.teachers}
    # Outside the Force a teacher only saves days, and a step that isn't named yet has none.
    able = [t for t, quote in quotes.items() if not _about("teacher", quote) and (step.takes_a_pick or quote.days)]
    if step.power:
        able = [teacher for teacher in able if queue.teacher_sheet(teacher).knows(step.power)] or able
    return max(able, key=lambda teacher: len(queue.teacher_sheet(teacher).powers) * step.takes_a_pick, default=None)


class Options:
    def __init__(self, queue: Queue, step: Step, teacher: Character | None) -> None:
        self.queue, self.teacher = queue, teacher
        self.step, self.quote = queue.offer(step, teacher)
        self.pick = queue.book.next_pick(queue.final_sheet, step.power)
        self.darkens_teacher = darkens_teacher(self.step, self.quote.start, self.pick)
        self.takes_teacher = step.kind not in NEVER_TAUGHT
        self.free_when_used = step.kind in FREE_WHEN_USED
        self.points_left = queue.points_left - self.quote.character_points
        self.is_priced = not any(reason.rule == Rule.NO_SUCH_STEP for reason in self.quote.reasons)
        self.title = title(self.step, self.quote.start, self.quote.end) if self.is_priced else ""

    def _quote(self, teacher: Character | None, **changes: str | int) -> Quote:
        return self.queue.quote(replace(self.step, **changes), teacher, self.queue.final_sheet)  # type: ignore[arg-type]

    @property
    def price_if_taught(self) -> str:
        # Anyone will do to price a lesson: the price doesn't depend on who teaches.
        return self._quote(self.queue.character, rush=0).price

    @property
    def teachers(self) -> list[TeacherOption]:
        options = []
        for teacher in (*self.queue.teachers, None):
            quote = self._quote(teacher, rush=0)
            against = _about("teacher", quote)
            price = quote.price if self.is_priced and not against else ""
            options.append(TeacherOption(teacher, self._rating(teacher), price, against))
        return options

    def _rating(self, teacher: Character | None) -> str:
        if not teacher or self.step.kind != Advance.FORCE:
            return ""
        stat = self.step.stat
        return f"{stat} {stat.show(self.queue.teacher_sheet(teacher)[stat])}"

    @cached_property
    def powers(self) -> list[PowerOption]:
        """Every power that the student will not know by then."""
        if not (self.step.kind == Advance.POWER or (self.step.kind == Advance.FORCE and self.teacher)):
            return []
        book, sheet = self.queue.book, self.queue.final_sheet
        options = []
        for name, power in book.powers.items():
            if not sheet.knows(name):
                picks = book.next_pick(sheet, name).tally
                options.append(PowerOption(power, _about("power", self._quote(self.teacher, power=name)), picks))
        return options

    @cached_property
    def eligible(self) -> list[PowerOption]:
        return [option for option in self.powers if not option.against]

    @cached_property
    def ineligible(self) -> list[PowerOption]:
        """The nearest to reach first."""
        return sorted((option for option in self.powers if option.against), key=lambda option: len(option.against))

    @property
    def wastes_a_pick(self) -> bool:
        return self.step.kind == Advance.FORCE and not self.step.power and bool(self.eligible)


def _about(part: str, quote: Quote) -> list[str]:
    return [reason.text for reason in quote.reasons if reason.about == part]
