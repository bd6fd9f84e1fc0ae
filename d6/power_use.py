"""Using a power: what has to be rolled, the odds of it all, and what comes of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from math import prod

from d6.actor import Actor
from d6.checks import Check, scale_term
from d6.circumstances import AnswerError, Answers, OneOf, Question
from d6.condition import Active, Condition, Raising
from d6.dark_side import Lure
from d6.effects import DICE_OF_DAMAGE, HEALING_ROLLS, THE_ROLL, Does, Effect, Given, reached
from d6.gear import parse_damage
from d6.odds import HIGHEST_DIFFICULTY, chance
from d6.pools import Pool, Term, Working
from d6.power_results import Lookup
from d6.power_rolls import Difficulty, Roll, questions_of, set_by_the_gm
from d6.powers import DarkSideRisk, Power
from d6.refusal import Code, Refusal
from d6.stats import Kind, Stat
from d6.words import counted
from d6.wounds import Wound

# A power that asks this is for the hurt, so it can be used by someone who could do nothing else.
OWN_INJURY = "Your injury"
OWN_SIDE = "You are"
THEIR_INJURY = "Their injury"
TARGETS = "Targets"
USUAL_PROXIMITY = "In sight"


@dataclass(frozen=True)
class RollToMake:
    """One of a use's rolls."""

    check: Check
    working: Working
    difficulty: Difficulty
    chance: Fraction


