"""One character's way to a goal, from the sheet as it will be after the queue. Writes nothing."""

import hashlib
from functools import cached_property
from itertools import accumulate

from django.db.models import Avg, Sum
from django.db.models.functions import Lower

from campaigns.models import Campaign
from characters.sheet.character import Character
from characters.sheet.holdings import Currency, StatValue
from characters.sheet.ledger import Entry
from characters.training.lookahead import MOST_STEPS
from characters.training.models import Queue
from d6.planner import Goal, Lesson, plan
from d6.planner.pace import USUAL_AWARDS, adventures_forced, adventures_to_earn
from d6.stats import Kind
from d6.training import Advance
from d6.training.limits import darkens_teacher


def usual_award(campaign: Campaign) -> float | None:
    """The CP that one character gets for an adventure here, on average."""
    awards = Entry.objects.standing().filter(
        character__campaign=campaign, kind=Entry.Kind.AWARD, adventure__isnull=False, lines__currency=Currency.CP
    )
    each = awards.filter(elsewhere="").values("character", "adventure").annotate(points=Sum("lines__amount"))
    average: float | None = each.aggregate(average=Avg("points"))["average"]
    return float(average) if average else None


class Outlook:
    def __init__(self, queue: Queue, goal: Goal) -> None:
        self.queue, self.goal = queue, goal
        self._tainted = queue.book.rules.teacher_dark_side and queue.balances[Currency.DSP] > 0
        # A lesson goes to the first who can give it, and a holocron takes no harm from a student's dark side.
        self.teachers = sorted(queue.teachers, key=lambda teacher: self._tainted and teacher.is_living)
        self.plan = plan(goal, queue.final_sheet, [queue.teacher_sheet(t) for t in self.teachers], queue.book)

    def teacher_of(self, lesson: Lesson) -> Character | None:
        return None if lesson.teacher is None else self.teachers[lesson.teacher]

    @property
    def darkened(self) -> list[Character]:
        """The teachers who would gain Dark Side Points by it."""
        risky = (each for each in self.plan.lessons if darkens_teacher(each.step, each.quote.start, each.pick))
        teachers = dict.fromkeys(map(self.teacher_of, risky))
        return [teacher for teacher in teachers if teacher and teacher.is_living and self._tainted]

    # What can be done now

    @cached_property
    def affordable(self) -> tuple[Lesson, ...]:
        """The first steps, as far as the CP and the room in the queue go."""
        lessons = self.plan.lessons[: max(0, MOST_STEPS - len(self.queue.steps))]
        totals = accumulate(lesson.quote.character_points for lesson in lessons)
        return lessons[: sum(total <= max(0, self.queue.points_left) for total in totals)]

    @property
    def affordable_points(self) -> int:
        return sum(lesson.quote.character_points for lesson in self.affordable)

    @property
    def fingerprint(self) -> str:
        """Changes with any of the affordable steps, so that what is sent is what was shown."""
        terms = [
            (lesson.title, lesson.step.power, lesson.quote.price, getattr(self.teacher_of(lesson), "pk", None))
            for lesson in self.affordable
        ]
        return hashlib.sha256(repr(terms).encode()).hexdigest()[:20]

    # How long the rest will take

    @property
    def points_short(self) -> int:
        return max(0, self.plan.character_points - self.queue.points_left)

    @cached_property
    def award(self) -> float | None:
        return usual_award(self.queue.character.campaign)

    @property
    def adventures(self) -> list[int]:
        """How many it takes to earn the missing CP. Before the campaign's first award, the least and the most."""
        awards = [self.award] if self.award else USUAL_AWARDS
        return sorted({adventures_to_earn(self.points_short, award) for award in awards})

    @cached_property
    def adventures_forced(self) -> int:
        queue, character = self.queue, self.queue.character
        raised = character.trainings.filter(kind=Advance.FORCE, finished_in=character.campaign.interval())
        return adventures_forced(
            [lesson.step for lesson in self.plan.lessons],
            queue.sheet,
            queue.book,
            queued=[place.training.step for place in queue.places if place.stands],
            raised=raised.values_list("subject", flat=True),
        )

    # For the GM

    @cached_property
    def knowers(self) -> dict[str, list[Character]]:
        """For each power that is lacking, others in the campaign who know it."""
        character = self.queue.character
        others = character.campaign.characters.active().exclude(pk__in=[t.pk for t in (character, *self.teachers)])
        names = {name for obstacle in self.plan.obstacles for name in obstacle.powers}
        rows = StatValue.objects.filter(character__in=others, kind=Kind.POWER, name__in=names)
        found: dict[str, list[Character]] = {}
        for row in rows.select_related("character").order_by(Lower("character__name")):
            found.setdefault(row.name, []).append(row.character)
        return found
