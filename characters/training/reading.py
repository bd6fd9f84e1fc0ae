"""A sheet as one member reads it. Nothing is loaded until it is asked for, as the page may be remembered."""

from copy import copy
from functools import cached_property

from campaigns.bundle import detach
from campaigns.memory import remembered
from campaigns.models import Member
from characters.rules.layout import Layout
from characters.rules.rulebook import rulebook
from characters.sheet.character import Character
from characters.sheet.prefetching import prefetch_sheet
from characters.sheet.story import Story
from characters.training.queue import Queue


def remembered_queue(character: Character, *, with_secrets: bool = False) -> Queue:
    """Other requests share it, and its character and steps with it: write through none of them."""

    def size(queue: Queue) -> int:
        """In bytes, fitted to what tracemalloc counts."""
        return 12_000 + 100 * len(queue.sheet.stats) + 2_000 * len(queue.steps) + 8_000 * len(queue.teachers)

    def read() -> Queue:
        queue = Queue(copy(prefetch_sheet(character)), rulebook(character.campaign, with_secrets=with_secrets))
        for teacher in queue.teachers:
            queue.teacher_sheet(teacher)
        for each in (queue.character, *queue.teachers):  # rows take many times the room of the sheet that they make
            detach(each)
        return queue

    return remembered(character.campaign, ("queue", character.pk, with_secrets), read, size=size)


class SheetReading:
    def __init__(self, character: Character, member: Member) -> None:
        self.character, self.member = character, member
        self.manages = character.is_managed_by(member)
        self.trains = self.manages and character.is_active and character.is_living

    def prefetch(self) -> str:
        """For a template that is about to read the character's own rows."""
        prefetch_sheet(self.character)
        return ""

    @cached_property
    def queue(self) -> Queue:
        return remembered_queue(self.character)

    @cached_property
    def layout(self) -> Layout:
        """With prices, for a member who can ask for training."""
        return Layout(self.queue.sheet, self.queue.book, self.queue if self.trains else None)

    @cached_property
    def story(self) -> Story:
        return Story(prefetch_sheet(self.character), self.member)
