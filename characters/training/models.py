"""Asking for training, approving it and seeing it through. `lookahead` quotes each step, by `d6.training`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from random import Random, SystemRandom
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from campaigns import batch
from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal, require_reason
from characters.gear.models import Weapon
from characters.rules.rulebook import rulebook, rulebook_for
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.holdings import Currency, balances_of, stats_of
from characters.sheet.ledger import ENDS_A_LESSON, Entry, ledger_ends
from characters.training.apprenticeship import Apprenticeship
from characters.training.lookahead import MOST_STEPS, Hold, Lookahead, Place
from characters.training.step import STORED, StoredStep, renumber
from d6.rolls import roll, throw
from d6.rulebook import Rulebook
from d6.training import Advance, Quote, Reason, Rule, Step
from d6.training.abilities import attribute_rises, attribute_to_beat
from d6.training.force import SENSITIVITY_FORCE_POINTS
from d6.training.limits import NEVER_TAUGHT, darkens_teacher
from d6.training.quotes import most_rush, rush_refusal
from d6.training.steps import ABOUT_THE_TEACHER, BEYOND_OVERRIDE, ON_A_LIGHTSABER
from d6.words import counted

DICE: Random = SystemRandom()


@dataclass(frozen=True)
class Override:
    """A GM's ruling on one step: the rules against it are waived, and its price and days may be set."""

    reason: str
    character_points: int | None = None
    days: int | None = None


def is_stuck() -> Q:
    """Of an approved step that no downtime will finish: the teacher is gone, or only the roll is left."""
    bond = Apprenticeship.objects.open_for_study().filter(student=OuterRef("character"), teacher=OuterRef("teacher"))
    teacher_gone = Q(~Exists(bond), ~Q(waived__contains=[Rule.NO_ACCESS]), teacher__isnull=False)
    roll_due = Q(kind__in=[Advance.ATTRIBUTE, *ON_A_LIGHTSABER], days_done__gte=F("days"))
    return Q(teacher_gone | roll_due, state=Training.State.APPROVED)


class TrainingQuerySet(models.QuerySet["Training"]):
    def open(self) -> "TrainingQuerySet":
        return self.filter(state__in=[Training.State.PENDING, Training.State.APPROVED])

    def request(
        self,
        student: Character,
        step: Step,
        *,
        by: User,
        teacher: Character | None = None,
        paused: bool = False,
        exception: str = "",
        price: str | None = None,
        waive_dark_side: bool = False,
        weapon: Weapon | None = None,
        parts: int = 0,
    ) -> "Training":
        """Queue a step. A GM's own request is approved in the same action.

        `exception` is why a rule should bend: a GM's overrides it, and a player's puts it to the GM.
        `price` is the quote that the asker saw. `weapon` is the lightsaber to improve, and `parts` as for `approve`.
        """
        with changing_queue(student, by) as member:
            student.require_manager(member)
            student.require_active()
            training = Training(
                character=student, teacher=teacher, paused=paused, plea=exception.strip(), weapon=weapon
            )
            referee.require_alive(student)
            training.ask(step, member, rulebook_for(member), price, waive_dark_side=waive_dark_side, parts=parts)
        return training

    def agree_to_prices(
        self, student: Character, prices: Mapping[int, str], *, by: User
    ) -> tuple[list["Training"], list[str]]:
        """Ask again for these steps, at the prices that the asker saw. Returns those asked, and why others weren't."""
        asked, refused = [], []
        with changing_queue(student, by) as member:
            student.require_manager(member)
            student.require_active()
            queue = Queue(student)
            for training in (copy(place.training) for place in queue.pending if place.training.pk in prices):
                try:
                    training._ask_again(prices[training.pk], queue.book)
                except Refusal as refusal:
                    refused.append(f"{training.title}: {refusal}")
                else:
                    asked.append(training)
        return asked, refused

    def approve_each(
        self, campaign: Campaign, terms: Mapping[int, Mapping[str, Any]], *, by: User
    ) -> tuple[list["Training"], list[str]]:
        """Approve these steps in queue order, each on its terms. Returns those approved, and why others weren't."""
        approved, refused = [], []
        with campaign.changing(by) as member, batch.collect():
            member.require_gm()
            asked = Training.objects.filter(character__campaign=campaign, pk__in=terms)
            asked = asked.select_related("character__owner", "teacher__owner").order_by("character__name", "position")
            steps: QuerySet[Any] = asked.annotate(is_dead=referee.appointed().is_dead("character"))
            Queue.preload(campaign, students := {training.character_id for training in steps})
            ledger_ends(students)
            for training in steps:
                student = training.character
                student.campaign = campaign
                try:
                    student.require_active()
                    if training.is_dead:
                        referee.require_alive(student)
                    training._require_state(Training.State.PENDING)
                    training._approve(member, **terms[training.pk])
                except Refusal as refusal:
                    refused.append(f"{student}, {training.title}: {refusal}")
                else:
                    approved.append(training)
            campaign.write.settle()  # while the batch still holds these queues
        return approved, refused


