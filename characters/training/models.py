from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, Sum
from django.urls import reverse

from campaigns.models import Member, User
from campaigns.refusal import Refusal, require_reason
from characters.sheet import referee
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry, Line
from characters.training import approved, changes, requests, transitions
from characters.training.queue import Place, Queue, pip_title
from characters.training.secret_picks import hide_again
from d6.house_rules import HouseRules
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import Stat
from d6.training import Advance, Quote, Rule, Step, gain
from d6.training.quotes import most_rush
from d6.training.steps import price, title

if TYPE_CHECKING:
    from characters.sheet.character import Character


class TrainingQuerySet(models.QuerySet["Training"]):
    def open(self) -> "TrainingQuerySet":
        return self.filter(state__in=[Training.State.PENDING, Training.State.APPROVED])

    def stuck(self) -> "TrainingQuerySet":
        """Approved steps that no downtime will finish: the teacher is gone, or only the roll is left."""
        has_teacher = Training.objects.filter(
            pk=OuterRef("pk"),
            teacher__status="active",
            teacher__mentorships__student=F("character"),
            teacher__mentorships__state="active",
        )
        teacher_gone = Q(~Exists(has_teacher), ~Q(teacher=None), ~Q(waived__contains=[Rule.NO_ACCESS]))
        roll_due = Q(kind=Advance.ATTRIBUTE, days_done__gte=F("days"))
        return self.filter(teacher_gone | roll_due, state=Training.State.APPROVED)

    def visible_to(self, user: User) -> "TrainingQuerySet":
        """Steps on the sheets that the user sees, and those that their own characters teach."""
        from characters.sheet.character import Character

        return self.filter(Q(character__in=Character.objects.visible_to(user)) | Q(teacher__owner__user=user))


