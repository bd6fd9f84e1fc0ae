"""Changing a step that is in the queue: its power, its teacher or its place. The caller holds the campaign's lock."""

from dataclasses import replace
from typing import TYPE_CHECKING

from campaigns.models import Member
from campaigns.refusal import Refusal
from characters.rules.rulebook import rulebook_for
from characters.training import transitions
from characters.training.queue import Queue
from characters.training.requests import approve, ask_again, refuse, require_fit_teacher, tell_teacher, waive
from characters.training.secret_picks import hide_again
from d6.training import Advance, Rule
from d6.training.limits import NEVER_TAUGHT
from d6.training.steps import ABOUT_THE_TEACHER
from d6.words import counted

if TYPE_CHECKING:
    from characters.sheet.character import Character
    from characters.training.models import Training


def set_pick(training: "Training", power: str, member: Member, override_reason: str = "") -> bool:
    """Change the power that a step brings, if this member has the say and the power is eligible.

    Says whether the student has yet to be told.
    """
    if power == training.power:
        if power and training.is_picked_by(member):
            training.pick_chosen = True
            training.save(update_fields=["pick_chosen"])
        return False
    if not training.step.takes_a_pick:
        raise Refusal("Only a Force skill's pip brings a power.", field="power")
    queue = Queue(training.character, rulebook_for(member))
    as_teacher = training.teacher is not None and training.is_picked_by(member)
    overruled = []
    if not as_teacher and not training.takes_suggestion_from(member, queue.book.rules):
        text = f"The pick is {training.teacher}'s to make." if training.teacher else "Training alone brings no power."
        if not (member.is_gm and override_reason):
            raise Refusal(text, field="power")
        overruled.append(text)

    sheet = queue.place_of(training).sheet
    quoted = queue.quote(replace(training.step, power=power), training.teacher, sheet)
    against = [reason for reason in quoted.reasons if reason.about == "power"]
    was, stranded = training.power, len(queue.stranded)
    training.power = power
    training.pick_chosen = as_teacher or member.is_gm
    training.revision += 1
    if (against or overruled) and member.is_gm and override_reason:
        waive(training, against, override_reason, member.user, overruled)
    else:
        refuse(against)
    training.save()
    hide_again(training, was)
    if len(now_stranded := Queue(training.character, queue.book).stranded) > stranded:
        student = training.character
        news = f"{student}: {training.title} now brings {power or 'no power'}, not {was or 'none'}."
        rest = f"That strands {counted(len(now_stranded), 'later step')}. Plan again from there."
        student.tell(f"{news} {rest}", unless=member.user, url=f"{student.get_absolute_url()}#training")
        return False
    return training.pick_chosen


def change_teacher(training: "Training", teacher: "Character | None", member: Member) -> None:
    if training.kind in NEVER_TAUGHT:
        raise Refusal("This takes no teacher.", field="teacher")
    if teacher == training.teacher:
        raise Refusal("Choose a different teacher, or none.", field="teacher")
    if training.is_approved and not (teacher and training.teacher):
        transitions.send_back(training, f"It goes on with {teacher or 'no teacher'}, at another price.", member.user)
    elif training.is_approved and Queue(training.character).risks_teacher(training.step, teacher):
        transitions.send_back(training, f"{teacher} would risk a Dark Side Point, which the GM decides.", member.user)

    queue = Queue(training.character)
    training.teacher, training.pick_chosen = teacher, False
    require_fit_teacher(training, queue, member)
    pick = training.power
    if training.kind == Advance.FORCE and not (teacher and teacher.sheet().knows(pick)):
        training.power = ""
    # What was waived for one teacher says nothing of the next.
    training.waived = [rule for rule in training.waived if rule not in ABOUT_THE_TEACHER]
    place = queue.place_of(training)
    refuse([reason for reason in place.quote.reasons if reason.rule == Rule.NO_SUCH_STEP] or place.teacher_reasons)
    training.darkens_teacher = False
    training.save()
    hide_again(training, pick)
    tell_teacher(training)
    if not training.is_approved:
        ask_again(training)
        if member.is_gm and not training.risks_teacher(queue) and not Queue(training.character).obstacles(training):
            approve(training, member.user)


def move_earlier(training: "Training") -> None:
    queue = Queue(training.character)
    steps = list(queue.steps)
    index = steps.index(training)
    ahead = steps[index - 1]
    if not queue.is_behind_its_like(training):
        raise Refusal("It is first already." if not index else "It can't pass approved steps until it is approved.")
    steps[index - 1], steps[index] = steps[index], ahead
    if not queue.can_reorder(steps):
        raise Refusal(f"“{training.title}” depends on “{ahead.title}”, so it can't go first.")
    transitions.renumber(steps)
