"""A character's queue, with each step quoted on the sheet as it will be by then. It writes nothing."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import dropwhile
from typing import Generic, Self, TypeVar

from campaigns.refusal import Code, Refusal
from characters.gear.models import Weapon, lightsabers_of
from characters.rules.lore import lore
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.holdings import Currency, balances_of, stats_of
from characters.training.step import StoredStep, pip_title
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import Kind, Stat
from d6.training import Advance, Quote, Reason, Rule, Step, gain, quote
from d6.training.lightsaber import Attempt
from d6.training.limits import FREE_WHEN_USED, one_pip_between_adventures, same_pip
from d6.training.steps import ABOUT_THE_STUDENT, ABOUT_THE_TEACHER, Blade, title

MOST_STEPS = 200

S = TypeVar("S", bound=StoredStep)


class Hold(StrEnum):
    """Why an approved step takes no days just now."""

    TEACHER = "teacher"
    CONSENT = "consent"
    EARLIER_STEP = "earlier_step"
    PIP_LIMIT = "pip_limit"


@dataclass(frozen=True)
class Place(Generic[S]):
    """A step where it stands in the queue."""

    training: S
    sheet: Sheet  # once the steps ahead are done
    quote: Quote
    behind_attribute: bool  # a step ahead may lift this skill

    @property
    def reasons(self) -> list[Reason]:
        """What speaks against it, leaving out what the GM overrode and, once it is paid for, the house rules."""
        reasons = [reason for reason in self.quote.reasons if reason.rule not in self.training.waived]
        if self.training.is_approved:
            return [reason for reason in reasons if reason.rule in ABOUT_THE_STUDENT | ABOUT_THE_TEACHER]
        return reasons

    @property
    def teacher_reasons(self) -> list[Reason]:
        return [reason for reason in self.reasons if reason.rule in ABOUT_THE_TEACHER]

    @property
    def stands(self) -> bool:
        """Whether the sheet is one that this step can be taken from."""
        training = self.training
        if not training.is_approved:
            return not self.reasons
        return same_pip(training.start, training.inherited, self.quote) and self.reasons == self.teacher_reasons

    @property
    def needs_only_another_pick(self) -> bool:
        """Its pip can be approved all the same, so the steps behind it still count from there."""
        training = self.training
        is_a_request = training.kind == Advance.FORCE and not training.is_approved
        return is_a_request and all(reason.about == "power" for reason in self.reasons)

    @property
    def is_stranded(self) -> bool:
        """A request of the Force that the student will not be ready for, though they didn't ask for an exception."""
        training = self.training
        unready = any(reason.rule in ABOUT_THE_STUDENT for reason in self.reasons)
        return unready and training.step.takes_a_pick and not training.is_approved and not training.plea

    @property
    def awaits_agreement(self) -> bool:
        """Whether asking again would free it: its price has moved, or it was sent back. A rush can be trimmed."""
        training = self.training
        moved = self.repriced or (not training.is_approved and bool(training.note))
        return moved and all(reason.rule == Rule.RUSH for reason in self.reasons)

    @property
    def repriced(self) -> bool:
        asked, now = self.training, self.quote
        return not asked.is_approved and (asked.character_points, asked.days) != (now.character_points, now.days)

    @property
    def days_left(self) -> int:
        """A request counts at today's price, since it can be approved at no other."""
        training = self.training
        return training.days_left if training.is_approved else max(0, self.quote.days - training.days_done)

    @property
    def title(self) -> str:
        training = self.training
        if self.behind_attribute or (training.is_approved and training.behind_attribute):
            return pip_title(training.step)
        return title(training.step, self.quote.start, self.quote.end)