class Training(models.Model):
    """One step of advancement, of any kind, from its request to its last day."""

    class State(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        DONE = "done"
        FAILED = "failed"
        DECLINED = "declined"
        CANCELLED = "cancelled"
        UNDONE = "undone"

    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="trainings")
    teacher = models.ForeignKey("characters.Character", models.RESTRICT, null=True, related_name="lessons")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    position = models.PositiveIntegerField(default=0, help_text="Orders the queue, in which approved steps come first.")
    created_at = models.DateTimeField(auto_now_add=True)

    # What is asked for: a `Step`
    kind = models.CharField(max_length=20)
    subject = models.CharField(max_length=120, blank=True)
    power = models.CharField(max_length=120, blank=True)
    rush = models.PositiveIntegerField(default=0)
    used = models.BooleanField(default=False)
    pick_chosen = models.BooleanField(default=False, help_text="The teacher chose the power: it is no suggestion.")
    plea = models.TextField(blank=True, help_text="Why a rule should bend.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts changes, so that a GM approves what they saw.")

    # Its terms: a `Quote`, as asked and then as paid
    character_points = models.PositiveIntegerField(default=0)
    days = models.PositiveIntegerField(default=0)
    shortest = models.PositiveIntegerField(default=1)
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    inherited = models.PositiveIntegerField(default=0)
    behind_attribute = models.BooleanField(default=False, help_text="Its attribute may rise before it ends, or after.")

    paid_under = models.JSONField(default=dict, help_text="The house rules on its outcome, as they were then.")

    # What the GM decided
    note = models.TextField(blank=True, help_text="Why it was declined, or sent back.")
    waived = models.JSONField(default=list, help_text="The `Rule`s that a GM overrode.")
    darkens_teacher = models.BooleanField(default=False)

    # How far it is
    paused = models.BooleanField(default=False)
    days_done = models.PositiveIntegerField(default=0)
    held_days = models.PositiveIntegerField(default=0, help_text="Days kept from lapsing, for this step alone.")
    newly_held = models.JSONField(default=dict, help_text="By adventure, what its start added: it may be called off.")
    finished_in = models.PositiveIntegerField(null=True, help_text="The campaign's interval between adventures.")

    objects = TrainingQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(condition=~Q(teacher=F("character")), name="nobody_teaches_themselves"),
        ]

    def __str__(self) -> str:
        pick = f" and {self.power}" if self.power and self.kind != Advance.POWER else ""
        return f"{self.title}{pick} with {self.teacher}" if self.teacher else f"{self.title}{pick}"

    def get_absolute_url(self) -> str:
        return reverse("training", args=[self.pk])

    # Reading it

    @property
    def step(self) -> Step:
        return Step(Advance(self.kind), self.subject, self.power, self.rush, self.used)

    @step.setter
    def step(self, step: Step) -> None:
        self.kind, self.subject, self.power = step.kind, step.subject, step.power
        self.rush, self.used = step.rush, step.used

    def take_terms(self, place: Place) -> None:
        quote = place.quote
        self.character_points, self.days, self.shortest = quote.character_points, quote.days, quote.shortest
        self.take_ratings(quote)
        self.behind_attribute = place.behind_attribute

    def take_ratings(self, quote: Quote) -> None:
        self.start, self.end, self.inherited = quote.start, quote.end, quote.inherited

    @property
    def title(self) -> str:
        return pip_title(self.step) if self.behind_attribute else title(self.step, self.start, self.end)

    @property
    def price(self) -> str:
        return price(self.character_points, self.days)

    @property
    def is_approved(self) -> bool:
        return self.state == Training.State.APPROVED

    @property
    def is_open(self) -> bool:
        return self.state in (Training.State.PENDING, Training.State.APPROVED)

    @property
    def days_left(self) -> int:
        return max(0, self.days - self.days_done)

    @property
    def most_rush(self) -> int:
        return most_rush(self.days, self.shortest, self.days_done)

    @property
    def teacher_gone_news(self) -> str:
        return f"{self.teacher} no longer teaches {self.character}, so {self.title} waits. Choose how to go on."

    def points_forfeit(self) -> int:
        """What no refund gives back. A redemption takes all CP, and so those that were in this step at the time."""
        redemption = self.character.entries.standing().filter(kind=Entry.Kind.REDEMPTION).last()
        if not redemption:
            return 0
        lines = Line.objects.filter(entry__in=self.entries.standing(), currency=Currency.CP)
        forfeit, earlier = Q(entry__kind=Entry.Kind.FORFEIT), Q(entry__lt=redemption)
        sums = lines.aggregate(
            paid=-Sum("amount", filter=earlier & ~forfeit, default=0),
            lost=-Sum("amount", filter=~earlier & forfeit, default=0),
        )
        return int(max(0, sums["paid"] - sums["lost"]))

    def refund(self) -> int:
        """The CP that cancelling it would give back."""
        return max(0, self.character_points - self.points_forfeit()) if self.is_approved else 0

    def ends_in_a_roll(self, rules: HouseRules) -> bool:
        return self.kind == Advance.ATTRIBUTE and self._its_rules(rules).attribute_roll

    def gain_on(self, sheet: Sheet, book: Rulebook) -> dict[Stat, int]:
        return gain(self.step, sheet, replace(book, rules=self._its_rules(book.rules)))

    def _its_rules(self, rules: HouseRules) -> HouseRules:
        """A step brings what it was paid for, whatever has changed since."""
        return replace(rules, **self.paid_under) if self.is_approved else rules

    def risks_teacher(self, queue: Queue) -> bool:
        return queue.risks_teacher(self.step, self.teacher)

    def is_picked_by(self, member: Member) -> bool:
        """The teacher's player chooses the power. Where there is none, a GM does."""
        return bool(self.teacher and self.step.takes_a_pick and self.teacher.is_spoken_for_by(member))

    def takes_suggestion_from(self, member: Member, rules: HouseRules) -> bool:
        """The student may suggest until the teacher has chosen, but not swap a power that a GM approved."""
        student = self.character.is_spoken_for_by(member)
        return student and not self.pick_chosen and (rules.automatic_approval or not self.is_approved)

    @contextmanager
    def _changing(self, by: User, permit: Callable[[Member], None], *states: "Training.State") -> Iterator[Member]:
        """Lock and reload; check the actor with `permit`; and refuse a step that has moved on from `states`."""
        character = self.character
        with character.changing(by) as member:
            self.refresh_from_db()
            self.character = character
            permit(member)
            character.require_active()
            referee.require_alive(character)
            if not self.is_open or (states and self.state not in states):
                was = "waiting for approval" if self.state == Training.State.PENDING else f"already {self.state}"
                raise Refusal(f"“{self.title}” is {was}.")
            yield member
        self.refresh_from_db()

    # The GM's decisions

    def approve(
        self,
        *,
        by: User,
        power: str | None = None,
        waive_dark_side: bool = False,
        override: requests.Override | None = None,
        revision: int | None = None,
    ) -> None:
        """Take the CP and start the days. `power` changes the pick; `revision` is the one that the GM saw."""
        with self._changing(by, Member.require_gm, Training.State.PENDING) as member:
            if revision not in (None, self.revision):
                raise Refusal(f"This request changed after you opened it. It is now {self}, for {self.price}.")
            if power is not None:
                changes.set_pick(self, power, member, override.reason if override else "")
            requests.approve(self, by, override=override, waive_dark_side=waive_dark_side)

    def decline(self, *, by: User, reason: str) -> None:
        with self._changing(by, Member.require_gm, Training.State.PENDING):
            require_reason(reason)
            transitions.close(self, Training.State.DECLINED, by, reason)
            self.character.tell(f"Declined: {self}. {reason}", unless=by)
            hide_again(self, self.power)

    def let_go_on(self, *, by: User, reason: str) -> None:
        """Override what holds an approved step up: a teacher who is gone, or the one-pip limit."""
        with self._changing(by, Member.require_gm, Training.State.APPROVED):
            approved.let_go_on(self, reason, by)

    # The teacher's

    def choose_power(self, power: str, *, by: User, override_reason: str = "") -> None:
        """Set the pick, which stays open until the last day. From the student, it is a suggestion."""
        with self._changing(by, self._require_teacher_or_manager) as member:
            if changes.set_pick(self, power, member, override_reason):
                self.character.tell(f"{self.character}: {self.title} will bring {power or 'no power'}.", unless=by)

    def _require_teacher_or_manager(self, member: Member) -> None:
        if not self.is_picked_by(member):
            self.character.require_manager(member)

    # The student's

    def cancel(self, *, by: User) -> None:
        with self._changing(by, self.character.require_manager):
            if self.is_approved:
                transitions.refund(self, f"Cancelled {self}", by)
            transitions.close(self, Training.State.CANCELLED, by)
            self.character.tell(f"The GM cancelled {self}.", unless=by)
            hide_again(self, self.power)

    def ask_again(self, *, by: User, price: str | None = None) -> None:
        """Agree to the price as it now stands. `price` is the one that the asker saw."""
        with self._changing(by, self.character.require_manager, Training.State.PENDING):
            requests.ask_again(self, price)

    def change_teacher(self, teacher: "Character | None", *, by: User) -> None:
        """Go on with another teacher, or alone. The days done are kept; a new price needs a new approval."""
        with self._changing(by, self.character.require_manager) as member:
            changes.change_teacher(self, teacher, member)

    def pause(self, *, by: User) -> None:
        """Free the slot. Days then reach this step only through `log_days`."""
        self._set_paused(True, by)

    def resume(self, *, by: User) -> None:
        self._set_paused(False, by)

    def _set_paused(self, paused: bool, by: User) -> None:
        with self._changing(by, self.character.require_manager):
            self.paused = paused
            self.save()

    def log_days(self, days: int, *, by: User, journal: str = "") -> None:
        with self._changing(by, self.character.require_manager, Training.State.APPROVED):
            approved.log_days(self, days, journal, by)

    def rush_by(self, character_points: int, *, by: User) -> None:
        """Rush part-way: each CP removes one of the days that are left."""
        with self._changing(by, self.character.require_manager, Training.State.APPROVED):
            approved.rush(self, character_points, by)

    def move_earlier(self, *, by: User) -> None:
        with self._changing(by, self.character.require_manager):
            changes.move_earlier(self)

    def roll_for_attribute(self, *, by: User, totals: tuple[int, int] | None = None, dice: Random | None = None) -> str:
        """End attribute training with its roll, and say how it went.

        A GM may enter the `totals` of real dice: the player's, then their own.
        """
        with self._changing(by, self.character.require_manager, Training.State.APPROVED) as member:
            return approved.roll_for_attribute(self, member, totals, dice)
