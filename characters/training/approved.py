"""What people can do to hurry or end a step that is paid for. The caller holds the campaign's lock."""

from random import Random, SystemRandom
from typing import TYPE_CHECKING

from django.core.exceptions import PermissionDenied

from campaigns.models import Member, User
from campaigns.refusal import Refusal
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
from characters.training import transitions
from characters.training.queue import Hold, Queue
from characters.training.requests import refuse, waive
from d6.rolls import roll
from d6.training import Reason, Rule
from d6.training.abilities import attribute_rises, attribute_to_beat
from d6.training.quotes import rush_refusal
from d6.words import counted

if TYPE_CHECKING:
    from characters.training.models import Training

DICE: Random = SystemRandom()


def let_go_on(training: "Training", reason: str, by: User) -> None:
    queue = Queue(training.character)
    match queue.hold_on(training):
        case Hold.TEACHER | Hold.CONSENT:
            reasons = queue.place_of(training).teacher_reasons
        case Hold.PIP_LIMIT:
            reasons = [Reason(Rule.PIP_LIMIT, "A skill rises one pip between two adventures.")]
        case _:
            raise Refusal("No rule is holding this step up.")
    waive(training, reasons, reason, by)


def log_days(training: "Training", days: int, journal: str, by: User) -> None:
    queue = Queue(training.character)
    if queue.hold_on(training):
        raise Refusal(queue.why_held(training))
    if not 1 <= days <= training.days_left:
        raise Refusal(f"Log between 1 day and the {training.days_left} that this step has left.", field="days")
    if days > (at_hand := queue.days_for(training)):
        text = f"{training.character} has {counted(at_hand, 'day')} of downtime. The GM grants more."
        raise Refusal(text, field="days")
    transitions.spend_days(training, days, by, journal)


def rush(training: "Training", character_points: int, by: User) -> None:
    if (queue := Queue(training.character)).hold_on(training) in (Hold.TEACHER, Hold.CONSENT):
        raise Refusal(queue.why_held(training), "Settle how it goes on before you rush it.")
    if character_points < 1:
        raise Refusal("Rush by 1 CP or more.", field="rush")
    if refusal := rush_refusal(character_points, training.days, training.shortest, training.days_done):
        refuse([refusal])
    training.rush += character_points
    training.character_points += character_points
    training.days -= character_points
    training.save()
    summary = f"Rushed {training.title} by {counted(character_points, 'day')}"
    transitions.record(training, Entry.Kind.RUSH, summary, by, {Currency.CP: -character_points})


def roll_for_attribute(
    training: "Training", member: Member, totals: tuple[int, int] | None, dice: Random | None
) -> str:
    queue = Queue(training.character)
    if not queue.awaits_roll(training):
        raise Refusal("The roll comes after the last day of attribute training.")
    if totals and not member.is_gm:
        raise PermissionDenied("Only a GM enters the totals of real dice.")
    dice, wild_die = dice or DICE, queue.book.rules.wild
    ours, theirs = totals or (
        roll(training.end, dice, wild_die),
        roll(attribute_to_beat(training.subject, queue.sheet, queue.book), dice, wild_die),
    )
    rolled = f"Rolled {ours} against the GM's {theirs}."
    if attribute_rises(ours, theirs):
        transitions.finish(training, queue, member.user, rolled)
        return f"{rolled} {training.title}."
    transitions.fail_roll(training, member.user, rolled)
    return f"{rolled} {training.step.stat} does not rise, and half of its price comes back."