class Training(StoredStep):
    """One step of advancement, of any kind, from its request to its last day."""

    objects = TrainingQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(condition=~Q(teacher=F("character")), name="nobody_teaches_themselves"),
        ]
        indexes = [
            models.Index(fields=["character"], condition=Q(state__in=["pending", "approved"]), name="open_steps"),
            models.Index(fields=["power"], condition=~Q(power=""), name="steps_for_a_power"),
        ]

    def risks_teacher(self, queue: "Queue") -> bool:
        return queue.risks_teacher(self.step, self.teacher)

    @contextmanager
    def _changing(self, by: User, permit: Callable[[Member], None], *states: StoredStep.State) -> Iterator[Member]:
        """Lock and reload; check the actor with `permit`; and refuse a step that has moved on from `states`."""
        student = self.character
        with changing_queue(student, by) as member:
            member.campaign.write.reload(self)
            self.character = student
            permit(member)
            student.require_active()
            referee.require_alive(student)
            self._require_state(*states)
            yield member
            batch.cached(STORED, dict[int, Training]).setdefault(self.pk, self)  # so that this instance is settled

    def _require_state(self, *states: StoredStep.State) -> None:
        if not self.is_open or (states and self.state not in states):
            if self.state == Training.State.PENDING:
                raise Refusal(f"“{self.title}” is waiting for approval.", code=Code.NEEDS_GM)
            # With no title, which may be a power that is secret again.
            raise Refusal(f"That step is already {self.state}.", code=Code.ALREADY_DONE)

    # Asking

    def ask(
        self,
        step: Step,
        member: Member,
        book: Rulebook,
        price_seen: str | None,
        *,
        waive_dark_side: bool = False,
        parts: int = 0,
    ) -> None:
        """Put a new step at the end of the queue. The caller holds the lock, and has checked actor and student."""
        student = self.character
        queue = Queue(student, book)
        if len(queue.steps) >= MOST_STEPS:
            raise Refusal(f"A queue holds at most {MOST_STEPS} steps. Finish or cancel some first.", code=Code.LIMIT)
        if step.kind in NEVER_TAUGHT:
            self.teacher = None
        self._require_own_teacher(queue, member)
        if step.power and not step.takes_a_pick:
            raise Refusal("Only a Force skill's pip brings a power.", field="power")

        if parts and not (member.is_gm and not queue.pending):
            raise Refusal("The GM sets the price of the parts on approving it.", field="parts", code=Code.NEEDS_GM)
        if step.kind == Advance.BLADE:
            if self.weapon and queue.work_on(self.weapon):
                text = f"{self.weapon} is being improved already. Each pip waits for the roll before it."
                raise Refusal(text, code=Code.UNSETTLED)
            self.step = step
            step = queue.step_today(self)

        self.step, quoted = queue.offer(step, self.teacher)
        _refuse([reason for reason in quoted.reasons if not self.plea or reason.rule in BEYOND_OVERRIDE])
        _require_price(quoted, price_seen)
        if quoted.character_points > max(0, queue.points_left) and not self.plea:
            paid_for = " once the queue is paid for" if queue.pending else ""
            text = f"This takes {quoted.character_points} CP, and {student} has {queue.points_left}{paid_for}."
            raise Refusal(text, code=Code.NOT_ENOUGH_POINTS)

        self._take_terms_at(queue.place_on(queue.final_sheet, self))
        self.position = max((queued.position for queued in queue.steps), default=0) + 1
        self.save()
        batch.cached(STORED, dict[int, Training])[self.pk] = self
        if self.used and self.subject not in student.used_skills:
            student.used_skills = sorted([*student.used_skills, self.subject])
            student.save(update_fields=["used_skills"])
        if member.is_gm and not queue.pending:
            override = Override(self.plea) if self.plea else None
            self._approve(member, override=override, waive_dark_side=waive_dark_side, parts=parts)
        self._tell_gms()
        self._tell_teacher()

    def ask_again(self, *, by: User, price: str | None = None) -> None:
        """Agree to the price as it now stands. `price` is the one that the asker saw."""
        with self._changing(by, self.character.require_manager, Training.State.PENDING):
            self._ask_again(price)

    def _ask_again(self, price_seen: str | None = None, book: Rulebook | None = None) -> None:
        queue = Queue(self.character, book)
        _require_price(queue.place_of(self).quote, price_seen)
        # A rush that was asked for at other terms is kept as far as it still saves days.
        rush, self.rush = self.rush, 0
        unrushed = queue.place_of(self).quote
        self.rush = min(rush, most_rush(unrushed.days, unrushed.shortest, self.days_done))
        place = queue.place_of(self)
        if not self.plea:
            _refuse(place.reasons)
        self._take_terms_at(place)
        self.note = ""
        self.revision += 1
        self.store()
        self._tell_gms()

    def _take_terms_at(self, place: Place["Training"]) -> None:
        self.take_terms(place.quote, behind_attribute=place.behind_attribute)

    def _require_own_teacher(self, queue: "Queue", member: Member) -> None:
        """Refuse a stranger before any reason is given: the reasons would tell a player the GM's secrets."""
        teacher = self.teacher
        if not teacher or teacher in queue.teachers or teacher == queue.character:
            return
        if not (member.is_gm and teacher.campaign_id == member.campaign_id):
            text = f"That is not one of {queue.character}'s teachers. Ask the GM."
            raise Refusal(text, field="teacher", code=Code.UNKNOWN_NAME)

    def _tell_gms(self) -> None:
        self.character.campaign.write.asked(self, f"{self.character} asks for {self} ({self.price}).")

    def _tell_teacher(self) -> None:
        if (teacher := self.teacher) and teacher.player and self.step.takes_a_pick:
            asks = f"{self.character} asks {teacher} to teach {self.title}"
            news = f"{asks}, and suggests {self.power or 'no power'}. The pick is yours."
            teacher.player.tell(news, url=self.get_absolute_url())

    # The GM's decisions

    def approve(
        self,
        *,
        by: User,
        power: str | None = None,
        waive_dark_side: bool = False,
        override: Override | None = None,
        revision: int | None = None,
        parts: int = 0,
    ) -> None:
        """Take the CP and start the days. `power` changes the pick; `revision` is the one that the GM saw.

        `parts` is the price of a lightsaber's, in credits.
        """
        with self._changing(by, Member.require_gm, Training.State.PENDING) as member:
            self._approve(member, power, waive_dark_side, override, revision, parts)

    def _approve(
        self,
        gm: Member,
        power: str | None = None,
        waive_dark_side: bool = False,
        override: Override | None = None,
        revision: int | None = None,
        parts: int = 0,
    ) -> None:
        """With no override it refuses before it stores anything, so that many can share a batch."""
        if revision not in (None, self.revision):
            text = f"This request changed after you opened it. It is now {self}, for {self.price}."
            raise Refusal(text, code=Code.STALE)
        queue, picked = Queue(self.character, rulebook_for(gm)), copy(self)
        if power is not None and power != self.power and not override:
            picked.power = power
            _refuse([reason for reason in queue.place_of(picked).quote.reasons if reason.about == "power"])
        if not (override and queue.pending[0].training == self) and (obstacle := queue.obstacle(picked)):
            raise obstacle
        if parts < 0 or (parts and not self.is_on_a_lightsaber):
            raise Refusal("Only a lightsaber's parts have a price, of 0 credits or more.", field="parts")
        if parts > (credits := queue.balances[Currency.CREDITS]):
            text = f"{self.character} has {credits:,} of the {parts:,} credits for the parts."
            raise Refusal(text, field="parts", code=Code.NOT_ENOUGH_POINTS)

        if power is not None:
            self._set_pick(power, gm, override.reason if override else "")
        if override:
            self._overrule_terms(queue.place_of(self), override, gm.user)
        self.pay(queue, gm.user, waive_dark_side=waive_dark_side, parts=parts)

    def pay(self, queue: "Queue", by: User, *, waive_dark_side: bool = False, parts: int = 0) -> None:
        """The CP leave, and the price is fixed for good. The caller has found nothing against it."""
        place = queue.place_of(self)
        self.take_ratings(place.quote)
        self.behind_attribute = place.behind_attribute
        self.state, self.note, self.parts = Training.State.APPROVED, "", parts
        self.paid_under = {rule: getattr(queue.book.rules, rule) for rule in ("pick_per_skill", "attribute_roll")}
        self.days_done = min(self.days_done, self.days)
        self.darkens_teacher = self.risks_teacher(queue) and not waive_dark_side
        reason = "The teacher's Dark Side Point is waived." if self.risks_teacher(queue) and waive_dark_side else ""
        with batch.collect():
            renumber([self if step == self else step for step in queue.steps])
            self.store()
            amounts = {Currency.CP: -self.character_points, Currency.CREDITS: -parts}
            self.record(Entry.Kind.PAYMENT, f"Paid for {self}", by, amounts, reason=reason)
            bill = f" The parts cost {Currency.CREDITS.amount(parts)}." if parts else ""
            self.report(f"Approved: {self}, for {self.price}.{bill}", by, routine=not parts)

    def decline(self, *, by: User, reason: str) -> None:
        with self._changing(by, Member.require_gm, Training.State.PENDING):
            require_reason(reason)
            self.close(Training.State.DECLINED, by, reason)
            self.character.tell(f"Declined: {self}. {reason}", unless=by)
            self.hide_again(self.power)

    def let_go_on(self, *, by: User, reason: str) -> None:
        """Override what holds an approved step up: a teacher who is gone, or the one-pip limit."""
        with self._changing(by, Member.require_gm, Training.State.APPROVED):
            queue = Queue(self.character)
            match queue.hold_on(self):
                case Hold.TEACHER | Hold.CONSENT:
                    reasons = queue.place_of(self).teacher_reasons
                case Hold.PIP_LIMIT:
                    reasons = [Reason(Rule.PIP_LIMIT, "A skill rises one pip between two adventures.")]
                case _:
                    raise Refusal("No rule is holding this step up.", code=Code.INVALID)
            self._waive(reasons, reason, by)

    def _overrule_terms(self, place: Place["Training"], override: Override, by: User) -> None:
        self._take_terms_at(place)
        for name in ("character_points", "days"):
            if (value := getattr(override, name)) is not None:
                if value < 0:
                    raise Refusal("This can't be negative.", field=name)
                setattr(self, name, value)
        if self.is_on_a_lightsaber:  # no rush shortens that work
            self.shortest = max(self.shortest, self.days)
        repriced = [f"It is {self.price} instead of {place.quote.price}."] if self.price != place.quote.price else []
        self._waive(place.reasons, override.reason, by, repriced)

    def _waive(self, reasons: Sequence[Reason], reason: str, by: User, also: Sequence[str] = ()) -> None:
        require_reason(reason)
        _refuse([against for against in reasons if against.rule in BEYOND_OVERRIDE])
        self.waived = sorted({*self.waived, *(against.rule for against in reasons)})
        self.store()
        summary = " ".join([f"Overrode the rules for {self}.", *(against.fault for against in reasons), *also])
        self.record(Entry.Kind.OVERRIDE, summary, by, reason=reason)

    # The pick

    def choose_power(self, power: str, *, by: User, override_reason: str = "") -> None:
        """Set the pick, which stays open until the last day. From the student, it is a suggestion."""
        with self._changing(by, self._require_teacher_or_manager) as member:
            if self._set_pick(power, member, override_reason):
                self.character.tell(f"{self.character}: {self.title} will bring {power or 'no power'}.", unless=by)

    def _require_teacher_or_manager(self, member: Member) -> None:
        if not self.is_picked_by(member):
            self.character.require_manager(member)

    def _set_pick(self, power: str, member: Member, override_reason: str) -> bool:
        """If this member has the say, and the power is eligible. Says whether the student has yet to be told."""
        student, was = self.character, self.power
        if power == was:
            if power and self.is_picked_by(member):
                self.pick_chosen = True
                self.store()
            return False
        if not self.step.takes_a_pick:
            raise Refusal("Only a Force skill's pip brings a power.", field="power")

        queue, as_teacher, overruled = Queue(student, rulebook_for(member)), self.is_picked_by(member), []
        if not as_teacher and not self.takes_suggestion_from(member, queue.book.rules):
            text = f"The pick is {self.teacher}'s to make." if self.teacher else "Training alone brings no power."
            if not (member.is_gm and override_reason):
                raise Refusal(text, field="power")
            overruled.append(text)
        quoted = queue.quote(replace(self.step, power=power), self.teacher, queue.place_of(self).sheet)
        against, stranded = [reason for reason in quoted.reasons if reason.about == "power"], len(queue.stranded)

        self.power, self.pick_chosen = power, as_teacher or member.is_gm
        self.revision += 1
        if (against or overruled) and member.is_gm and override_reason:
            self._waive(against, override_reason, member.user, overruled)
        else:
            _refuse(against)
        self.store()

        now_stranded = Queue(student, queue.book).stranded
        if strands_more := len(now_stranded) > stranded:
            news = f"{student}: {self.title} now brings {power or 'no power'}, not {was or 'none'}."
            rest = f"That strands {counted(len(now_stranded), 'later step')}. Plan again from there."
            student.tell(f"{news} {rest}", unless=member.user, url=student.training_url)
        self.hide_again(was)  # last, since that news names it
        return self.pick_chosen and not strands_more

    # The student's choices

    def cancel(self, *, by: User) -> None:
        with self._changing(by, self.character.require_manager):
            if self.is_approved:
                self.give_back(Entry.Kind.REFUND, f"Cancelled {self}", self.character_points, by)
            self.close(Training.State.CANCELLED, by)
            self.character.tell(f"The GM cancelled {self}.", unless=by)
            self.hide_again(self.power)

    def change_teacher(self, teacher: Character | None, *, by: User) -> None:
        """Go on with another teacher, or alone. The days done are kept; a new price needs a new approval."""
        with self._changing(by, self.character.require_manager) as member:
            student, pick = self.character, self.power
            if self.kind in NEVER_TAUGHT:
                raise Refusal("This takes no teacher.", field="teacher")
            if teacher == self.teacher:
                raise Refusal("Choose a different teacher, or none.", field="teacher")
            if self.is_approved and not (teacher and self.teacher):
                self.send_back(f"It goes on with {teacher or 'no teacher'}, at another price.", by)
            elif self.is_approved and Queue(student).risks_teacher(self.step, teacher):
                self.send_back(f"{teacher} would risk a Dark Side Point, which the GM decides.", by)

            queue = Queue(student)
            self.teacher, self.pick_chosen, self.darkens_teacher = teacher, False, False
            self._require_own_teacher(queue, member)
            if self.kind == Advance.FORCE and not (teacher and teacher.sheet().knows(pick)):
                self.power = ""
            # What was waived for one teacher says nothing of the next.
            self.waived = [rule for rule in self.waived if rule not in ABOUT_THE_TEACHER]
            place = queue.place_of(self)
            senseless = [reason for reason in place.quote.reasons if reason.rule == Rule.NO_SUCH_STEP]
            _refuse(senseless or place.teacher_reasons)
            self.store()
            self.hide_again(pick)
            self._tell_teacher()

            if not self.is_approved:
                self._ask_again(book=queue.book)
                queue = Queue(student, queue.book)
                if member.is_gm and not self.risks_teacher(queue) and not queue.obstacle(self):
                    self.pay(queue, by)

    def pause(self, *, by: User) -> None:
        """Let the next step have the days. They then reach this one only through `log_days`."""
        self._set_paused(True, by)

    def resume(self, *, by: User) -> None:
        self._set_paused(False, by)

    def _set_paused(self, paused: bool, by: User) -> None:
        with self._changing(by, self.character.require_manager):
            self.paused = paused
            self.store()

    def move_earlier(self, *, by: User) -> None:
        with self._changing(by, self.character.require_manager):
            queue = Queue(self.character)
            steps, index = [self if step == self else step for step in queue.steps], queue.steps.index(self)
            if not queue.is_behind_its_like(self):
                text = "It can't pass approved steps until it is approved." if index else "It is first already."
                raise Refusal(text, code=Code.INVALID)
            steps[index - 1], steps[index] = steps[index], steps[index - 1]
            if not queue.can_reorder(steps):
                text = f"“{self.title}” depends on “{steps[index].title}”, so it can't go first."
                raise Refusal(text, code=Code.IN_USE)
            renumber(steps)

    def log_days(self, days: int, *, by: User, journal: str = "") -> None:
        with self._changing(by, self.character.require_manager, Training.State.APPROVED):
            queue = Queue(self.character)
            if queue.hold_on(self):
                raise Refusal(queue.why_held(self), code=Code.UNSETTLED)
            if not 1 <= days <= self.days_left:
                raise Refusal(f"Log between 1 day and the {self.days_left} that this step has left.", field="days")
            if days > (at_hand := queue.days_for(self)):
                text = f"{self.character} has {counted(at_hand, 'day')} of downtime. The GM grants more."
                raise Refusal(text, field="days", code=Code.NOT_ENOUGH_DAYS)
            self.spend_days(days, by, journal)

    def rush_by(self, character_points: int, *, by: User) -> None:
        """Rush part-way: each CP removes one of the days that are left."""
        with self._changing(by, self.character.require_manager, Training.State.APPROVED):
            if (queue := Queue(self.character)).hold_on(self) in (Hold.TEACHER, Hold.CONSENT):
                raise Refusal(queue.why_held(self), "Settle how it goes on before you rush it.", code=Code.UNSETTLED)
            if character_points < 1:
                raise Refusal("Rush by 1 CP or more.", field="rush")
            if refusal := rush_refusal(character_points, self.days, self.shortest, self.days_done):
                _refuse([refusal])
            self.rush += character_points
            self.character_points += character_points
            self.days -= character_points
            self.store()
            summary = f"Rushed {self.title} by {counted(character_points, 'day')}"
            self.record(Entry.Kind.RUSH, summary, by, {Currency.CP: -character_points})

    # Its end

    def roll_for_it(self, *, by: User, totals: Sequence[int] = (), dice: Random = DICE) -> str:
        """End attribute training or the work on a lightsaber with its roll, and say how it went.

        A GM may enter the `totals` of real dice: the player's and then, for an attribute, their own.
        """
        with self._changing(by, self.character.require_manager, Training.State.APPROVED) as member:
            queue = Queue(self.character)
            if not queue.awaits_roll(self):
                text = "The roll comes after the last day of training an attribute, or of work on a lightsaber."
                raise Refusal(text, code=Code.TOO_SOON)
            if totals and not member.is_gm:
                raise PermissionDenied("Only a GM enters the totals of real dice.")
            if len(totals) not in (0, 1 if self.is_on_a_lightsaber else 2):
                raise Refusal("Give the player's total and, only for an attribute, the GM's.", code=Code.INVALID)
            label = f"Rolled for {self.title}{', with real dice' * bool(totals)}"
            make_the_roll = self._roll_for_lightsaber if self.is_on_a_lightsaber else self._roll_for_attribute
            outcome = make_the_roll(queue, by, totals, dice)
            batch.flush()
            ending = self.character.entries.filter(training=self, kind__in=ENDS_A_LESSON).latest("id")
            referee.appointed().log(ending, label, outcome, by)
            return outcome

    def _roll_for_attribute(self, queue: "Queue", by: User, totals: Sequence[int], dice: Random) -> str:
        to_beat, wild = attribute_to_beat(self.subject, queue.sheet, queue.book), queue.book.rules.wild
        ours, theirs = totals or (roll(self.end, dice, wild), roll(to_beat, dice, wild))
        rolled = f"Rolled {ours} against the GM's {theirs}."
        if attribute_rises(ours, theirs):
            self.finish(queue, by, rolled)
            return f"{rolled} {self.title}."
        self.fail_roll(by, rolled)
        return f"{rolled} {self.step.stat} does not rise, and half of its price comes back."

    def _roll_for_lightsaber(self, queue: "Queue", by: User, totals: Sequence[int], dice: Random) -> str:
        if self.kind == Advance.LIGHTSABER:
            Weapon.require_room(self.character)
        attempt = queue.attempt_at(self)
        total = totals[0] if totals else throw(attempt.pool, dice, queue.book.rules.wild).total
        rolled = f"Rolled {total} against {attempt.difficulty}, {attempt.level.label}."
        if total < attempt.difficulty:
            self.fail_at_lightsaber(by, rolled)
            return f"{rolled} It doesn't work. The days are spent, and nothing else is lost."
        self.finish(queue, by, rolled)
        return f"{rolled} {self.subject} ignites, and does {self.step.stat.show(self.end)}."

    def finish(self, queue: "Queue", by: User, reason: str = "") -> None:
        """Put the gain on the sheet. The caller has found that nothing holds it up."""
        step, student, campaign, paid_for = self.step, self.character, self.character.campaign, self.title
        values, pick = self.gain_on(queue.sheet, queue.book), self.pick_on(queue.sheet, queue.book)
        amounts = {Currency.FP: SENSITIVITY_FORCE_POINTS} if step.kind == Advance.SENSITIVITY else {}
        self.take_ratings(queue.place_on(queue.sheet, self).quote)
        if self.title != paid_for:
            reason = f"Paid for as {paid_for}. The rating has moved since, and the pip goes on top of that."
        self.finished_in = campaign.interval()
        cause = self.rests_on()
        gained = self.record(Entry.Kind.GAIN, f"Finished {self}", by, amounts, values, reason=reason, cause=cause)
        if step.kind == Advance.LIGHTSABER:
            batch.flush()
            self.weapon = Weapon.built(self.subject, step.blade, gained)
            self.weapon.save()
        self.add_to_damage(1)
        self.close(Training.State.DONE, by)

        news, power = f"{student} finished {gained.qualify(str(self))}.", queue.book.powers.get(self.power)
        next_up = " Name its species on the sheet." if power and power.per_species and pick.completes else ""
        self.report(f"{news}{next_up}", by, routine=not next_up)
        if student.kind == Character.Kind.PLAYER:
            batch.then(lambda: campaign.announce(news))
        darkens = self.darkens_teacher and darkens_teacher(step, self.start, pick)
        if darkens and (teacher := self.teacher) and not referee.is_dead(teacher):
            teacher.campaign, summary = campaign, f"Taught {student}, who has Dark Side Points"
            kind, darker, ago = Entry.Kind.TEACHERS_DSP, {Currency.DSP: 1}, campaign.day - gained.day
            Entry.objects.record(teacher, kind, summary, by=by, amounts=darker, days_ago=ago, training=self)
            teacher.tell(f"{teacher} gains a Dark Side Point for teaching {student}.")


