"""Where one character stands with each power, by the same quotes as the training page."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from characters.sheet.character import Character
from characters.training.models import Queue, Training
from d6.powers import Power
from d6.stats import Kind
from d6.training import Advance, Quote, Rule, Step


class Standing(StrEnum):
    KNOWN = "known"
    TRAINING = "in training"
    NOW = "could learn now"
    LATER = "needs more first"
    NO_TEACHER = "no teacher has it"


@dataclass(frozen=True)
class Way:
    """One step that could bring a power, at the end of the queue."""

    step: Step
    teacher: Character | None
    quote: Quote


class Prospects:
    def __init__(self, queue: Queue, *, with_teachers: bool) -> None:
        """Without teachers, it tells no more than the character's sheet does."""
        self.queue, self.with_teachers = queue, with_teachers

    @cached_property
    def standings(self) -> dict[str, Standing]:
        standings = {name: self._standing(power) for name, power in self.queue.book.powers.items()}
        return {name: standing for name, standing in standings.items() if standing}

    @property
    def groups(self) -> dict[Standing, list[str]]:
        shown = list(Standing) if self.with_teachers else [Standing.KNOWN, Standing.TRAINING]
        return {standing: [name for name in self.standings if self.standings[name] == standing] for standing in shown}

    def steps_towards(self, power: Power) -> list[Training]:
        return [training for training in self.queue.steps if training.power == power.name]

    def picks(self, power: Power) -> int:
        """Those that the character has towards a power that takes several."""
        return self.queue.sheet.all(Kind.PICKS).get(power.name, 0)

    def is_open(self, power: Power) -> bool:
        """Whether anything is left to ask for once the queue is done."""
        return self.with_teachers and not self.queue.final_sheet.knows(power.name)

    def teachers_of(self, power: Power) -> list[Character]:
        return [teacher for teacher in self.queue.teachers if self.queue.teacher_sheet(teacher).knows(power.name)]

    def ways(self, power: Power) -> list[Way]:
        """Each allowed step once, with the first teacher who can give it. The cheapest comes first."""
        allowed: dict[Step, Way] = {}
        for way in self._tried(power):
            if way.quote.allowed:
                allowed.setdefault(way.step, way)
        return sorted(allowed.values(), key=lambda way: (way.quote.character_points, way.quote.days))

    def missing(self, power: Power) -> list[str]:
        """What speaks against the nearest way. Having no teacher at all is left to the standing to say."""
        ways = [way for way in self._tried(power) if way.teacher] or self._tried(power)
        nearest = min((way.quote.reasons for way in ways), key=len)
        return [reason.text for reason in nearest if reason.rule != Rule.NEEDS_TEACHER]

    def _standing(self, power: Power) -> Standing | None:
        if self.queue.sheet.knows(power.name):
            return Standing.KNOWN
        if self.steps_towards(power) or self.picks(power):
            return Standing.TRAINING
        if not self.with_teachers:
            return None
        if self.ways(power):
            return Standing.NOW
        needs_teacher = self.queue.book.rules.untaught_power_multiplier is None
        return Standing.NO_TEACHER if needs_teacher and not self.teachers_of(power) else Standing.LATER

    def tried_with(self, power: Power, teacher: Character | None) -> list[Way]:
        """Allowed or not: the power by itself and, from a teacher, with a pip of each skill that it uses."""
        steps = [Step(Advance.POWER, power=power.name)]
        steps += [Step(Advance.FORCE, skill, power.name) for skill in power.skills if teacher]
        return [Way(step, teacher, self.queue.quote(step, teacher, self.queue.final_sheet)) for step in steps]

    def _tried(self, power: Power) -> list[Way]:
        return [way for teacher in (*self.teachers_of(power), None) for way in self.tried_with(power, teacher)]
