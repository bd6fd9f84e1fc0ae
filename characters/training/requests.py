"""The checks on a step's way into the queue, and from there to approval. The caller holds the campaign's lock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from campaigns.models import Member, User
from campaigns.refusal import Refusal, require_reason
from characters.rules.rulebook import rulebook_for
from characters.sheet import referee
from characters.sheet.ledger import Entry
from characters.training import transitions
from characters.training.queue import MOST_STEPS, Queue
from d6.training import Quote, Reason, Step
from d6.training.limits import NEVER_TAUGHT
from d6.training.quotes import most_rush
from d6.training.steps import BEYOND_OVERRIDE

if TYPE_CHECKING:
    from characters.sheet.character import Character
    from characters.training.models import Training


@dataclass(frozen=True)
class Override:
    """A GM's ruling on one step: the rules against it are waived, and its price and days may be set."""

    reason: str
    character_points: int | None = None
    days: int | None = None


def refuse(reasons: Sequence[Reason]) -> None:
    if reasons:
        raise Refusal(*map(str, reasons), field=reasons[0].about or None)


def require_price(quoted: Quote, seen: str | None) -> None:
    if seen not in (None, quoted.price):
        raise Refusal(f"This now comes to {quoted.price}, not {seen}. Look it over, and send it again.")


def ask(
    training: "Training", step: Step, member: Member, price_seen: str | None, waive_dark_side: bool = False
) -> None:
    student = training.character
    referee.require_alive(student)
    queue = Queue(student, rulebook_for(member))
    if len(queue.steps) >= MOST_STEPS:
        raise Refusal(f"A queue holds at most {MOST_STEPS} steps. Finish or cancel some first.")
    if step.kind in NEVER_TAUGHT:
        training.teacher = None
    require_fit_teacher(training, queue, member)
    if step.power and not step.takes_a_pick:
        raise Refusal("Only a Force skill's pip brings a power.", field="power")

    step, quoted = queue.offer(step, training.teacher)
    refuse([reason for reason in quoted.reasons if not training.plea or reason.rule in BEYOND_OVERRIDE])
    require_price(quoted, price_seen)
    if quoted.character_points > max(0, queue.points_left) and not training.plea:
        paid_for = " once the queue is paid for" if queue.pending else ""
        raise Refusal(f"This takes {quoted.character_points} CP, and {student} has {queue.points_left}{paid_for}.")

    training.step = step
    training.take_terms(queue.place_on(queue.final_sheet, training))
    training.position = max((queued.position for queued in queue.steps), default=0) + 1
    training.save()
    if step.used and step.subject not in student.used_skills:
        student.used_skills = sorted([*student.used_skills, step.subject])
        student.save(update_fields=["used_skills"])

    if member.is_gm and not queue.pending:
        override = Override(training.plea) if training.plea else None
        approve(training, member.user, override=override, waive_dark_side=waive_dark_side)
    tell_teacher(training)


def tell_teacher(training: "Training") -> None:
    if (teacher := training.teacher) and teacher.player and training.step.takes_a_pick:
        asks = f"{training.character} asks {teacher} to teach {training.title}"
        news = f"{asks}, and suggests {training.power or 'no power'}. The pick is yours."
        teacher.player.tell(news, url=training.get_absolute_url())


def require_fit_teacher(training: "Training", queue: Queue, member: Member) -> None:
    """Refuse a stranger before any reason is given: the reasons would tell a player the GM's secrets."""
    teacher = training.teacher
    if not teacher or teacher in queue.teachers or teacher == queue.character:
        return
    if not (member.is_gm and teacher.campaign_id == member.campaign_id):
        raise Refusal(f"That is not one of {queue.character}'s teachers. Ask the GM.", field="teacher")


def approve(training: "Training", by: User, *, override: Override | None = None, waive_dark_side: bool = False) -> None:
    queue = Queue(training.character)
    if override and queue.pending[0].training == training:
        _overrule_terms(training, queue, override, by)
    elif obstacles := queue.obstacles(training):
        raise Refusal(*obstacles)
    transitions.pay(training, queue, by, waive_dark_side=waive_dark_side)


def waive(training: "Training", reasons: Sequence[Reason], reason: str, by: User, also: Sequence[str] = ()) -> None:
    require_reason(reason)
    refuse([against for against in reasons if against.rule in BEYOND_OVERRIDE])
    training.waived = sorted({*training.waived, *(against.rule for against in reasons)})
    training.save()
    summary = " ".join([f"Overrode the rules for {training}.", *(against.fault for against in reasons), *also])
    transitions.record(training, Entry.Kind.OVERRIDE, summary, by, reason=reason)


def _overrule_terms(training: "Training", queue: Queue, override: Override, by: User) -> None:
    place = queue.place_of(training)
    training.take_terms(place)
    for field in ("character_points", "days"):
        if (value := getattr(override, field)) is not None:
            if value < 0:
                raise Refusal("This can't be negative.", field=field)
            setattr(training, field, value)
    repriced = (
        [f"It is {training.price} instead of {place.quote.price}."] if training.price != place.quote.price else []
    )
    waive(training, place.reasons, override.reason, by, repriced)


def ask_again_for_each(student: "Character", prices_seen: Mapping[int, str]) -> tuple[list["Training"], list[str]]:
    asked, refused = [], []
    for training in (place.training for place in Queue(student).pending if place.training.pk in prices_seen):
        try:
            ask_again(training, prices_seen[training.pk])
        except Refusal as refusal:
            refused.append(f"{training.title}: {refusal}")
        else:
            asked.append(training)
    return asked, refused


def ask_again(training: "Training", price_seen: str | None = None) -> None:
    """Agree to a pending step's price as it now stands."""
    queue = Queue(training.character)
    require_price(queue.place_of(training).quote, price_seen)
    # A rush that was asked for at other terms is kept as far as it still saves days.
    rush, training.rush = training.rush, 0
    unrushed = queue.place_of(training).quote
    training.rush = min(rush, most_rush(unrushed.days, unrushed.shortest, training.days_done))
    place = queue.place_of(training)
    if not training.plea:
        refuse(place.reasons)
    training.take_terms(place)
    training.note = ""
    training.revision += 1
    training.save()