@dataclass(frozen=True)
class Use:
    """One attempt at a power or, given its purpose, at one of the power's further rolls."""

    power: Power
    answers: Answers = field(default_factory=dict)
    purpose: str = ""
    slowly: bool = False  # one skill a round
    attribute: str = ""
    hours: int = 0
    target_scale: str = "character"
    in_fight: bool = False  # which counts actions, and owns the round
    targets: int = 0
    enemy_attribute: str = ""
    skills: tuple[str, ...] = ()

    lure: Lure | None = None
    refusal_levels: int = 1
    modifier: Pool = field(default_factory=Pool)
    numbers: Mapping[str, int] = field(default_factory=dict)  # difficulties that the GM has set, by skill

    @property
    def title(self) -> str:
        return f"{self.power.name}: {self.purpose}" if self.purpose else self.power.name

    @property
    def rolls(self) -> tuple[Roll, ...]:
        return tuple(roll for roll in self.power.all_rolls if roll.purpose == self.purpose)

    @property
    def questions(self) -> tuple[Question, ...]:
        own = questions_of(self.rolls)
        deciding = {each.when.ask for each in own if each.when} | {lookup.ask for lookup in self.lookups}
        deciding -= {question.ask for question in own}
        return (*(question for question in questions_of(self.power.rolls) if question.ask in deciding), *own)

    @property
    def lookups(self) -> list[Lookup]:
        return [lookup for lookup in self.power.lookups if lookup.purpose == self.purpose]

    @property
    def actions(self) -> int:
        """A power that serves one action shares its round with that action."""
        if self.purpose:
            return max(roll.actions for roll in self.rolls)
        serves_an_action = self.power.shares_round or self.power.has(Does.ADDS_TO_ONE_ACTION)
        return (1 if self.slowly else len(self.rolls)) + serves_an_action

    @property
    def is_paced(self) -> bool:
        """Whether each roll waits for a round of the fight's."""
        return self.slowly and self.in_fight

    def so_far(self, condition: Condition) -> Raising:
        raising = condition.raising
        is_this = (
            raising and self.is_paced and raising.power == self.power.name and len(raising.totals) < len(self.rolls)
        )
        return raising if raising and is_this else Raising(self.power.name)

    def rolls_due(self, condition: Condition) -> tuple[Roll, ...]:
        return self.rolls[len(self.so_far(condition).totals) :][:1] if self.is_paced else self.rolls

    def in_full(
        self, condition: Condition, totals: Sequence[int], difficulties: Sequence[int]
    ) -> tuple[list[int], list[int]]:
        """Those of the rolls due, between those of earlier rounds and a 0 for each that is still to come."""
        earlier = self.so_far(condition)
        to_come = [0] * (len(self.rolls) - len(earlier.totals) - len(totals))
        return [*earlier.totals, *totals, *to_come], [*earlier.difficulties, *difficulties, *to_come]

    def half_raised(self, actor: Actor, totals: Sequence[int], difficulties: Sequence[int]) -> Condition | None:
        """The user's condition, if this round's roll was made and another must follow."""
        condition, earlier = actor.condition, self.so_far(actor.condition)
        if self.rolls_due(condition)[-1] is self.rolls[-1] or not succeeds(totals, difficulties):
            return None
        raising = Raising(
            earlier.power, condition.round, (*earlier.totals, *totals), (*earlier.difficulties, *difficulties)
        )
        return replace(condition.after_acting(), raising=raising)

    @property
    def risks(self) -> list[DarkSideRisk]:
        return [risk for risk in self.power.dark_side_risks if self.purpose in risk.purposes]

    def tempts(self, actor: Actor) -> bool:
        return actor.is_lured and any(roll.skill in actor.book.force_skills for roll in self.rolls)

    def require_possible(self, actor: Actor) -> None:
        if obstacles := list(self.obstacles(actor)):
            raise Refusal(*map(str, obstacles), code=obstacles[0].code)

    def obstacles(self, actor: Actor) -> Iterator[Refusal]:
        """Why it can't be tried, whatever the dice."""
        power, sheet = self.power, actor.sheet
        if not sheet.knows(power.name):
            yield Refusal(f"{sheet.name} hasn't learned {power.name}.", code=Code.NOT_LEARNED)
        if power.usable_by.bars(fallen=sheet.fallen) and not self.purpose:
            who, can = ("Those", "cannot") if sheet.fallen else ("Only those", "can")
            yield Refusal(f"{who} who have fallen to the dark side {can} use {power.name}.")
        for roll in self.rolls:
            if roll.skill in actor.book.force_skills and not sheet.force(roll.skill):
                text = f"{power.name} uses {roll.skill}, which {sheet.name} hasn't learned."
                yield Refusal(text, code=Code.NOT_LEARNED)
        can_be_up = power.takes_upkeep or power.is_trance  # a campaign may have changed that
        if can_be_up and any(roll.while_up for roll in self.rolls) and not actor.condition.active(power.name):
            yield Refusal(f"{power.name} is not up. Use it first.", code=Code.NOT_RUNNING)
        if self.targets > 1 and not power.many_targets:
            yield Refusal(f"{power.name} takes one target at a time.", code=Code.INVALID)
        if self.targets and not self.given(0).dice_of_damage and any(each.asks_for_dice for each in self.effects(0)):
            yield Refusal(f"Give a number for “{DICE_OF_DAMAGE}”.", code=Code.INVALID)
        if self._does_to_its_user(Does.SPEEDS_HEALING) and actor.condition.hastened_rolls >= HEALING_ROLLS:
            text = f"{sheet.name} has made today's {HEALING_ROLLS} healing rolls. Use {power.name} again tomorrow."
            yield Refusal(text, code=Code.TOO_SOON)
        if actor.helplessness and not self._works_while_helpless(actor):
            yield helpless(actor)
        elif self.so_far(actor.condition).round == actor.condition.round:
            yield Refusal(f"The next roll for {power.name} comes in the next round.", code=Code.TOO_SOON)
        elif self._takes_actions(actor):
            condition, needed = actor.condition, len(self.rolls_due(actor.condition))
            may_yet_declare = condition.actions_left and not condition.turns
            if needed > condition.actions_left and not may_yet_declare:
                yield out_of_actions(sheet.name, condition, needed)

    def _does_to_its_user(self, does: Does) -> bool:
        return not self.purpose and any(effect.does is does for effect in self.power.raised_effects)

    def _takes_actions(self, actor: Actor) -> bool:
        """Coping with a wound takes none, or the wound would have left none to do it with."""
        return self.in_fight and not (actor.condition.halted and self._works_while_helpless(actor))

    def _works_while_helpless(self, actor: Actor) -> bool:
        if held := actor.trance or next((each.active for each in actor.effects(Does.CANNOT_ACT)), None):
            is_its_own = bool(self.purpose) and held.power == self.power.name
            return is_its_own or (not actor.trance and self._does_to_its_user(Does.REDUCES_INJURY))
        if self._does_to_its_user(Does.REDUCES_INJURY):
            return True
        return actor.condition.wound is not Wound.KILLED and any(each.ask == OWN_INJURY for each in self.questions)

    def steps(self, actor: Actor) -> list[RollToMake]:
        """Raises AnswerError."""
        rules, steps = actor.book.rules, []
        harder = self.refusal_levels if self.lure is Lure.REFUSED and self.tempts(actor) else 0
        for roll in self.rolls_due(actor.condition):
            check = self._check(roll, actor)
            working = check.working(actor)
            if number := self.numbers.get(roll.skill):
                difficulty = set_by_the_gm(number, pick=rules.pick, harder=harder)
            else:
                difficulty = roll.difficulty(self.answers, pick=rules.pick, harder=harder)
            if difficulty.number > HIGHEST_DIFFICULTY:
                raise AnswerError("", f"That difficulty is past the limit of {HIGHEST_DIFFICULTY:,}.")
            odds = Fraction(0) if working.pool.fault else chance(working.pool, difficulty.number, rules.wild)
            steps.append(RollToMake(check, working, difficulty, odds if difficulty.number else Fraction(1)))
            if self.slowly:
                actor = actor.being(actor.condition.next_round())
        return steps

    def _check(self, roll: Roll, actor: Actor) -> Check:
        skill, raising = actor.book.skills.get(roll.skill), "" if self.purpose else self.power.name
        alone = self.slowly and roll is not self.rolls[-1]
        reactions = actor.condition.done * (self.in_fight and not actor.condition.turns)
        return Check(
            f"{self.title} ({roll.skill})",
            skill.stat if skill else Stat(Kind.FORCE, roll.skill),
            actions=(1 if alone else self.actions) + max(reactions, actor.is_concentrating(besides=raising)),
            raising=raising,
            lure=self.lure,
            modifier=self.modifier,
            extra=(Term("further targets", Pool(-self.power.dice_per_further_target * max(self.targets - 1, 0))),),
        )

    @property
    def deciding(self) -> int:
        """The index of the roll that its effects go by: the one that its result table reads, or else the last."""
        read = [table.skill for table in self.power.results if table.purpose == self.purpose]
        return next((index for index, roll in enumerate(self.rolls) if roll.skill in read), -1)

    def margin(self, totals: Sequence[int], difficulties: Sequence[int]) -> int:
        return totals[self.deciding] - difficulties[self.deciding]

    def least_margin(self, *, ally: bool) -> int:
        """What it takes to do anything to a target on this side."""
        effects = (each for each in self.power.further_effects if each.fits(self.answers) and not self.purpose)
        margins = (each.margin for each in effects if each.reaches(ally=ally) and each.does is not Does.LEAVES_OTHERS)
        return min(margins, default=0)

    def results(self, totals: Sequence[int], difficulties: Sequence[int]) -> dict[str, str]:
        """What the power's tables say. Once a roll has failed, only a table's row for that failure counts."""
        made = succeeds(totals, difficulties)
        results: dict[str, str] = {}
        for roll, total, difficulty in zip(self.rolls, totals, difficulties, strict=True):
            for table in self.power.results:
                if (table.skill, table.purpose) == (roll.skill, roll.purpose) and (made or total < difficulty):
                    results |= table.result(total, difficulty)
        for lookup in self.lookups if made else ():
            results |= lookup.result(self.answers)
        return results

    def effects(self, margin: int | None) -> tuple[Effect, ...]:
        """Those on others and for the GM to apply that a success by this margin brings, or with None a failure."""
        return reached(
            (each for each in self.power.further_effects if each.fits(self.answers) and not self.purpose), margin
        )

    def given(self, margin: int, total: int = 0) -> Given:
        return Given(
            margin, total, self.targets, dice if isinstance(dice := self.answers.get(DICE_OF_DAMAGE), int) else 0
        )

    def damage(self, actor: Actor, totals: Sequence[int], difficulties: Sequence[int]) -> Working:
        """What it does to its target, by its effects and its tables. It has no terms where that is nothing."""
        if not succeeds(totals, difficulties):
            return Working(())
        given, terms = self.given(self.margin(totals, difficulties), totals[-1]), []
        for each in self.effects(given.margin):
            if each.amount and each.does.deals_damage and not each.only_if:
                terms.append(Term("", actor.worth(each, given)))
                terms.append(scale_term(each.amount.scale, self.target_scale, favours_bigger=True))
        results = self.results(totals, difficulties)
        for column in (*(table.damage for table in self.power.results), *(each.damage for each in self.lookups)):
            if column in results:
                damage = parse_damage(results[column])
                terms.append(Term("", Pool.of(damage.bands[0])))
                terms.append(scale_term(damage.scale, self.target_scale, favours_bigger=True))
        return Working(tuple(term for term in terms if term.amount))

    def leaves(self, actor: Actor, margin: int | None, day: int, total: int = 0) -> Condition:
        """The user's condition afterwards. `margin` is None if any roll failed, and `total` is the last roll's."""
        power, condition = self.power, actor.condition
        active, spent = condition.active(power.name), len(self.rolls_due(condition))
        if self._takes_actions(actor):
            actions = max(condition.actions, self.actions + condition.done * (not condition.turns))
            condition = replace(condition, actions=actions, done=condition.done + spent, turns=condition.turns + 1)
        condition = replace(condition, raising=None)
        if self.purpose:
            wakes = any(roll.sustains if margin is None else roll.wakes for roll in self.rolls)
            if active and wakes and power.is_trance:
                return condition.with_power(replace(active, in_trance=False))
            return condition.without(power.name) if wakes else condition
        for _ in self.rolls[1:] if self.slowly and not self.in_fight else ():
            condition = condition.next_round()
        if power.shares_round:
            condition = replace(condition, actions=max(condition.actions, self.actions))
        if margin is None:
            return condition.without(power.name) if active and active.shaken else condition

        effects = reached(power.raised_effects, margin)
        if any(effect.does is Does.REDUCES_INJURY for effect in effects):
            condition = condition.with_wound(min(condition.wound, Wound.WOUNDED), day)
        if power.takes_upkeep and not active and any(effect.does is Does.CANNOT_ACT for effect in effects):
            condition = with_nothing_up(actor.being(condition))
        priority = total if any(effect.does is Does.CHOOSES_WHEN_TO_ACT for effect in effects) else None
        total *= any(effect.amount and effect.amount.skill == THE_ROLL for effect in effects)
        answers = (
            tuple(sorted(self.answers.items()))
            if power.takes_upkeep and (power.lookups or power.further_effects)
            else ()
        )
        if active and power.takes_upkeep:
            renewed = replace(active, margin=margin, attribute=self.attribute, shaken=False, answers=answers)
            return condition.with_power(replace(renewed, priority=priority, total=total))
        # From now on its skills are counted as upkeep, and must not count twice.
        if power.takes_upkeep and self._takes_actions(actor):
            condition = replace(condition, actions=condition.actions - spent, done=condition.done - spent)
        elif power.takes_upkeep and not self.slowly:
            condition = replace(condition, actions=max(condition.actions - len(self.rolls), 1))
        durations = [effect.span for effect in effects if effect.does.lasts]
        if not (power.takes_upkeep or durations):
            return condition
        rounds = 0 if power.takes_upkeep or not all(durations) else max(durations)
        actions = (spent if self.in_fight else self.actions) if power.takes_upkeep else 0
        raised = Active(power.name, condition.round, margin, rounds, attribute=self.attribute, hours=self.hours)
        raised = replace(raised, in_trance=power.is_trance, actions=actions, priority=priority, total=total)
        return condition.with_power(replace(raised, answers=answers))


