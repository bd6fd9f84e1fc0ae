"""What hangs on a roll. A Character Point may come after the dice, so each stake can be settled again."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from campaigns.refusal import Refusal
from characters.models import Character, Currency
from d6.circumstances import Answers
from d6.effects import Does
from d6.pools import Pool, Term, Working
from d6.power_use import Use, succeeds
from d6.powers import Power
from d6.words import sentence
from d6.wounds import Wound, harm_from, healed_naturally
from play.harm import lash_back, suffer
from play.models import Question
from play.models.state import restored, stored
from play.turn import Turn


class Stake(ABC):
    @abstractmethod
    def settle(self, turn: Turn, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        """Change the turn's condition and say what happened. `earlier` are the totals before a die was bought."""


@dataclass(frozen=True)
class Hit(Stake):
    damage: int
    on_stun: bool

    def settle(self, turn: Turn, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        harm = harm_from(self.damage, totals[0], turn.actor.book.rules, on_stun=self.on_stun)
        turn.say(f"Damage {self.damage} against {totals[0]}: {harm.label}.")
        suffer(turn, harm)


@dataclass(frozen=True)
class Healing(Stake):
    resting_since: int

    def settle(self, turn: Turn, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        _recover(turn, healed_naturally(turn.condition.wound, totals[0]), self.resting_since)


@dataclass(frozen=True)
class Medpac(Stake):
    difficulty: int

    def settle(self, turn: Turn, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        _recover(turn, Wound(turn.condition.wound - (totals[0] >= self.difficulty)), turn.day)


def _recover(turn: Turn, wound: Wound, day: int) -> None:
    was = turn.condition.wound
    turn.say(f"Still {was.label}." if wound is was else f"{'Better' if wound < was else 'Worse'}: now {wound.label}.")
    turn.condition = turn.condition.with_wound(wound, day)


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

    def settle(self, turn: Turn, totals: Sequence[int], earlier: Sequence[int] | None) -> None:
        actor = turn.actor
        if not (power := actor.book.powers.get(self.power)):
            raise Refusal(f"{self.power} is no longer in this campaign.")
        use = Use(power, self.answers, self.purpose, self.slowly, self.attribute, self.hours, self.target_scale)
        if any(roll.while_up for roll in use.rolls):
            # What is thrown is what was lifted: the roll goes on from the power's own circumstances.
            use = replace(use, answers={**last_answers(turn.character, power), **self.answers})
        totals = self._by_skill(totals)
        made = succeeds(totals, self.difficulties)
        margin = use.margin(totals, self.difficulties)
        turn.condition = use.leaves(actor, margin if made else None, turn.day, totals[-1])

        active = None if self.purpose else turn.condition.active(power.name)
        turn.say(f"{use.title} {'fails' if not made else 'is up' if active and power.takes_upkeep else 'succeeds'}.")
        if actor.trance and not turn.actor.trance and not made:
            turn.say("The trance ends.")
        if made and active and (replaced := actor.condition.active(power.name)) and not power.takes_upkeep:
            lash_back(turn, power.name, actor.backlash(replaced))
        for column, cell in use.results(totals, self.difficulties).items():
            turn.say(f"{column}: {cell.rstrip('.')}.")
        if turn.condition.wound is not actor.condition.wound:
            lasting = ", with a lasting injury to choose" if actor.condition.wound is Wound.KILLED else ""
            turn.say(f"Now {turn.condition.wound.label}{lasting}.")
        if made and active and turn.actor.trance:
            turn.say("In a trance until you come out of it.")
        if made and active and not power.results:
            for running in turn.actor.effects_of(active, power):
                turn.say(f"{sentence(str(running))}.")
        earlier = self._by_skill(earlier) if earlier else None
        if made and not use.purpose and not (earlier and succeeds(earlier, self.difficulties)):
            take_costs_of_success(turn, use)
        thrown = use.damage(actor, earlier, self.difficulties).pool if earlier else Pool()
        self._deal(turn, use, use.damage(actor, totals, self.difficulties), thrown)

    def _by_skill(self, totals: Sequence[int]) -> list[int]:
        """A skill that needs no roll has made none, and any rolls past the last skill's are damage."""
        rolled = iter(totals)
        return [next(rolled) if difficulty else 0 for difficulty in self.difficulties]

    def _deal(self, turn: Turn, use: Use, damage: Working, thrown: Pool) -> None:
        """Where a bought die has reached a higher row, only the dice that it gains are still to be thrown."""
        if damage.pool and (use.power.has(Does.DEALS_DAMAGE) or damage.terms[1:]):  # else its table has said so
            turn.say(f"It does {damage.pool} of damage.")
        if self.real_dice or (left := damage.pool + -thrown).fault:
            return
        if thrown:
            turn.throw(f"more {use.power.name} damage", Working((Term("", left),)), wild=False)
        else:
            turn.throw(f"{use.power.name} damage", damage)


def last_answers(character: Character, power: Power) -> Answers:
    last = character.moves.filter(stake__terms__power=power.name, stake__terms__purpose="").last()
    return last.stake["terms"]["answers"] if last and last.stake else {}


def take_costs_of_success(turn: Turn, use: Use) -> None:
    turn.amounts[Currency.FP] -= use.power.force_points
    ask_about_risks(turn, use)


def ask_about_risks(turn: Turn, use: Use) -> None:
    for risk in use.risks:
        text = f"used {use.title}, which brings {risk.points} DSP on this condition: “{risk.condition}”."
        turn.ask_the_gm(Question.Kind.CONDITION, text, risk.points)


_KINDS: dict[str, type[Stake]] = {"hit": Hit, "healing": Healing, "medpac": Medpac, "power": PowerUse}


def settle(turn: Turn, stake: Hit | Healing | Medpac | PowerUse, totals: Sequence[int]) -> None:
    kind = next(name for name, kind in _KINDS.items() if isinstance(stake, kind))
    turn.move.stake = {"kind": kind, "terms": asdict(stake), "condition": stored(turn.condition)}
    stake.settle(turn, totals, None)


def settle_again(turn: Turn, stake: dict[str, Any], totals: Sequence[int], earlier: Sequence[int]) -> None:
    turn.condition = restored(stake["condition"])
    _KINDS[stake["kind"]](**stake["terms"]).settle(turn, totals, earlier)
