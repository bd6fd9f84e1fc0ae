"""Three steps that a character could ask for now, each with its reason."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain

from characters.plans.outlook import Outlook
from characters.plans.prospects import Prospects
from characters.sheet.character import Character
from characters.training.lookahead import MOST_STEPS
from characters.training.models import Queue
from characters.training.options import best_teacher
from d6.difficulty import Level
from d6.odds import chance, percent
from d6.pools import Pool
from d6.stats import Kind, Stat, parent_skill
from d6.training import Advance, Quote, Step
from d6.training.limits import darkens_teacher
from d6.training.steps import title
from d6.words import counted, listed

HOW_MANY = 3
RAISED_BY_PIPS = (Kind.SKILL, Kind.SPECIALIZATION, Kind.ADVANCED, Kind.FORCE)
EVERYONE_ROLLS = ("dodge", "blaster", "search")  # for a sheet with no skill trained

# By the name of what was rolled: how often against each difficulty. None is a roll that named none.
Rolled = Mapping[str, Counter[int | None]]


@dataclass(frozen=True)
class Suggestion:
    step: Step
    teacher: Character | None
    quote: Quote
    reason: str = ""

    @property
    def title(self) -> str:
        return title(self.step, self.quote.start, self.quote.end)

    def overlaps(self, other: "Suggestion") -> bool:
        return self.step.stat == other.step.stat or bool(self.step.power and self.step.power == other.step.power)


class Suggestions:
    """Each is affordable by itself, and none rests on another."""

    def __init__(self, queue: Queue, rolled: Rolled, pinned: Outlook | None) -> None:
        self.queue, self.rolled, self.pinned = queue, rolled, pinned

    @cached_property
    def best(self) -> list[Suggestion]:
        """One of each kind, and then more pips and powers for any kind that has none."""
        if len(self.queue.steps) >= MOST_STEPS:
            return []
        chosen: list[Suggestion] = []
        pips, powers = self._pips(), iter(self._powers)
        for source in (self._next_of_the_plan(), pips, powers, *[chain(pips, powers)] * HOW_MANY):
            if len(chosen) < HOW_MANY and (new := next((s for s in source if not any(map(s.overlaps, chosen))), None)):
                chosen.append(new)
        return chosen

    def _offer(self, step: Step, teacher: Character | None) -> Suggestion | None:
        """Unless it can't be had, would wait for another adventure, or would give its teacher a Dark Side Point."""
        queue = self.queue
        step, quote = queue.offer(step, teacher)
        pick = queue.book.next_pick(queue.final_sheet, step.power)
        darkens = queue.risks_teacher(step, teacher) and darkens_teacher(step, quote.start, pick)
        fits = quote.allowed and quote.character_points <= max(0, queue.points_left)
        return Suggestion(step, teacher, quote) if fits and not darkens and not queue.is_second_pip(step) else None

    def _next_of_the_plan(self) -> Iterator[Suggestion]:
        if (outlook := self.pinned) and outlook.affordable:
            lesson = outlook.affordable[0]
            step, quote = self.queue.offer(lesson.step, teacher := outlook.teacher_of(lesson))
            yield Suggestion(step, teacher, quote, f"Next in your plan for {outlook.goal}.")

    # The pip that raises the odds most, for its price

    def _pips(self) -> Iterator[Suggestion]:
        """What has been rolled comes first. After that, each trained skill counts as one Moderate roll."""
        book, sheet = self.queue.book, self.queue.final_sheet
        trained = [stat for stat in sheet.stats if stat.kind in RAISED_BY_PIPS]
        by_name = {stat.name: stat for stat in (*(skill.stat for skill in book.skills.values()), *trained)}
        rolled: dict[Stat, Counter[int | None]] = {}
        for name, rolls in self.rolled.items():
            if stat := by_name.get(name) or by_name.get(parent_skill(name)):
                rolled[stat] = rolled.get(stat, Counter()) + rolls
        yield from self._ranked(rolled)
        usual = [*trained, *(by_name[name] for name in EVERYONE_ROLLS if name in by_name)]
        yield from self._ranked({stat: Counter() for stat in usual})

    def _ranked(self, rolled: Mapping[Stat, Counter[int | None]]) -> Iterator[Suggestion]:
        worth: dict[Suggestion, Fraction] = {}
        for stat, rolls in rolled.items():
            if not (pip := self._pip(stat)) or not pip.quote.start:
                continue
            before, after = (self._odds(rating, rolls) for rating in (pip.quote.start, pip.quote.end))
            change, reason = f"Your odds on that go from {percent(before)} to {percent(after)}.", ""
            if (times := rolls.total()) and percent(before) != percent(after):
                # Some rolls, such as attacks, store no difficulty.
                odds = self._best_case(pip.quote.start, pip.quote.end) if None in rolls else change
                reason = f"Rolled {'once' if times == 1 else f'{times} times'} lately. {odds}"
            worth[replace(pip, reason=reason)] = (after - before) * max(1, times) / max(1, pip.quote.character_points)
        for pip in sorted(worth, key=lambda pip: (-worth[pip], pip.title)):
            yield replace(pip, reason=pip.reason or self._best_case(pip.quote.start, pip.quote.end))

    def _best_case(self, *ratings: int) -> str:
        """Where a pip helps most. Against a number far from the rating it changes nothing that shows."""
        pick = self.queue.book.rules.pick
        odds = {level: [self._odds(each, Counter([level.number(pick)])) for each in ratings] for level in Level}
        level, (before, after) = max(odds.items(), key=lambda each: each[1][1] - each[1][0])
        return f"Your odds against {level.label} go from {percent(before)} to {percent(after)}."

    def _pip(self, stat: Stat) -> Suggestion | None:
        """A taught pip of the Force takes the best power with it, or that would be lost."""
        step = Step(Advance(stat.kind), stat.name, used=stat.name in self.queue.character.used_skills)
        with_a_power = (way for way in self._powers if way.step.stat == stat)
        return next(with_a_power, None) or self._offer(step, best_teacher(self.queue, step))

    def _odds(self, rating: int, rolls: Counter[int | None]) -> Fraction:
        rules, pool, rolls = self.queue.book.rules, Pool.of(rating), rolls or Counter([None])
        if pool.fault:
            return Fraction(0)
        usual = Level.MODERATE.number(rules.pick)
        made = sum((chance(pool, number or usual, rules.wild) * times for number, times in rolls.items()), Fraction(0))
        return made / rolls.total()

    # The power on offer that opens the most

    @cached_property
    def _powers(self) -> list[Suggestion]:
        queue, prospects = self.queue, Prospects(self.queue, with_teachers=True)
        powers, sheet = queue.book.powers, queue.final_sheet
        unknown = {name: each for name, each in powers.items() if not (sheet.knows(name) or each.dark_side_points)}
        opens = Counter(name for each in unknown for name in powers.prerequisites(each))
        offers = []
        for power in unknown.values():
            if not all(map(sheet.knows, power.requires)):
                continue
            nearest = [name for name in powers.leads_to(power.name) if name in unknown][:2]
            reason = power.summary
            if count := opens[power.name]:
                such_as = ", such as" if count > len(nearest) else ":"
                reason = f"{power.name} leads to {counted(count, 'more power')}{such_as} {listed(nearest)}."
            ways = (self._offer(way.step, way.teacher) for way in prospects.ways(power))
            offers += [replace(way, reason=reason) for way in ways if way]
        # Of two ways to one power, a pip is worth more than the power alone.
        return sorted(offers, key=lambda way: (-opens[way.step.power], way.step.kind != Advance.FORCE))
