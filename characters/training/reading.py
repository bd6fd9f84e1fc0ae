"""A character's queue and prices, as one member reads them."""

from dataclasses import replace
from functools import cached_property

from campaigns.models import Member
from characters.rules.layout import Layout, Row
from characters.sheet.character import Character
from characters.training.models import Queue
from characters.training.options import best_teacher
from d6.stats import MOVE, Stat
from d6.training import Advance, Step


class PricedLayout(Layout):
    """For someone who can ask for training: each row has the price of its next step."""

    queue: Queue

    def __init__(self, queue: Queue) -> None:
        super().__init__(queue.sheet, queue.book)
        self.queue = queue

    def row(self, stat: Stat, label: str = "") -> Row:
        row, queue = super().row(stat, label), self.queue
        step = Step(Advance(stat.kind), "" if stat == MOVE else stat.name)
        # Only a Force skill's price depends on having a teacher.
        teacher = best_teacher(queue, step) if step.kind == Advance.FORCE else None
        quoted = queue.quote(step, teacher, queue.final_sheet)
        return replace(row, price=quoted.character_points, queued=quoted.start if quoted.start != row.value else None)

    def listed(self) -> list[Stat]:
        """Also the skills that are queued, or ticked as used."""
        ticked = filter(None, map(self.skill_named, self.queue.character.used_skills))
        return [*self.sheet.stats, *self.queue.final_sheet.stats, *ticked]


class SheetReading:
    def __init__(self, character: Character, member: Member) -> None:
        self.character, self.member = character, member
        self.manages = character.is_managed_by(member)
        self.trains = self.manages and character.is_active and character.is_living

    @cached_property
    def queue(self) -> Queue:
        return Queue(self.character)

    @cached_property
    def prices(self) -> Layout:
        return PricedLayout(self.queue) if self.trains else Layout(self.queue.sheet, self.queue.book)
