"""A step's changes of state, each with its ledger entry.

These decide nothing: the caller holds the campaign's lock, and has checked the actor and the rules.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from campaigns.models import User
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Amounts, Entry
from characters.training.queue import Queue
from d6.stats import Stat
from d6.training import Advance
from d6.training.abilities import attribute_refund
from d6.training.force import SENSITIVITY_FORCE_POINTS
from d6.training.limits import darkens_teacher

if TYPE_CHECKING:
    from characters.training.models import Training


def record(
    training: "Training",
    kind: Entry.Kind,
    summary: str,
    by: User,
    amounts: Amounts | None = None,
    values: Mapping[Stat, int] | None = None,
    reason: str = "",
) -> Entry:
    character, days_ago = training.character, 0
    if kind in (Entry.Kind.DAYS, Entry.Kind.GAIN) and training.days:
        # The days still at hand are the end of the downtime, which came after this.
        days_ago = character.balances()[Currency.DAYS] + (amounts or {}).get(Currency.DAYS, 0)
    return Entry.objects.record(
        character,
        kind,
        summary,
        by=by,
        amounts=amounts,
        values=values,
        reason=reason,
        training=training,
        days_ago=days_ago,
    )


def pay(training: "Training", queue: Queue, by: User, *, waive_dark_side: bool = False) -> None:
    """Approve: the CP leave, and the price is fixed for good."""
    place = queue.place_of(training)
    training.take_ratings(place.quote)
    training.behind_attribute = place.behind_attribute
    training.state, training.note = training.State.APPROVED, ""
    training.paid_under = {rule: getattr(queue.book.rules, rule) for rule in ("pick_per_skill", "attribute_roll")}
    training.days_done = min(training.days_done, training.days)
    renumber([training if step == training else step for step in queue.steps])
    training.darkens_teacher = training.risks_teacher(queue) and not waive_dark_side
    training.save()
    reason = "The teacher's Dark Side Point is waived." if training.risks_teacher(queue) and waive_dark_side else ""
    cost = {Currency.CP: -training.character_points}
    record(training, Entry.Kind.PAYMENT, f"Paid for {training}", by, cost, reason=reason)
    _report(training, f"Approved: {training}, for {training.price}.", by)


def _report(training: "Training", news: str, by: User, *, routine: bool = True) -> None:
    """A step that goes as planned has one line in its player's news: the latest."""
    student, url = training.character, training.get_absolute_url()
    if student.owner and student.owner.user != by:
        student.owner.notices.filter(url=url, seen=True).delete()
        student.tell(news, url=url, routine=routine)


def spend_days(training: "Training", days: int, by: User, journal: str = "") -> None:
    training.days_done += days
    training.held_days = max(0, training.held_days - days)
    training.save()
    summary = f"Trained {training.title}: day {training.days_done} of {training.days}"
    record(training, Entry.Kind.DAYS, summary, by, {Currency.DAYS: -days}, reason=journal)


def finish(training: "Training", queue: Queue, by: User, reason: str = "") -> None:
    step, student = training.step, training.character
    values = training.gain_on(queue.sheet, queue.book)
    amounts = {Currency.FP: SENSITIVITY_FORCE_POINTS} if step.kind == Advance.SENSITIVITY else {}
    paid_for = training.title
    training.take_ratings(queue.place_on(queue.sheet, training).quote)
    if training.title != paid_for:
        reason = f"Paid for as {paid_for}. The rating has moved since, and the pip goes on top of that."
    training.finished_in = student.campaign.interval()
    record(training, Entry.Kind.GAIN, f"Finished {training}", by, amounts, values, reason)
    close(training, training.State.DONE, by)

    power = queue.book.powers.get(training.power)
    next_up = " Name its species on the sheet." if power and power.per_species else ""
    _report(training, f"{student} finished {training}.{next_up}", by, routine=not next_up)
    if student.kind == student.Kind.PLAYER:
        student.campaign.announce(f"{student} finished {training}.")
    if (teacher := training.teacher) and training.darkens_teacher and darkens_teacher(step, training.start):
        summary = f"Taught {student}, who has Dark Side Points"
        Entry.objects.record(
            teacher, Entry.Kind.TEACHERS_DSP, summary, by=by, amounts={Currency.DSP: 1}, training=training
        )
        teacher.tell(f"{teacher} gains a Dark Side Point for teaching {student}.")


def fail_roll(training: "Training", by: User, rolled: str) -> None:
    refund = attribute_refund(training.character_points - min(training.rush, training.character_points))
    summary = f"{training.step.stat} did not rise, and half of its price came back"
    _give_back(training, Entry.Kind.FAILED_ROLL, summary, refund, by, rolled)
    close(training, training.State.FAILED, by)
    training.character.tell(f"{summary}. {rolled}", unless=by)


def refund(training: "Training", summary: str, by: User, reason: str = "") -> None:
    """Give back an approved step's CP, its rush included. Its days stay spent."""
    _give_back(training, Entry.Kind.REFUND, summary, training.character_points, by, reason)


def _give_back(training: "Training", kind: Entry.Kind, summary: str, points: int, by: User, reason: str) -> None:
    forfeit = min(points, training.points_forfeit())
    refunded = record(training, kind, summary, by, {Currency.CP: points}, reason=reason)
    if forfeit:
        student, summary = training.character, f"Lost the {forfeit} CP that were paid before the redemption"
        Entry.objects.record(
            student,
            Entry.Kind.FORFEIT,
            summary,
            by=by,
            amounts={Currency.CP: -forfeit},
            training=training,
            cause=refunded,
        )
        student.tell(f"{student}: {summary}, for {training.title}.", unless=by)


def send_back(training: "Training", why: str, by: User) -> None:
    """Return an approved step to the pending ones. It keeps its days, and its position puts it ahead of them."""
    refund(training, f"Refunded {training}, which waits for approval again", by, why)
    training.state, training.note, training.waived = training.State.PENDING, why, []
    training.save()
    training.character.tell(f"{training} is refunded, and waits for approval again. {why}")


def renumber(steps: list["Training"]) -> None:
    for position, step in enumerate(steps, start=1):
        if step.position != position:
            step.position = position
            step.save(update_fields=["position"])


def release_held_days(steps: list["Training"], days: int) -> None:
    """Days were taken off the ledger, so that many fewer are held. The last in the queue loses its first."""
    for step in reversed(steps):
        if released := min(days, step.held_days):
            step.held_days -= released
            step.save(update_fields=["held_days"])
            days -= released


def close(training: "Training", state: "Training.State", by: User, note: str = "") -> None:
    """Take a step out of the queue. Days that were held over for it lapse."""
    lapse_held(training, training.held_days, by)
    training.state, training.note, training.held_days = state, note, 0
    training.save()


def lapse_held(training: "Training", days: int, by: User) -> None:
    if days := min(days, training.character.balances()[Currency.DAYS]):
        record(training, Entry.Kind.LAPSE, f"The days held for {training.title} lapsed", by, {Currency.DAYS: -days})
