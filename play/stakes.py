"""What hangs on a roll. A Character Point may come after the dice, so each stake can be settled again."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db.models import Q

from campaigns.refusal import Code, Refusal
from characters.models import Character, Currency
from d6.circumstances import Answers
from d6.condition import Condition
from d6.pools import Pool, Term, Working
from d6.power_use import Use, succeeds
from d6.powers import Power
from d6.words import sentence
from d6.wounds import Wound, harm_from, healed_naturally
from play.acting import Act
from play.backlash import lash_back
from play.models import Question, State
from play.models.state import restored, stored


class Stake(ABC):
    @abstractmethod
    def settle(self, act: Act, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        """Change the turn's condition and say what happened. `earlier` are the totals before a die was bought."""


@dataclass(frozen=True)
class Hit(Stake):
    """As release 0.1.0 stored it."""

    damage: int
    on_stun: bool

    def settle(self, act: Act, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        actor = act.actor
        harm = harm_from(self.damage, totals[0], actor.book.rules, on_stun=self.on_stun)
        act.say(f"Damage {self.damage} against {totals[0]}: {harm.label}.")
        act.condition = actor.after_harm(harm, act.day)
        act.move.outcome += actor.harm_in_words(harm, act.condition)


@dataclass(frozen=True)
class Healing(Stake):
    resting_since: int

    def settle(self, act: Act, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        _recover(act, healed_naturally(act.condition.wound, totals[0]), self.resting_since)


@dataclass(frozen=True)
class Medpac(Stake):
    """As release 0.1.0 stored it."""

    difficulty: int

    def settle(self, act: Act, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        _recover(act, Wound(act.condition.wound - (totals[0] >= self.difficulty)), act.day)


def _recover(act: Act, wound: Wound, day: int) -> None:
    was = act.condition.wound
    act.say(f"Still {was.label}." if wound is was else f"{'Better' if wound < was else 'Worse'}: now {wound.label}.")
    act.condition = act.condition.with_wound(wound, day)


@dataclass(frozen=True)
class PowerUse(Stake):
    power: str
    purpose: str
    answers: Answers
    slowly: bool
    attribute: str
    hours: int
    difficulties: Sequence[int]
    real_dice: bool
    target_scale: str = "character"
    in_fight: bool = False

    def settle(self, act: Act, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        actor = act.actor
        if not (power := actor.book.powers.get(self.power)):
            raise Refusal(f"{self.power} is no longer in this campaign.", code=Code.GONE)
        use = Use(power, self.answers, self.purpose, self.slowly, self.attribute, self.hours, self.target_scale)
        use = replace(use, in_fight=self.in_fight)
        if len(use.rolls_due(actor.condition)) != len(self.difficulties):
            raise Refusal(f"{power.name} no longer has that roll.", code=Code.GONE)
        if any(roll.while_up for roll in use.rolls):
            # What is thrown is what was lifted: the roll goes on from the power's own circumstances.
            use = replace(use, answers={**last_answers(act.character, power), **self.answers})
        if condition := use.half_raised(actor, self._by_skill(totals), self.difficulties):
            act.condition = condition
            act.say(f"So far, so good. The next roll for {use.title} comes in the next round.")
            return
        totals, difficulties = use.in_full(actor.condition, self._by_skill(totals), self.difficulties)
        made = succeeds(totals, difficulties)
        margin = use.margin(totals, difficulties)
        act.condition = use.leaves(actor, margin if made else None, act.day, totals[-1])

        active = None if self.purpose else act.condition.active(power.name)
        act.say(f"{use.title} {'fails' if not made else 'is up' if active and power.takes_upkeep else 'succeeds'}.")
        if actor.trance and not act.actor.trance and not made:
            act.say("The trance ends.")
        if made and active and (replaced := actor.condition.active(power.name)) and not power.takes_upkeep:
            lash_back(act, power.name, actor.backlash(replaced))
        for column, cell in use.results(totals, difficulties).items():
            act.say(f"{column}: {cell.rstrip('.')}.")
        if act.condition.wound is not actor.condition.wound:
            lasting = ", with a lasting injury to choose" if actor.condition.wound is Wound.KILLED else ""
            act.say(f"Now {act.condition.wound.label}{lasting}.")
        if made and active and act.actor.trance:
            act.say("In a trance until you come out of it.")
        if made and active and not power.results:
            for running in act.actor.effects_of(active, power):
                act.say(f"{sentence(str(running))}.")
        earlier = use.in_full(actor.condition, self._by_skill(earlier), self.difficulties)[0] if earlier else None
        if made and not use.purpose and not (earlier and succeeds(earlier, difficulties)):
            take_costs_of_success(act, use)
        thrown = use.damage(actor, earlier, difficulties).pool if earlier else Pool()
        self._deal(act, use, use.damage(actor, totals, difficulties), thrown)

    def _by_skill(self, totals: Sequence[int]) -> list[int]:
        """A skill that needs no roll has made none, and any rolls past the last skill's are damage."""
        rolled = iter(totals)
        return [next(rolled) if difficulty else 0 for difficulty in self.difficulties]

    def _deal(self, act: Act, use: Use, damage: Working, thrown: Pool) -> None:
        """Where a bought die has reached a higher row, only the dice that it gains are still to be thrown."""
        if damage.pool and (
            any(each.does.deals_damage for each in use.power.effects) or damage.terms[1:]
        ):  # else its table has said so
            act.say(f"It does {damage.pool} of damage.")
        if self.real_dice or (left := damage.pool + -thrown).fault:
            return
        if thrown:
            act.throw(f"more {use.power.name} damage", Working((Term("", left),)), wild=False)
        else:
            points = 0 if act.condition.on_force_point else 2
            act.throw(f"{use.power.name} damage", damage, most_character_points=points)


def last_terms(character: Character, power: Power, *, standing: bool = False) -> dict[str, Any]:
    """What was answered and chosen when the power was last rolled. A `standing` roll has not been taken back."""
    alone = Q(stake__terms__power=power.name, stake__terms__purpose="")
    on_others = Q(scene__script__power=power.name, scene__script__purpose="", scene__script__granted="")
    moves = character.moves.filter(alone | on_others, Q(taken_back=False) if standing else Q())
    last = moves.values_list("stake__terms", "scene__script", "scene__outcome__reached").last()
    return {**(last[1] or last[0]), "reached": last[2] or []} if last else {}


def last_answers(character: Character, power: Power) -> Answers:
    """While it is up, a later attempt that failed has changed nothing."""
    active = State.of(character).condition.active(power.name)
    return dict(active.answers if active else ()) or last_terms(character, power, standing=True).get("answers") or {}


def terms_to_go_on(character: Character, use: Use, condition: Condition) -> dict[str, Any]:
    """Those of the earlier roll that this one follows from, if it does."""
    if any(roll.while_up for roll in use.rolls):
        return {"answers": last_answers(character, use.power)}
    is_begun = replace(use, slowly=True).so_far(condition).totals
    return last_terms(character, use.power, standing=True) if is_begun else {}


def take_costs_of_success(act: Act, use: Use) -> None:
    act.amounts[Currency.FP] -= use.power.force_points
    if not use.power.dark_side_points:  # or they were asked about with the attempt
        ask_about_risks(act, use)


def ask_about_risks(act: Act, use: Use) -> None:
    for risk in use.risks:
        text = f"used {use.title}, which brings {risk.points} DSP on this condition: “{risk.condition}”."
        act.ask_the_gm(Question.Kind.CONDITION, text, risk.points)


_KINDS: dict[str, type[Stake]] = {"hit": Hit, "healing": Healing, "medpac": Medpac, "power": PowerUse}


def settle(act: Act, stake: Healing | PowerUse, totals: Sequence[int]) -> None:
    kind = next(name for name, kind in _KINDS.items() if isinstance(stake, kind))
    act.move.stake = {"kind": kind, "terms": asdict(stake), "condition": stored(act.condition)}
    stake.settle(act, totals, None)


def settle_again(act: Act, stake: dict[str, Any], totals: Sequence[int], earlier: Sequence[int]) -> None:
    act.condition = restored(stake["condition"])
    _KINDS[stake["kind"]](**stake["terms"]).settle(act, totals, earlier)