class Lookahead(Generic[S]):
    """The base of `Queue`, which loads what this reads."""

    def __init__(
        self,
        character: Character,
        book: Rulebook,
        steps: Collection[S],
        teachers: list[Character],
        asked: Collection[int],
    ) -> None:
        """`steps` are the open ones, and those that have finished since the last adventure ended."""
        self._stats = stats_of([character.pk, *(teacher.pk for teacher in teachers)])
        self.character, self.balances = character, dict(balances_of([character.pk])[character.pk])
        self.sheet = Sheet(character.name, dict(self._stats[character.pk]), character.species)
        self.teachers = teachers  # those that the character can study with today
        self._asked = asked  # the teachers whose players have yet to agree
        self._raised = {step.step.stat for step in steps if step.finished_in is not None}
        # Approved steps come first: nothing that is paid for may rest on something that is not.
        self.steps = sorted((s for s in steps if s.is_open), key=lambda s: (not s.is_approved, s.position, s.pk))
        self.book = self._with_own_secrets(book)
        self._teacher_sheets = {character.pk: self.sheet}  # it stands in for a teacher, to price a lesson

    def _with_own_secrets(self, book: Rulebook) -> Rulebook:
        """A GM's character plays by the secret powers that it holds. What the party holds is no secret."""
        held = {*self.sheet.powers, *self.sheet.all(Kind.PICKS), *(step.power for step in self.steps if step.power)}
        if self.character.kind == self.character.Kind.PLAYER or held <= book.powers.keys():
            return book
        return replace(book, powers=lore(self.character.campaign).common_and({*held, *book.powers}))

    # Quoting

    def teacher_sheet(self, teacher: Character) -> Sheet:
        """Without the powers that are not in the book, so that no page can let a secret slip."""
        if teacher.pk not in self._teacher_sheets:
            stats = self._stats[teacher.pk] if teacher in self.teachers else teacher.sheet().stats
            sheet = Sheet(teacher.name, stats, teacher.species)
            unlisted = {Stat(Kind.POWER, name): 0 for name in sheet.powers if name not in self.book.powers}
            self._teacher_sheets[teacher.pk] = sheet.with_values(unlisted)
        return self._teacher_sheets[teacher.pk]

    def quote(self, step: Step, teacher: Character | None, sheet: Sheet) -> Quote:
        quoted = quote(step, sheet, self.teacher_sheet(teacher) if teacher else None, self.book)
        if not teacher or teacher in self.teachers:
            return quoted
        if teacher == self.character:
            reason = Reason(Rule.NO_SUCH_STEP, "Nobody teaches themselves. Train alone, or find a teacher.", "teacher")
        elif teacher.pk in self._asked:
            reason = Reason(
                Rule.NO_ACCESS, f"{teacher}'s player has yet to agree to teach {self.character}.", "teacher"
            )
        else:
            is_gone = not teacher.is_active or referee.is_dead(teacher)
            gone = "can't teach any more" if is_gone else f"is not {self.character}'s teacher"
            reason = Reason(Rule.NO_ACCESS, f"{teacher} {gone}.", "teacher")
        return replace(quoted, reasons=(reason, *quoted.reasons))

    @cached_property
    def lightsabers(self) -> Mapping[int | None, Weapon]:
        return lightsabers_of(self.character)

    def step_today(self, training: S) -> Step:
        """The lightsaber that it improves may have changed or gone."""
        if training.kind != Advance.BLADE:
            return training.step
        weapon = self.lightsabers.get(training.weapon_id)
        return replace(training.step, blade=(weapon and weapon.blade) or Blade())

    def attempt_at(self, training: S) -> Attempt:
        sheet = self.sheet if self.awaits_roll(training) else self.place_of(training).sheet
        return Attempt.at(self.step_today(training), sheet, self.book)

    def work_on(self, weapon: Weapon) -> S | None:
        return next((step for step in self.steps if step.kind == Advance.BLADE and step.weapon_id == weapon.pk), None)

    def offer(self, step: Step, teacher: Character | None) -> tuple[Step, Quote]:
        """Quote a new step for the end of the queue. The step comes back as it would be stored."""
        second_pip = self.is_second_pip(step)
        # Having used a skill speaks for one adventure only, and a second pip falls after the next.
        step = replace(step, used=step.used and step.kind in FREE_WHEN_USED and not second_pip)
        quoted = self.quote(step, teacher, self.final_sheet)
        if second_pip:
            hint = f"{step.stat} rises one pip between two adventures, so this one will wait until another has ended."
            quoted = replace(quoted, hints=(*quoted.hints, hint))
        if self._is_behind_attribute(step, quoted):
            hint = f"Its attribute is in training, so {step.stat} may gain this pip before that one or after it."
            quoted = replace(quoted, hints=(*quoted.hints, hint))
        return step, quoted

    def is_second_pip(self, step: Step) -> bool:
        """Whether, added to the queue, it would wait for another adventure to end."""
        return one_pip_between_adventures(step, self.book.rules) and (
            step.stat in self._raised or any(training.step.stat == step.stat for training in self.steps)
        )

    def _is_behind_attribute(self, step: Step, quoted: Quote) -> bool:
        attribute = self.book.attribute_of(step.stat) if quoted.inherited else None
        return bool(attribute and quoted.inherited != self.sheet.attribute(attribute))

    def price_alone(self, place: Place[S]) -> str:
        return self.quote(replace(place.training.step, rush=0), None, place.sheet).price

    def risks_teacher(self, step: Step, teacher: Character | None) -> bool:
        """Whether the teacher may gain a Dark Side Point by it. The pick can still change, so any pick counts."""
        tainted = self.book.rules.teacher_dark_side and self.balances[Currency.DSP] > 0
        return bool(tainted and step.takes_a_pick and teacher and teacher.is_living)

    # Looking ahead

    def walk(self, steps: Sequence[S]) -> tuple[list[Place[S]], Sheet]:
        places, sheet = [], self.sheet
        for training in steps:
            places.append(place := self.place_on(sheet, training))
            if place.stands:
                sheet = sheet.with_values(training.gain_on(sheet, self.book))
            elif place.needs_only_another_pick:
                sheet = sheet.with_values(gain(replace(training.step, power=""), sheet, self.book))
        return places, sheet

    def place_on(self, sheet: Sheet, training: S) -> Place[S]:
        quoted = self.quote(self.step_today(training), training.teacher, sheet)
        return Place(training, sheet, quoted, self._is_behind_attribute(training.step, quoted))

    @cached_property
    def _walked(self) -> tuple[list[Place[S]], Sheet]:
        return self.walk(self.steps)

    @property
    def places(self) -> list[Place[S]]:
        return self._walked[0]

    @property
    def final_sheet(self) -> Sheet:
        return self._walked[1]

    @property
    def pending(self) -> list[Place[S]]:
        return [place for place in self.places if not place.training.is_approved]

    @property
    def stranded(self) -> list[Place[S]]:
        """The requests of the Force from the first stranded one on. One with days done keeps its place."""
        behind = dropwhile(lambda place: not place.is_stranded, self.pending)
        return [place for place in behind if place.training.step.takes_a_pick and not place.training.days_done]

    def without(self, steps: Collection[S]) -> Self:
        shorter = copy(self)
        shorter.steps = [step for step in self.steps if step not in steps]
        shorter._walked = shorter.walk(shorter.steps)
        return shorter

    @property
    def awaiting_agreement(self) -> list[Place[S]]:
        return [place for place in self.pending if place.awaits_agreement]

    @property
    def approved(self) -> list[S]:
        return [training for training in self.steps if training.is_approved]

    def place_of(self, training: S) -> Place[S]:
        """The place of a step, quoted as that instance now reads, saved or not."""
        sheet = next(place.sheet for place in self.places if place.training == training)
        return self.place_on(sheet, training)

    @property
    def points_left(self) -> int:
        """The CP that remain once every pending step is paid for."""
        return self.balances[Currency.CP] - sum(place.quote.character_points for place in self.pending)

    def obstacle(self, training: S) -> Refusal | None:
        """What stands between a pending step and its approval."""
        if (first := self.pending[0]).training != training:
            return Refusal(f"Steps are approved in order, and “{first.title}” comes first.", code=Code.UNSETTLED)
        place = self.place_of(training)
        if place.reasons:
            return Refusal(*map(str, place.reasons), code=place.reasons[0].rule)
        if place.repriced:
            text = f"It was asked at {training.price}, and now comes to {place.quote.price}. It must be asked again."
            return Refusal(text, code=Code.STALE)
        if (points := self.balances[Currency.CP]) < training.character_points:
            text = f"{self.character} has {points} CP, and this takes {training.character_points}."
            return Refusal(text, code=Code.NOT_ENOUGH_POINTS)
        return None

    def is_behind_its_like(self, training: S) -> bool:
        """Whether it has a step to pass: a pending one can't pass an approved one."""
        index = self.steps.index(training)
        return index > 0 and self.steps[index - 1].state == training.state

    def can_reorder(self, steps: Sequence[S]) -> bool:
        """Whether every step that stands now would still be the same step, at the same price, in this order."""

        def terms(places: Iterable[Place[S]]) -> set[tuple[int, str, int]]:
            return {(p.training.pk, p.quote.price, p.quote.start - p.quote.inherited) for p in places if p.stands}

        return terms(self.places) <= terms(self.walk(steps)[0])

    # Today

    def hold_on(self, training: S) -> Hold | None:
        if self.place_of(training).teacher_reasons:
            return Hold.CONSENT if training.teacher_id in self._asked else Hold.TEACHER
        if not self.place_on(self.sheet, training).stands:
            return Hold.EARLIER_STEP
        limited = one_pip_between_adventures(training.step, self.book.rules) and Rule.PIP_LIMIT not in training.waived
        return Hold.PIP_LIMIT if limited and training.step.stat in self._raised else None

    def why_held(self, training: S) -> str:
        match self.hold_on(training):
            case Hold.TEACHER | Hold.CONSENT:
                return " ".join(reason.fault for reason in self.place_of(training).teacher_reasons)
            case Hold.EARLIER_STEP:
                return "It builds on an earlier step, and starts when that one is done."
            case Hold.PIP_LIMIT:
                return "A skill rises one pip between two adventures, so this waits until the next one has ended."
        return ""

    def why_waiting(self, training: S) -> str:
        """Why an approved step is not the one that days go to, if it isn't."""
        if training == self.in_training or self.awaits_roll(training):
            return ""
        if training.paused:
            return "It is paused, until you log its days."
        return self.why_held(training) or f"It starts after {self.in_training and self.in_training.title}."

    @cached_property
    def in_training(self) -> S | None:
        """The one step that days go to: the first that can take any, unless some are held for a later one."""
        running = [step for step in self.approved if step.days_left and not step.paused and not self.hold_on(step)]
        return next((step for step in running if self.days_for(step)), running[0] if running else None)

    def days_for(self, training: S) -> int:
        """The days at hand, less those that are held for other steps."""
        return min(self.balances[Currency.DAYS], self.free_days + training.held_days)

    @property
    def free_days(self) -> int:
        """The days at hand that are held for no step."""
        return max(0, self.balances[Currency.DAYS] - sum(step.held_days for step in self.steps))

    @property
    def idle_days(self) -> int:
        """Those at hand that no request waits for. They lapse when an adventure starts."""
        return max(0, self.balances[Currency.DAYS] - sum(place.days_left for place in self.pending))

    @cached_property
    def days_to_finish(self) -> dict[S, int]:
        """How many more days of downtime end each step, once it is approved. One that is held up is left out."""
        ends: dict[S, int] = {}
        sheet, raised, needed = self.sheet, set(self._raised), -self.free_days
        for place in self.places:
            training, step = place.training, place.training.step
            limited = one_pip_between_adventures(step, self.book.rules) and Rule.PIP_LIMIT not in training.waived
            paused = training.paused and place.days_left
            if paused or not self._could_start(place, sheet) or (limited and step.stat in raised):
                continue
            needed += (lacking := max(0, place.days_left - training.held_days))
            at_once = not lacking and self._could_start(place, self.sheet)
            ends[training] = 0 if at_once else max(0, needed)
            if not training.ends_in_a_roll(self.book.rules):
                sheet = sheet.with_values(training.gain_on(sheet, self.book))
                raised.add(step.stat)
        return ends

    def _could_start(self, place: Place[S], sheet: Sheet) -> bool:
        """Whether, from this sheet, it is the same step that it is in its place."""
        then = place if sheet == place.sheet else self.place_on(sheet, place.training)
        return then.stands and not then.reasons and same_pip(place.quote.start, place.quote.inherited, then.quote)

    def could_finish_at_once(self, offered: Quote) -> bool:
        return self.free_days >= offered.days

    def has_days_to_finish(self, place: Place[S]) -> bool:
        return not place.training.paused and self.days_for(place.training) >= place.days_left

    def awaits_roll(self, training: S) -> bool:
        return training.ends_in_a_roll(self.book.rules) and not training.days_left and not self.hold_on(training)

    def picks_for(self, place: Place[S]) -> list[str]:
        """The powers that this step could bring."""
        step, teacher = place.training.step, place.training.teacher
        if not teacher or not step.takes_a_pick or any(reason.rule == Rule.NO_ACCESS for reason in place.reasons):
            return []
        quotes = {
            power: self.quote(replace(step, power=power), teacher, place.sheet)
            for power in self.teacher_sheet(teacher).powers
        }
        return [power for power, quoted in quotes.items() if all(r.about != "power" for r in quoted.reasons)]
