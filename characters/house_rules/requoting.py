"""What a change of house rule does to the queues and the pinned plans. The caller holds the campaign's lock.

No step is written to. A pending one keeps the terms that its player agreed to, and `Queue.obstacles` holds it
back for as long as its live quote differs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from campaigns.models import Campaign, User
from characters.plans.models import PinnedPlan
from characters.rules.rulebook import rulebook
from characters.sheet.holdings import stats_of
from characters.training.lookahead import Hold, Place
from characters.training.models import Queue, Training
from d6.planner import Needs
from d6.sheet import Sheet
from d6.stats import Kind, Stat
from d6.training import Rule
from d6.words import counted

MOVED_ON: dict[str, str] = {
    Training.State.PENDING: "It is refunded, and waits for approval again.",
    Training.State.APPROVED: "It is approved and paid for.",
    Training.State.DONE: "It is finished.",
}


@dataclass(frozen=True)
class Effect:
    training: Training
    text: str

    def __str__(self) -> str:
        return f"{self.training.character}, {self.training}: {self.text}"


@dataclass(frozen=True)
class Terms:
    """All about an open step that a house rule can change."""

    place: Place[Training]
    brings_whole_power: bool
    ends_in_a_roll: bool
    waits_for_an_adventure: bool

    @classmethod
    def of(cls, place: Place[Training], queue: Queue) -> "Terms":
        training = place.training
        return cls(
            place,
            Stat(Kind.POWER, training.power) in training.gain_on(place.sheet, queue.book),
            training.ends_in_a_roll(queue.book.rules),
            training.is_approved and queue.hold_on(training) == Hold.PIP_LIMIT,
        )

    @property
    def quoted(self) -> tuple[str, set[Rule]]:
        return self.place.quote.price, {reason.rule for reason in self.place.reasons}

    def news_since(self, old: "Terms") -> Iterator[str]:
        training = self.place.training
        if not training.is_approved and self.quoted != old.quoted:
            yield self._standing()
        if not self.place.stands:
            return
        if self.brings_whole_power != old.brings_whole_power:
            yield f"It now brings {'the whole of' if self.brings_whole_power else 'one pick towards'} {training.power}."
        if self.ends_in_a_roll != old.ends_in_a_roll:
            yield f"It {'now' if self.ends_in_a_roll else 'no longer'} ends in a roll."
        if self.waits_for_an_adventure != old.waits_for_an_adventure:
            yield f"It {'now' if self.waits_for_an_adventure else 'no longer'} waits for the next adventure to end."

    def _standing(self) -> str:
        place, asked = self.place, self.place.training.price
        if place.reasons:
            return " ".join(["It can't be approved as it stands.", *map(str, place.reasons)])
        if place.repriced:
            return f"It was asked at {asked}, and now comes to {place.quote.price}. It must be asked again."
        return f"It can now be approved as it was asked, at {asked}."


class Requoting:
    """Make one before the rules change: it notes every open step's terms."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self._before = self._terms()
        self._missing = self._missing_from(list(PinnedPlan.objects.filter(character__campaign=campaign)))

    def tell_players(self, by: User) -> list[Effect]:
        """One piece of news for each character, however many of its steps the change reaches."""
        self._keep_progress()
        if not self._before:
            return []
        effects = []
        for training, terms in self._terms().items():
            if news := " ".join(terms.news_since(self._before[training])):
                effects.append(Effect(training, news))
        for student, its_own in groupby(effects, key=lambda effect: effect.training.character):
            first, *others = its_own
            more = f" It reaches {counted(len(others), 'more step')} too: see the sheet." if others else ""
            student.tell(f"A house rule changed. {first}{more}", unless=by)
        return effects

    def moved_on(self) -> list[Effect]:
        """The steps that settling has approved, finished or sent back. It tells their players itself."""
        states = dict(Training.objects.filter(pk__in=[step.pk for step in self._before]).values_list("pk", "state"))
        return [Effect(step, MOVED_ON[states[step.pk]]) for step in self._before if states[step.pk] != step.state]

    def _keep_progress(self) -> None:
        """The way to a pinned goal may be longer or shorter now, but as much of it is done as before."""
        pins = list(PinnedPlan.objects.filter(pk__in=self._missing))  # afresh, since a power may have been renamed
        missing = self._missing_from(pins)
        for pin in pins:
            pin.needed = max(0, pin.needed - self._missing[pin.pk]) + missing[pin.pk]
        PinnedPlan.objects.bulk_update(pins, ["needed"])

    def _missing_from(self, pins: list[PinnedPlan]) -> dict[int, int]:
        if not pins:
            return {}
        book, stats = rulebook(self.campaign), stats_of([pin.character_id for pin in pins])
        return {pin.pk: len(Needs.of(pin.goal(book), Sheet("", stats[pin.character_id]), book)) for pin in pins}

    def _terms(self) -> dict[Training, Terms]:
        students = self.campaign.characters.active().filter(pk__in=Training.objects.open().values("character"))
        queues = Queue.of_each(self.campaign, students, rulebook(self.campaign)) if students else []
        return {place.training: Terms.of(place, queue) for queue in queues for place in queue.places}
