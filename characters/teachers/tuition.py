"""What one teacher has to offer one student in Star Wars D6, once the student's queue is done.

It tells of the teacher only their Force skills, the powers in the queue's rulebook, and which lessons they can give.
"""

from dataclasses import dataclass
from functools import cached_property

from characters.plans.prospects import Prospects, Way
from characters.sheet.character import Character
from characters.sheet.ledger import Entry, EntryQuerySet
from characters.training.models import Queue, Training
from d6.dice import DIE
from d6.powers import Power
from d6.rulebook import Pick
from d6.stats import Kind
from d6.training import Advance, Step
from d6.training.force import LOWEST_TEACHER, force_price
from d6.training.steps import ABOUT_THE_STUDENT, price
from d6.words import counted, listed


@dataclass(frozen=True)
class Lead:
    """How far a teacher is ahead in one Force skill."""

    skill: str
    ours: int
    theirs: int
    lessons: int  # until the student has caught up
    price: str  # of them all


@dataclass(frozen=True)
class PowerOffer:
    power: Power
    way: Way | None  # the cheapest that is allowed
    needs: list[str]  # with no way: what the student lacks. With neither, this teacher can't pass it on.


class Tuition:
    def __init__(self, queue: Queue, teacher: Character) -> None:
        self.queue, self.teacher = queue, teacher

    @cached_property
    def leads(self) -> list[Lead]:
        sheet, skills = self.queue.teacher_sheet(self.teacher), self.queue.book.force_skills
        return [self._lead(skill, sheet.force(skill)) for skill in skills if sheet.force(skill) >= LOWEST_TEACHER]

    @cached_property
    def pips(self) -> list[Way]:
        return self._allowed([Step(Advance.FORCE, lead.skill) for lead in self.leads])

    @cached_property
    def skills(self) -> list[Way]:
        """Of the student's other skills, those whose next pip this teacher can give."""
        kinds = (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED)
        stats = sorted((stat for stat in self.queue.final_sheet.stats if stat.kind in kinds), key=str)
        used = self.queue.character.used_skills
        return self._allowed([Step(Advance(stat.kind), stat.name, used=stat.name in used) for stat in stats])

    @property
    def now(self) -> list[PowerOffer]:
        return [offer for offer in self._powers if offer.way]

    @property
    def later(self) -> list[PowerOffer]:
        return [offer for offer in self._powers if offer.needs]

    @property
    def out_of_reach(self) -> list[PowerOffer]:
        return [offer for offer in self._powers if not offer.way and not offer.needs]

    @property
    def summary(self) -> str:
        parts = [way.step.subject for way in self.pips]
        parts += [counted(len(some), noun) for some, noun in ((self.now, "power"), (self.skills, "skill")) if some]
        if parts:
            return f"Can teach {listed(parts)}"
        has_more = self.later or any(lead.lessons for lead in self.leads)
        return "Has more to teach later" if has_more else "Has nothing more to teach"

    @property
    def queued(self) -> list[tuple[Training, Pick]]:
        theirs = (place for place in self.queue.places if place.training.teacher_id == self.teacher.pk)
        return [(place.training, place.training.pick_on(place.sheet, self.queue.book)) for place in theirs]

    @property
    def lessons(self) -> EntryQuerySet:
        """The gains that they brought, the latest first."""
        gains = Entry.objects.standing().filter(character=self.queue.character, kind=Entry.Kind.GAIN)
        return gains.filter(training__teacher=self.teacher).select_related("training", "adventure").order_by("-pk")

    def _lead(self, skill: str, theirs: int) -> Lead:
        ours, rules = self.queue.final_sheet.force(skill), self.queue.book.rules
        starts = range(ours, theirs) if ours else [0, *range(DIE, theirs)]
        prices = [force_price(start, True, rules) for start in starts]
        days = sum(days for _, days in prices) if rules.training_time else 0
        return Lead(skill, ours, theirs, len(prices), price(sum(points for points, _ in prices), days))

    def _allowed(self, steps: list[Step]) -> list[Way]:
        offers = (self.queue.offer(step, self.teacher) for step in steps)
        return [Way(step, self.teacher, quote) for step, quote in offers if quote.allowed]

    @cached_property
    def _powers(self) -> list[PowerOffer]:
        queue, offers = self.queue, []
        for name in sorted(set(queue.teacher_sheet(self.teacher).powers) - set(queue.final_sheet.powers)):
            power = queue.book.powers[name]
            tried = Prospects(queue, with_teachers=True).tried_with(power, self.teacher)
            allowed = (way for way in tried if way.quote.allowed)
            cheapest = min(allowed, key=lambda way: way.quote.character_points, default=None)
            against = (way.quote.reasons for way in tried)
            lacking = [reasons for reasons in against if all(each.rule in ABOUT_THE_STUDENT for each in reasons)]
            offers.append(PowerOffer(power, cheapest, [reason.fault for reason in min(lacking, key=len, default=())]))
        return offers
