"""Turns the start of a plan into requests for training."""

from campaigns.models import Member, User
from campaigns.refusal import Refusal
from characters.models import Character, Training
from characters.plans.outlook import Outlook
from characters.training import requests
from characters.training.queue import Queue
from d6.planner import Goal


def request_plan(character: Character, goal: Goal, *, by: User, seen: str) -> list[Training]:
    """Queue every affordable step, or none. `seen` is the fingerprint of those that the asker was shown."""
    with character.changing(by) as member:
        character.require_manager(member)
        character.require_active()
        outlook = Outlook(Queue(character), goal)
        if seen != outlook.fingerprint:
            raise Refusal(
                "The plan has changed since it was shown, so nothing was sent. Look it over, and send it again."
            )
        if not outlook.affordable:
            raise Refusal(f"This plan has no step that {character} can pay for yet.")
        trainings = ask_for_lessons(outlook, member)
    return list(character.trainings.filter(pk__in=[training.pk for training in trainings]))


def ask_for_lessons(outlook: Outlook, member: Member) -> list[Training]:
    """The caller holds the campaign's lock, and has checked the actor."""
    trainings = []
    for lesson in outlook.affordable:
        trainings.append(training := Training(character=outlook.queue.character, teacher=outlook.teacher_of(lesson)))
        requests.ask(training, lesson.step, member, price_seen=lesson.quote.price)
    return trainings
