"""Star Wars D6's side of `characters.sheet.game`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.expressions import Combinable

from campaigns.games import GameName
from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal
from characters.calendar.awards import settle_withheld
from characters.creation.review import describe_under_way, flags
from characters.rules.layout import Layout
from characters.rules.lore import secrets_from
from characters.rules.rulebook import rulebook, rulebook_for
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.game import Sheets
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
from characters.sheet.secrets import Secrets
from characters.teachers.tuition import Tuition
from characters.training.models import Queue, Training, is_stuck
from characters.training.settling import move_queues
from characters.training.waiting import WaitingSteps
from d6.house_rules import HouseRules
from d6.rulebook import Rulebook
from d6.stats import Kind, Stat
from d6.training import Rule, quote
from d6.training.steps import ABOUT_THE_STUDENT, ABOUT_THE_TEACHER


class D6:
    name: str = GameName.D6
    points = Currency.CP
    usual_award = "An adventure usually brings 3 to 15."
    currencies: Sequence[Currency] = tuple(currency for currency in Currency if currency != Currency.XP)
    entry_kinds: Sequence[Entry.Kind] = tuple(kind for kind in Entry.Kind if kind != Entry.Kind.PURCHASE)
    stat_types: Mapping[str, type[Stat]] = dict.fromkeys(Kind, Stat)
    lore: Sequence[str] = ("kin", "midichlorians")

    def first_rules(self, chosen: HouseRules | None, solo: bool) -> dict[str, Any]:
        rules = chosen or HouseRules()
        return asdict(replace(rules, automatic_approval=True) if solo else rules)

    def settle(self, campaign: Campaign, by: User, touched: Collection[int] | None) -> None:
        settle_withheld(campaign, by, touched)
        move_queues(campaign, by, touched)

    def waiting(self, campaign_id: int) -> QuerySet[Any]:
        alive = ~referee.appointed().is_dead("character")
        steps = Training.objects.open().filter(alive, character__campaign=campaign_id, character__status="active")
        return steps.filter(Q(state=Training.State.PENDING) | is_stuck())

    def requests(self, member: Member) -> WaitingSteps:
        return WaitingSteps(member)

    def review(self, character: Character, member: Member) -> dict[str, Any]:
        opening, book = character.opening, rulebook_for(member)
        return {
            "draft": getattr(opening, "draft", None),
            "flags": flags(opening, book),
            "under_way": describe_under_way(opening, book),
            "balances": dict.fromkeys(Currency, 0) | dict(opening.numbers.balances),
            "layout": Layout(opening.sheet(), opening.numbers.extend(book)),
        }

    def tuition(self, student: Character, teacher: Character) -> Tuition:
        return Tuition(Queue(student), teacher)

    def secrets(self, character: Character, member: Member) -> Secrets:
        return secrets_from(member, character)

    def prerequisites(self, campaign: Campaign) -> "TrainingPrerequisites":
        return TrainingPrerequisites(campaign)


class TrainingPrerequisites:
    teacher: Combinable = F("training__teacher")

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    @cached_property
    def _book(self) -> Rulebook:
        return rulebook(self._campaign, with_secrets=True)

    def are_lost(self, entry: Entry, was: Sheets, would_be: Sheets) -> bool:
        if entry.kind != Entry.Kind.GAIN:
            return False
        assert entry.training
        old_start, old_faults = self._under(entry.training, was)
        new_start, new_faults = self._under(entry.training, would_be)
        return old_start != new_start or bool(new_faults - old_faults)

    def require_restorable(self, stat: Stat) -> None:
        """A skill that came back after leaving the campaign's list would be on the sheet and nowhere to be seen."""
        if not self._book.lists(stat):
            text = f"That would bring back {stat}, which this campaign no longer lists. Add it again first."
            raise Refusal(text, code=Code.UNKNOWN_NAME)

    def _under(self, training: Training, sheets: Sheets) -> tuple[int, set[Rule]]:
        teacher = sheets[training.teacher_id] if training.teacher_id else None
        quoted = quote(training.step, sheets[training.character_id], teacher, self._book)
        return quoted.start, {reason.rule for reason in quoted.reasons} & (ABOUT_THE_STUDENT | ABOUT_THE_TEACHER)
