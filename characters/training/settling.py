"""What happens to a queue by itself: days flow in, steps finish, and steps that lost a prerequisite go back."""

from collections.abc import Callable, Collection, Iterator
from heapq import merge

from django.db.models import Q

from campaigns import batch
from campaigns.models import Campaign, User
from characters.rules.rulebook import rulebook
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.ledger import ledger_ends
from characters.training.lookahead import Place
from characters.training.models import Queue, Training
from characters.training.step import STORED, release_held_days
from d6.rulebook import Rulebook
from d6.training import Advance

# Called with a character and a day of the calendar, before training writes on their ledger for that day.
OnReaching = Callable[[Character, int], None]


def move_queues(
    campaign: Campaign, by: User, touched: Collection[int] | None, on_reaching: OnReaching | None = None
) -> None:
    """Move these characters' queues and their students' as far as they will go, or with None everyone's.

    One character's gain is another's teacher's, so it goes on with the students of whoever has moved.
    """
    with batch.collect():
        book, loaded = None, dict[int, Character | None]()
        while students := _students(campaign, touched, loaded):
            Queue.preload(campaign, [student.pk for student in students])
            if students[1:]:
                ledger_ends([student.pk for student in students])
            book = book or rulebook(campaign)
            # In the calendar's order, because one student's lesson may write on another's ledger.
            moves = merge(*(_moves(student, book, by, on_reaching) for student in students))
            touched = {pk for _, pk in moves}


def _students(
    campaign: Campaign, touched: Collection[int] | None, loaded: dict[int, Character | None]
) -> list[Character]:
    """`loaded` keeps them from pass to pass, with None for the retired and the dead."""
    if touched is not None and not touched:
        return []
    steps = Training.objects.open()
    if touched is None:
        steps = steps.filter(character__campaign=campaign)
    else:
        steps = steps.filter(Q(character__in=touched) | Q(teacher__in=touched))
    reopened = {step.character_id for step in batch.cached(STORED, dict[int, Training]).values() if step.is_open}
    in_training = reopened.union(steps.order_by().values_list("character", flat=True))
    if missing := in_training - loaded.keys():
        in_play = referee.alive(campaign.characters.active()).select_related("owner")
        loaded |= dict.fromkeys(missing) | in_play.order_by().in_bulk(missing)
    return sorted(filter(None, map(loaded.get, in_training)), key=lambda student: (student.name.lower(), student.pk))


def _moves(student: Character, book: Rulebook, by: User, on_reaching: OnReaching | None) -> Iterator[tuple[int, int]]:
    """Each move's day and the student's id. Days are spent only once the caller has taken their last one."""
    day = 0
    while True:
        queue = Queue(student, book)  # anew, since each move changes what the next would see
        if _put_in_order(queue, by):
            yield day, student.pk
        elif (current := queue.in_training) and (days := min(current.days_left, queue.days_for(current))):
            day = student.campaign.day - queue.balances[Currency.DAYS] + days
            yield day, student.pk
            if on_reaching:
                on_reaching(student, day)
                if current.teacher and current.darkens_teacher:
                    on_reaching(current.teacher, day)
            current.spend_days(days, by)
        elif book.rules.automatic_approval and _approve_next(queue, by):
            yield day, student.pk
        else:
            return


def _put_in_order(queue: Queue, by: User) -> bool:
    """Make one move that takes no days, if there is one."""
    if (missing := sum(step.held_days for step in queue.steps) - queue.balances[Currency.DAYS]) > 0:
        release_held_days(queue.steps, missing)
        return True

    for place in queue.places:
        if place.training.is_approved and not place.stands:
            place.training.send_back(_why_it_goes_back(place), by)
            return True

    for training in queue.approved:
        if not training.days_left and not training.ends_in_a_roll(queue.book.rules) and not queue.hold_on(training):
            training.finish(queue, by)
            return True
    return False


def _approve_next(queue: Queue, by: User) -> bool:
    """One that was sent back waits to be asked for again, or an undo would redo itself."""
    if not queue.pending or (first := queue.pending[0].training).note or queue.obstacle(first):
        return False
    first.pay(queue, by)
    return True


def _why_it_goes_back(place: Place[Training]) -> str:
    if reasons := [reason for reason in place.reasons if reason not in place.teacher_reasons]:
        return " ".join(map(str, reasons))
    if place.training.kind == Advance.LIFE_WEB:
        return "Only the first species is free, and which is the first has changed."
    stat, bought = place.training.step.stat, place.training.start
    return f"It was bought from {stat} {stat.show(bought)}, and would now start from {stat.show(place.quote.start)}."