@contextmanager
def changing_queue(student: Character, by: User) -> Iterator[Member]:
    """In one batch, so that the change and what follows from it read the queue once."""
    with student.changing(by) as member, batch.collect():
        yield member
        member.campaign.write.settle()


def _refuse(reasons: Sequence[Reason]) -> None:
    if reasons:
        raise Refusal(*map(str, reasons), field=reasons[0].about or None, code=reasons[0].rule)


def _require_price(quoted: Quote, seen: str | None) -> None:
    if seen not in (None, quoted.price):
        text = f"This now comes to {quoted.price}, not {seen}. Look it over, and send it again."
        raise Refusal(text, code=Code.STALE)


@dataclass
class QueueRows:
    steps: dict[int, Training] = field(default_factory=dict)
    teachers: dict[int, Character] = field(default_factory=dict)
    asked: set[int] = field(default_factory=set)


class Queue(Lookahead[Training]):
    """A character's steps as they stand. Read it again after each change, which in a batch takes no query."""

    def __init__(self, character: Character, book: Rulebook | None = None) -> None:
        campaign = character.campaign
        rows = self._rows(campaign, [character.pk])[character.pk]
        for step in batch.cached(STORED, dict[int, Training]).values():
            if step.character_id == character.pk:
                rows.steps[step.pk] = step
        for step in rows.steps.values():
            step.character = character
        book, teachers = book or rulebook(campaign), list(rows.teachers.values())
        super().__init__(character, book, rows.steps.values(), teachers, rows.asked)

    @classmethod
    def preload(cls, campaign: Campaign, students: Collection[int]) -> None:
        """In a batch: read at once all that it takes to read these queues."""
        rows = cls._rows(campaign, students)
        stats_of({*students, *(teacher for each in rows.values() for teacher in each.teachers)})
        balances_of(students)

    @classmethod
    def of_each(cls, campaign: Campaign, students: Iterable[Character], book: Rulebook) -> list["Queue"]:
        with batch.collect():
            cls.preload(campaign, [student.pk for student in students])
            return [cls(student, book) for student in students]

    @staticmethod
    def _rows(campaign: Campaign, students: Collection[int]) -> dict[int, QueueRows]:
        def read(ids: list[int]) -> dict[int, QueueRows]:
            found = {pk: QueueRows() for pk in ids}
            bonds = Apprenticeship.objects.unended().filter(student__in=ids, teacher__status=Character.Status.ACTIVE)
            for bond in bonds.exclude(referee.appointed().is_dead("teacher")).select_related("teacher__owner"):
                bond.teacher.campaign = campaign
                if bond.state == Apprenticeship.State.OFFERED:
                    found[bond.student_id].asked.add(bond.teacher_id)
                else:
                    found[bond.student_id].teachers[bond.teacher_id] = bond.teacher
            current = Q(state__in=[Training.State.PENDING, Training.State.APPROVED]) | Q(
                finished_in=campaign.interval()
            )
            for step in Training.objects.filter(current, character__in=ids):
                rows = found[step.character_id]
                rows.steps[step.pk] = step
                if step.teacher_id in rows.teachers:
                    step.teacher = rows.teachers[step.teacher_id]
            return found

        return batch.cached_each("queue", students, read)
