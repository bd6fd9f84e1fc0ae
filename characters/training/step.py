"""What a step of training stores, and the ledger entries that go with each change to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import models
from django.db.models import Q, Sum
from django.urls import reverse

from campaigns import batch
from campaigns.models import Member, Notice, User
from characters.gear.models import Weapon, lightsabers_of
from characters.rules.lore import hide_in_news, is_secret, lore
from characters.sheet.character import Character
from characters.sheet.holdings import Amounts, Currency
from characters.sheet.ledger import ENDS_A_LESSON, Entry, Line
from characters.sheet.secrets import Secrets
from d6.house_rules import HouseRules
from d6.rulebook import Pick, Rulebook
from d6.sheet import Sheet
from d6.stats import Stat
from d6.training import Advance, Quote, Step, gain
from d6.training.abilities import attribute_refund
from d6.training.lightsaber import COLOURS
from d6.training.quotes import most_rush
from d6.training.steps import ON_A_LIGHTSABER, Blade, price, title

STORED = "stored steps"  # in a batch's cache: those that it has changed, by id


class StoredStep(models.Model):
    """The base of `Training`. It decides nothing: its caller holds the lock, and has checked actor and rules."""

    class State(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        DONE = "done"
        FAILED = "failed"
        DECLINED = "declined"
        CANCELLED = "cancelled"
        UNDONE = "undone"

    character = models.ForeignKey(Character, models.CASCADE, related_name="trainings")
    teacher = models.ForeignKey(Character, models.RESTRICT, null=True, related_name="lessons")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    position = models.PositiveIntegerField(default=0, help_text="Orders the queue, in which approved steps come first.")
    created_at = models.DateTimeField(auto_now_add=True)

    # What is asked for: a `Step`
    kind = models.CharField(max_length=20)
    subject = models.CharField(max_length=120, blank=True)
    power = models.CharField(max_length=120, blank=True)
    rush = models.PositiveIntegerField(default=0)
    used = models.BooleanField(default=False)
    colour = models.CharField(max_length=10, blank=True, choices=[(colour, colour) for colour in COLOURS])
    short = models.BooleanField(default=False)
    months = models.PositiveSmallIntegerField(default=1)
    weapon = models.ForeignKey(Weapon, models.SET_NULL, null=True, related_name="+", help_text="Improved, or built.")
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
    parts = models.PositiveBigIntegerField(default=0, help_text="The credits paid for a lightsaber's parts.")

    # How far it is
    paused = models.BooleanField(default=False)
    days_done = models.PositiveIntegerField(default=0)
    held_days = models.PositiveIntegerField(default=0, help_text="Days kept from lapsing, for this step alone.")
    newly_held = models.JSONField(default=dict, help_text="By adventure, what its start added: it may be called off.")
    finished_in = models.PositiveIntegerField(null=True, help_text="The campaign's interval between adventures.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        pick = f" and {self.power}" if self.power and self.kind != Advance.POWER else ""
        return f"{self.title}{pick} with {self.teacher}" if self.teacher else f"{self.title}{pick}"

    def get_absolute_url(self) -> str:
        return reverse("training", args=[self.pk])

    # Reading it

    @property
    def step(self) -> Step:
        blade = Blade(self.colour, self.short, self.months, self.start if self.kind == Advance.BLADE else 0)
        return Step(Advance(self.kind), self.subject, self.power, self.rush, self.used, blade)

    @step.setter
    def step(self, step: Step) -> None:
        self.kind, self.subject, self.power = step.kind, step.subject, step.power
        self.rush, self.used = step.rush, step.used
        self.colour, self.short, self.months = step.blade.colour, step.blade.short, step.blade.months

    @property
    def is_on_a_lightsaber(self) -> bool:
        return self.kind in ON_A_LIGHTSABER

    def take_terms(self, quote: Quote, *, behind_attribute: bool) -> None:
        self.character_points, self.days, self.shortest = quote.character_points, quote.days, quote.shortest
        self.take_ratings(quote)
        self.behind_attribute = behind_attribute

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
        return self.state == self.State.APPROVED

    @property
    def is_open(self) -> bool:
        return self.state in (self.State.PENDING, self.State.APPROVED)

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
        lines = Line.objects.filter(entry__in=Entry.objects.standing().filter(training=self.pk), currency=Currency.CP)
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
        return self.is_on_a_lightsaber or (self.kind == Advance.ATTRIBUTE and self._its_rules(rules).attribute_roll)

    def gain_on(self, sheet: Sheet, book: Rulebook) -> dict[Stat, int]:
        return gain(self.step, sheet, replace(book, rules=self._its_rules(book.rules)))

    def pick_on(self, sheet: Sheet, book: Rulebook) -> Pick:
        return replace(book, rules=self._its_rules(book.rules)).next_pick(sheet, self.power)

    def _its_rules(self, rules: HouseRules) -> HouseRules:
        """A step brings what it was paid for, whatever has changed since."""
        return replace(rules, **self.paid_under) if self.is_approved else rules

    def is_picked_by(self, member: Member) -> bool:
        """The teacher's player chooses the power. Where there is none, a GM does."""
        return bool(self.teacher and self.step.takes_a_pick and self.teacher.is_spoken_for_by(member))

    def takes_suggestion_from(self, member: Member, rules: HouseRules) -> bool:
        """The student may suggest until the teacher has chosen, but not swap a power that a GM approved."""
        student = self.character.is_spoken_for_by(member)
        return student and not self.pick_chosen and (rules.automatic_approval or not self.is_approved)

    def redact(self, secrets: Secrets) -> None:
        """For one reader. Don't store it afterwards."""
        if not self.is_open:
            self.power = secrets.hidden_in(self.power)

    # Changing it

    def store(self) -> None:
        """Save it, in the batch if there is one. Queues read in that batch have this instance from now on."""
        batch.save(self)
        batch.cached(STORED, dict[int, StoredStep])[self.pk] = self

    def record(
        self,
        kind: Entry.Kind,
        summary: str,
        by: User,
        amounts: Amounts | None = None,
        values: Mapping[Stat, int] | None = None,
        **details: object,
    ) -> Entry:
        student, days_ago = self.character, 0
        if kind in (Entry.Kind.DAYS, *ENDS_A_LESSON):
            # The days still at hand are the end of the downtime, which came after this.
            days_ago = student.balances()[Currency.DAYS] + (amounts or {}).get(Currency.DAYS, 0)
        return Entry.objects.record(
            student, kind, summary, by=by, amounts=amounts, values=values, days_ago=days_ago, training=self, **details
        )

    def report(self, news: str, by: User, *, routine: bool = True) -> None:
        """A step that goes as planned has one line in its player's news: the latest."""
        owner, url = self.character.owner, self.get_absolute_url()
        if owner and owner.user_id != by.pk:
            batch.delete(Notice, member_id=owner.pk, url=url, seen=True)
            owner.tell(news, url=url, routine=routine)

    def spend_days(self, days: int, by: User, journal: str = "") -> None:
        self.days_done += days
        self.held_days = max(0, self.held_days - days)
        self.store()
        summary = (
            f"{'Worked on' if self.is_on_a_lightsaber else 'Trained'} {self.title}: day {self.days_done} of {self.days}"
        )
        self.record(Entry.Kind.DAYS, summary, by, {Currency.DAYS: -days}, reason=journal)

    def fail_roll(self, by: User, rolled: str) -> None:
        refund = attribute_refund(self.character_points - min(self.rush, self.character_points))
        summary = f"{self.step.stat} did not rise, and half of its price came back"
        self.give_back(Entry.Kind.FAILED_ROLL, summary, refund, by, rolled)
        self.close(self.State.FAILED, by)
        self.character.tell(f"{summary}. {rolled}", unless=by)

    def fail_at_lightsaber(self, by: User, rolled: str) -> None:
        summary = f"Failed at {self.title}"
        self.give_back(Entry.Kind.FAILED_ROLL, summary, self.character_points, by, rolled)
        self.close(self.State.FAILED, by)
        self.character.tell(f"{summary}. {rolled}", unless=by)

    def rests_on(self) -> Entry | None:
        """The entry that made the lightsaber what this step found it. Undoing that undoes this."""
        if self.kind != Advance.BLADE or not self.weapon:
            return None
        gains = self.character.entries.standing().filter(kind=Entry.Kind.GAIN, training__weapon=self.weapon)
        return gains.last() or self.weapon.purchase

    def add_to_damage(self, pips: int) -> None:
        if self.kind == Advance.BLADE and (weapon := lightsabers_of(self.character).get(self.weapon_id)):
            weapon.add_to_damage(pips)

    def give_back(self, kind: Entry.Kind, summary: str, points: int, by: User, reason: str = "") -> None:
        """Only CP come back, and the price of parts. Its days stay spent."""
        forfeit = min(points, self.points_forfeit())
        amounts = {Currency.CP: points, Currency.CREDITS: self.parts}
        cause = self.rests_on() if kind == Entry.Kind.FAILED_ROLL else None
        refunded = self.record(kind, summary, by, amounts, reason=reason, cause=cause)
        if forfeit:
            summary = f"Lost the {forfeit} CP that were paid before the redemption"
            self.record(Entry.Kind.FORFEIT, summary, by, {Currency.CP: -forfeit}, cause=refunded)
            self.character.tell(f"{self.character}: {summary}, for {self.title}.", unless=by)

    def send_back(self, why: str, by: User) -> None:
        """Return an approved step to the pending ones. It keeps its days, and its position puts it ahead of them."""
        summary = f"Refunded {self}, which waits for approval again"
        self.give_back(Entry.Kind.REFUND, summary, self.character_points, by, why)
        self.state, self.note, self.waived = self.State.PENDING, why, []
        self.store()
        self.character.tell(f"{self} is refunded, and waits for approval again. {why}")

    def close(self, state: "StoredStep.State", by: User, note: str = "") -> None:
        """Take it out of the queue. Days that were held over for it lapse."""
        self.lapse_held(self.held_days, by)
        self.state, self.note, self.held_days = state, note, 0
        self.store()

    def lapse_held(self, days: int, by: User) -> None:
        if days and (days := min(days, self.character.balances()[Currency.DAYS])):
            self.record(Entry.Kind.LAPSE, f"The days held for {self.title} lapsed", by, {Currency.DAYS: -days})

    def hide_again(self, power: str) -> None:
        """Giving one of the party a secret power as a pick reveals it. Call this once it has lost the pick, or closed.

        A step that is on the ledger keeps the name, for the GM. `Secrets` hides it from players.
        """
        if not is_secret(campaign := self.character.campaign, power):
            return
        batch.flush()
        if power not in lore(campaign).unfound:
            return
        hide_in_news(campaign, since=self.created_at)
        if self.power == power and not Entry.objects.filter(training=self.pk).exists():
            self.power = ""
            self.save(update_fields=["power"])


def pip_title(step: Step) -> str:
    """For a skill whose attribute is in training: which codes it will rise between can't be known until it does."""
    return f"a pip of {step.stat}"


def renumber(steps: Sequence[StoredStep]) -> None:
    for position, step in enumerate(steps, start=1):
        if step.position != position:
            step.position = position
            step.store()


def release_held_days(steps: Sequence[StoredStep], days: int) -> None:
    """Days were taken off the ledger, so that many fewer are held. The last in the queue loses its first."""
    for step in reversed(steps):
        if released := min(days, step.held_days):
            step.held_days -= released
            step.store()
            days -= released
