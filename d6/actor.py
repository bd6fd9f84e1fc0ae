"""A character in play: the sheet, the armor worn and the condition, read together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from d6.condition import Active, Condition, Imposed
from d6.dark_side import is_lured
from d6.dice import dice_in
from d6.effects import HEALING_ROLLS, Does, Effect, Given, Size, Starts, reached
from d6.pools import Pool
from d6.powers import DroppedBy, Power
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.species import Bonus
from d6.words import counted, listed
from d6.wounds import KNOCKED_OUT_FOR, Harm, Wound

A_POWER = "a power"  # that the players can't name
_ENDED_BY = {DroppedBy.STUN: Harm.STUNNED, DroppedBy.WOUND: Harm.KNOCKED_OUT}


class Running(NamedTuple):
    """An effect that applies now."""

    active: Active
    effect: Effect
    worth: Pool

    @classmethod
    def of(cls, imposed: Imposed) -> "Running":
        does, subject = imposed.does, imposed.subject
        effect = Effect(
            does=does,
            amount=Size(imposed.worth) if does.takes_amount else None,
            skill=subject * does.takes_skill,
            note=subject * (does is Does.IS_NOTED),
        )
        power = "power" if imposed.power.lower() == A_POWER else imposed.power
        return cls(Active(f"{imposed.source}'s {power}", imposed.since), effect, imposed.worth)

    def __str__(self) -> str:
        if self.effect.does is Does.BACKLASH:
            return "hurts when it ends"
        phrase = self.effect.phrase.replace("a chosen attribute", self.active.attribute.title())
        return phrase.replace("adds", self.worth.signed, 1)


@dataclass(frozen=True)
class Actor:
    sheet: Sheet
    book: Rulebook
    condition: Condition = field(default_factory=Condition)
    dark_side_points: int = 0
    protection: Mapping[str, int] = field(default_factory=dict)  # pips, against "physical" and "energy"
    hindrance: Mapping[str, int] = field(default_factory=dict)  # pips that each attribute loses

    def being(self, condition: Condition) -> "Actor":
        return self if condition is self.condition else replace(self, condition=condition)

    @property
    def is_lured(self) -> bool:
        return is_lured(self.sheet, self.dark_side_points)

    @cached_property
    def species_bonuses(self) -> tuple[Bonus, ...]:
        species = self.book.species_of(self.sheet)
        return species.bonuses if species else ()

    @cached_property
    def powers(self) -> list[tuple[Active, Power]]:
        """What is up, unless it has since left the sheet or the campaign."""
        held = (active for active in self.condition.powers if self.sheet.knows(active.power))
        return [(active, self.book.powers[active.power]) for active in held if active.power in self.book.powers]

    @property
    def trance(self) -> Active | None:
        return next((active for active, _ in self.powers if active.in_trance), None)

    def upkeep(self, power: Power) -> int:
        """The dice that keeping it up costs on everything else."""
        if not power.takes_upkeep:
            return 0
        return len(power.skills) if self.book.rules.upkeep_per_skill else 1

    def effects(self, does: Does) -> list[Running]:
        return [running for running in self._running if running.effect.does is does]

    @cached_property
    def _running(self) -> list[Running]:
        raised = (running for active, power in self.powers for running in self.effects_of(active, power))
        condition = self.condition
        spent = Does.SPEEDS_HEALING if condition.hastened_rolls >= HEALING_ROLLS else None
        imposed = (
            Running.of(each) for each in condition.imposed if each.since <= condition.round and each.does is not spent
        )
        return [*self._standing(), *raised, *imposed]

    def _standing(self) -> Iterator[Running]:
        for power in filter(None, map(self.book.powers.get, self.sheet.powers)):
            for effect in power.standing_effects:
                if not power.usable_by.bars(fallen=self.sheet.fallen):
                    yield Running(Active(power.name, since=0), effect, self.worth(effect))

    def effects_of(self, active: Active, power: Power) -> Iterator[Running]:
        age = self.condition.round - active.since
        for effect in reached(power.raised_effects, active.margin):
            begun = age > 0 or effect.starts is not Starts.NEXT_ROUND
            in_phase = not power.is_trance or active.in_trance != (effect.starts is Starts.AFTER_TRANCE)
            spent = 0 < effect.span <= age - active.bought_rounds
            if effect.does.lasts and begun and in_phase and not spent:
                yield Running(active, effect, self.worth(effect, Given(active.margin, active.total)))

    def worth(self, effect: Effect, given: Given = Given()) -> Pool:  # noqa: B008 (it is frozen)
        if not (amount := effect.amount):
            return Pool()
        worth = amount.worth(self.sheet, self.dark_side_points, given)
        if amount.skill != "willpower" or amount.per:
            return worth
        battered = (each.worth for each in self.condition.imposed if each.subject == amount.skill)
        return max(Pool(), sum(battered, worth), key=lambda pool: pool.dice)

    def after_concentrating(self) -> Condition:
        """A bonus to a lone action is gone after any, but still costs that one's damage a die."""
        condition = self.condition
        for running in self.effects(Does.ADDS_TO_ONE_ACTION):
            condition = replace(condition.without(running.active.power), concentrated=True)
        return condition

    def is_concentrating(self, *, besides: str) -> bool:
        return any(each.active.power != besides for each in self.effects(Does.ADDS_TO_ONE_ACTION))

    def backlash(self, active: Active) -> Pool:
        """The damage that the end of this power does to its user, if any."""
        each = sum((running.worth for running in self.effects(Does.BACKLASH) if running.active == active), Pool())
        return each * (active.hours // 2)

    @property
    def feels_pain(self) -> bool:
        return not (self.condition.pain_eased or self.effects(Does.IGNORES_PAIN))

    @property
    def is_down(self) -> bool:
        """As the condition has it, but knowing whether a power that is up does hold off the pain."""
        return self.condition.is_down or (self.condition.is_felled and self.feels_pain)

    @property
    def helplessness(self) -> str:
        """Why they cannot act, if they cannot."""
        condition = self.condition
        if self.trance:
            return f"deep in {self.trance.power}"
        if held := self.effects(Does.CANNOT_ACT):
            return f"held by {held[0].active.power}"
        if condition.wound is Wound.KILLED or (self.feels_pain and condition.wound >= Wound.INCAPACITATED):
            return condition.wound.label
        return "unconscious" if condition.knocked_out and self.feels_pain else ""

    @property
    def has_use_for_points(self) -> bool:
        """The dead have one only for a power that may yet save them."""
        known = filter(None, map(self.book.powers.get, self.sheet.powers))
        return not self.condition.wound.is_fatal or any(power.has(Does.REDUCES_INJURY) for power in known)

    def after_harm(self, harm: Harm, day: int) -> Condition:
        """Take a hit: the stun or the wound, and the powers that it drops."""
        condition, braced = self.condition, bool(self.effects(Does.IGNORES_STUNS))
        if harm is Harm.UNHARMED or (braced and harm is Harm.STUNNED):
            return condition
        if harm is Harm.STUNNED or (braced and harm is Harm.KNOCKED_OUT):
            stuns = (*condition.stuns, condition.round)
            out = not braced and len(stuns) >= dice_in(self.sheet.attribute("strength"))
            condition = replace(condition, stuns=stuns, knocked_out=condition.knocked_out or out)
        elif harm is Harm.KNOCKED_OUT:
            condition = replace(condition, knocked_out=True)
        for active, power in self.powers:
            if power.takes_upkeep and power.dropped_by is DroppedBy.FAILED_ROLL:
                condition = condition.with_power(replace(active, shaken=True))
            elif power.takes_upkeep and self._drops(power, harm):
                condition = condition.without(power.name)
        if harm >= Harm.WOUNDED:  # whoever holds off their pain must roll again
            imposed = tuple(each for each in condition.imposed if each.does is not Does.IGNORES_PAIN)
            condition = replace(condition, prone=True, halted=True, imposed=imposed)
            if condition.wound is Wound.MORTALLY_WOUNDED and condition.dying_since is None:
                condition = replace(condition, dying_since=condition.round, death_rolls=0)
        return replace(condition, pain_eased=False, raising=None).with_wound(condition.wound.after(harm), day)

    def harm_in_words(self, harm: Harm, now: Condition) -> Iterator[str]:
        """What follows from a hit that leaves them as `now`."""
        was = self.condition
        if harm and now == was:
            yield "It makes no difference."
        if now.knocked_out and not was.knocked_out:
            why = f"That is {counted(len(now.stuns), 'stun')}: unconscious" if harm is Harm.STUNNED else "Unconscious"
            spared = "" if self.being(now).feels_pain else ", but only if the power that holds off the pain drops"
            yield f"{why} for {KNOCKED_OUT_FOR} minutes{spared}."
        if now.wound is not was.wound and now.wound.label != harm.label:
            yield f"Now {now.wound.label}."
        if now.dying_since is not None and was.dying_since is None:
            yield "A death roll comes with each new round."
        if dropped := [active.power for active in was.powers if not now.active(active.power)]:
            yield f"Dropped: {listed(dropped)}."
        yield from (f"Roll again for {active.power}." for active in now.powers if active.shaken)

    def _drops(self, power: Power, harm: Harm) -> bool:
        if power.dropped_by is DroppedBy.INCAPACITATION:
            return harm >= Harm.WOUNDED and self.condition.wound.after(harm) >= Wound.INCAPACITATED
        return harm >= _ENDED_BY[power.dropped_by]
