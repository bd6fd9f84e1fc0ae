"""What happens to a queue by itself: days flow in, steps finish, and steps that lost their footing go back."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from campaigns.models import Campaign, User
from characters.rules.rulebook import rulebook
from characters.sheet import referee
from characters.sheet.holdings import Currency
from characters.training import transitions
from characters.training.queue import Place, Queue
from d6.rulebook import Rulebook

if TYPE_CHECKING:
    from characters.sheet.character import Character

# Called with a student and a day of the calendar, before their training reaches that day.
OnReaching = Callable[["Character", int], None]


def move_queues(campaign: Campaign, by: User, on_reaching: OnReaching | None = None) -> None:
    """Move every queue as far as it will go. The caller holds the campaign's lock.

    It takes in the whole campaign, because one character's gain or retirement is another's teacher.
    """
    students = (
        referee.alive(campaign.characters.active()).filter(trainings__state__in=["pending", "approved"]).distinct()
    )
    book, moved = None, True
    while moved:
        moved = False
        for character in students.all():
            book = book or rulebook(campaign)
            while _next_move(character, book, by, on_reaching):
                moved = True


def _next_move(character: "Character", book: Rulebook, by: User, on_reaching: OnReaching | None) -> bool:
    """Make one move, if there is one. Each changes what the others would see, so the queue is read anew."""
    queue = Queue(character, book)
    if (missing := sum(step.held_days for step in queue.steps) - queue.balances[Currency.DAYS]) > 0:
        transitions.release_held_days(queue.steps, missing)
        return True

    for place in queue.places:
        if place.training.is_approved and not place.stands:
            transitions.send_back(place.training, _lost_footing(place), by)
            return True

    for training in queue.approved:
        if not training.days_left and not training.ends_in_a_roll(book.rules) and not queue.hold_on(training):
            transitions.finish(training, queue, by)
            return True

    if (current := queue.in_training) and (days := min(current.days_left, queue.days_for(current))):
        if on_reaching:
            on_reaching(character, character.campaign.day - queue.balances[Currency.DAYS] + days)
        transitions.spend_days(current, days, by)
        return True

    if book.rules.automatic_approval and queue.pending:
        first = queue.pending[0]
        # One that was sent back waits to be asked for again, or an undo would redo itself.
        if not first.training.note and not queue.obstacles(first.training):
            transitions.pay(first.training, queue, by)
            return True
    return False


def _lost_footing(place: Place) -> str:
    if reasons := [reason for reason in place.reasons if reason not in place.teacher_reasons]:
        return " ".join(map(str, reasons))
    stat, bought = place.training.step.stat, place.training.start
    return f"It was bought from {stat} {stat.show(bought)}, and would now start from {stat.show(place.quote.start)}."
