"""Undoing days that were granted before the last adventure must not touch the days of today."""

from campaigns.models import Event, User
from characters.models import Character, Currency, Entry, Training
from characters.training.queue import Queue
from characters.training.transitions import release_held_days
from d6.words import counted


def keep_old_days_apart(undone: list[Entry], by: User) -> None:
    """Entries are reversed whole, so more days may have come back than the grant took away, or fewer."""
    for character in dict.fromkeys(entry.character for entry in undone):
        entries = [entry for entry in undone if entry.character == character]
        returned = -sum(entry.amounts.get(Currency.DAYS, 0) for entry in entries)
        if returned < 0:
            release_held_days(Queue(character).steps, -returned)
        else:
            _return_to_their_use(character, entries, returned, by)


def _return_to_their_use(character: Character, entries: list[Entry], days: int, by: User) -> None:
    """They go back to the steps that they were spent on, and the rest lapse as they did before.

    Those of a step that is undone whole are free again, as they always are. They may well be today's.
    """
    for entry in entries:
        if entry.kind == Entry.Kind.DAYS:
            training = Training.objects.get(pk=entry.training_id or 0)
            its_own = min(days, -entry.amounts[Currency.DAYS])
            if training.is_open:
                training.held_days += its_own
                training.save(update_fields=["held_days"])
            if training.is_open or training.state == Training.State.UNDONE:
                days -= its_own
    if days:
        summary = f"{counted(days, 'day')} from before the last adventure lapsed again"
        # Under the start that they first lapsed at, so that they return if that adventure is called off.
        starts = character.campaign.events.filter(kind=Event.Kind.ADVENTURE_STARTED).exclude(adventure=None)
        start = starts.filter(created_at__gt=entries[0].created_at).order_by("id").first()
        Entry.objects.record(character, Entry.Kind.LAPSE, summary, by=by, amounts={Currency.DAYS: -days}, event=start)
