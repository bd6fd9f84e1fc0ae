"""Turns the start of a plan into requests for training."""

from collections import Counter
from functools import cached_property

from campaigns import batch
from campaigns.models import Member, User
from campaigns.refusal import Code, Refusal
from characters.plans.models import PinnedPlan
from characters.plans.outlook import Outlook
from characters.rules.rulebook import rulebook_for
from characters.sheet import referee
from characters.sheet.character import Character
from characters.training.models import Queue, Training, changing_queue
from d6.planner import Goal
from d6.training import Advance


def request_plan(character: Character, goal: Goal, *, by: User, seen: str) -> list[Training]:
    """Queue every affordable step, or none. `seen` is the fingerprint of those that the asker was shown."""
    with changing_queue(character, by) as member:
        character.require_manager(member)
        character.require_active()
        outlook = Outlook(Queue(character), goal)
        if seen != outlook.fingerprint:
            text = "The plan has changed since it was shown, so nothing was sent. Look it over, and send it again."
            raise Refusal(text, code=Code.STALE)
        if not outlook.affordable:
            raise Refusal(f"This plan has no step that {character} can pay for yet.", code=Code.NOT_ENOUGH_POINTS)
        return ask_for_lessons(outlook, member)


@batch.collect()
def ask_for_lessons(outlook: Outlook, member: Member) -> list[Training]:
    """The caller holds the campaign's lock, and has checked the actor."""
    referee.require_alive(outlook.queue.character)
    trainings, book = [], rulebook_for(member)
    for lesson in outlook.affordable:
        trainings.append(training := Training(character=outlook.queue.character, teacher=outlook.teacher_of(lesson)))
        training.ask(lesson.step, member, book, lesson.quote.price)
    return trainings


class Replan:
    """The Force steps from the first stranded one on, and the cheapest way to all that they were to bring."""

    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self.steps = [place.training for place in queue.stranded]

    @cached_property
    def goal(self) -> Goal:
        book, pips = self.queue.book, [step for step in self.steps if step.kind == Advance.FORCE]
        picks = {step.power for step in self.steps}
        ratings = {
            skill: max((pip.end for pip in pips if pip.subject == skill), default=0) for skill in book.force_skills
        }
        return Goal(
            tuple(name for name in book.powers if name in picks),
            {skill: rating for skill, rating in ratings.items() if rating},
        )

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook(self.queue.without(self.steps), self.goal)


def plan_again(character: Character, *, by: User, seen: str) -> list[Training]:
    """Withdraw the stranded steps, and ask for the new ones. With too few CP, the goal is pinned if no other is."""
    with changing_queue(character, by) as member:
        character.require_manager(member)
        character.require_active()
        replan = Replan(Queue(character))
        if not replan.steps or seen != replan.outlook.fingerprint or not replan.outlook.plan.reachable:
            text = "The queue has changed since it was shown, so nothing was sent. Look it over again."
            raise Refusal(text, code=Code.STALE)
        held, newly_held = sum(step.held_days for step in replan.steps), Counter[str]()
        for step in replan.steps:
            newly_held.update(step.newly_held)
            step.held_days, step.newly_held = 0, {}
            step.close(Training.State.CANCELLED, by, "It was planned again.")
        trainings = ask_for_lessons(replan.outlook, member)
        # Days that were held for the old steps are held for the new ones.
        for training in trainings:
            days = held if training == trainings[-1] else min(held, training.days)
            share = {adventure: min(days, left) for adventure, left in (+newly_held).items()}
            training.held_days, training.newly_held = days, share
            training.store()
            newly_held.subtract(share)
            held -= days
        replan.steps[0].lapse_held(held, by)
        if len(trainings) < len(replan.outlook.plan.lessons) and not hasattr(character, "pinned_plan"):
            PinnedPlan.objects.pin(character, replan.goal, by=by)
        for step in replan.steps:
            step.hide_again(step.power)
        return trainings