def with_nothing_up(actor: Actor) -> Condition:
    return reduce(Condition.without, (power.name for _, power in actor.powers if power.takes_upkeep), actor.condition)


def succeeds(totals: Sequence[int], difficulties: Sequence[int]) -> bool:
    return all(total >= difficulty or not difficulty for total, difficulty in zip(totals, difficulties, strict=True))


def chance_of_all(steps: Sequence[RollToMake]) -> Fraction:
    return prod((step.chance for step in steps), start=Fraction(1))


def helpless(actor: Actor) -> Refusal:
    if actor.trance:
        way_out = "Come out of it first."
    elif held := actor.effects(Does.CANNOT_ACT):
        way_out = "End it first." if actor.condition.active(held[0].active.power) else "The GM can end that."
    elif actor.helplessness == "unconscious":
        way_out = "When they wake, tap “Come round”, on the sheet or under “Damage and healing”."
    else:
        way_out = "If they can act all the same, say so under “Damage and healing”."
    return Refusal(f"{actor.sheet.name} is {actor.helplessness}, and cannot act. {way_out}", code=Code.CANNOT_ACT)


def out_of_actions(name: str, condition: Condition, needed: int = 1) -> Refusal:
    left = counted(condition.actions_left, "action")
    text = f"That takes {counted(needed, 'action')}, and {name} has {left} left in this round. The GM can add more."
    if condition.halted:
        text = f"{name} has no more actions in this round, after a wound or a full reaction. They return when it ends."
    return Refusal(text, code=Code.NO_ACTIONS_LEFT)


def injury_of(condition: Condition) -> str:
    """As the powers' tables name it."""
    wound = Wound.WOUNDED if condition.wound is Wound.WOUNDED_TWICE else condition.wound
    return wound.label.capitalize() if wound else "Stunned"


def usual_answers(use: Use, actor: Actor, last_time: Answers) -> Answers:
    """Where a use's questions start: as last time, else at their simplest. What the sheet knows, it answers."""
    answers = dict(last_time)
    on_the_sheet = {OWN_INJURY: injury_of(actor.condition), OWN_SIDE: "Fallen" if actor.sheet.fallen else "Not fallen"}
    for table in (question for question in use.questions if isinstance(question, OneOf)):
        if table.ask in on_the_sheet:
            answers[table.ask] = on_the_sheet[table.ask]
        if answers.get(table.ask) not in table.choices:
            answers[table.ask] = USUAL_PROXIMITY if USUAL_PROXIMITY in table.choices else table.choices[0]
    return answers
