"""Small random planning cases, and an exhaustive search that knows the rules only through `quote` and `gain`."""

from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from d6.house_rules import HouseRules
from d6.planner import Goal, Needs, plan
from d6.planner.matching import match_picks, put_in_order
from d6.planner.problem import Problem, Teachers
from d6.powers import FORCE_SKILLS, Catalogue, Power
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import FORCE_SENSITIVE, Kind, Stat
from d6.training import Advance, Rule, Step, gain, quote

HOUSE_RULES = {
    "default": {},
    "pick per skill": {"pick_per_skill": True},
    "cheap powers": {"power_price": 2},
    "free powers": {"power_price": 0},
    "dear powers": {"power_price": 12},
    "powers only with pips": {"power_price": None},
    "pick per skill, only with pips": {"pick_per_skill": True, "power_price": None},
    "untaught powers": {"untaught_power_multiplier": 2},
    "cheap untaught skills": {"untaught_force_skill_price": 7},
    "dear untaught skills": {"untaught_force_skill_price": 20, "untaught_power_multiplier": 1},
    "pip multiplier": {"force_pip_multiplier": 2},
    "no training time": {"training_time": False},
    "short weeks": {"days_in_week": 1, "untaught_force_skill_price": 10},
    "one-pip limit": {"pip_limit": "all"},
}
# Refusals that no gain of the student's lifts, so the exhaustive search need not ask again.
FOR_GOOD = {Rule.OTHER_SKILL, Rule.TEACHER_LACKS_POWER, Rule.TEACHER_RATING, Rule.HOUSE_RULE, Rule.ALREADY_KNOWN}


def jedi(name, ratings, powers=(), picks=None, sensitive=True):
    stats = {Stat(Kind.FORCE, skill): rating for skill, rating in ratings.items()}
    stats |= {Stat(Kind.POWER, power): 1 for power in powers}
    stats |= {Stat(Kind.PICKS, power): made for power, made in (picks or {}).items()}
    return Sheet(name).with_values(stats | {FORCE_SENSITIVE: int(sensitive)})


@dataclass
class Case:
    goal: Goal
    student: Sheet
    teachers: list[Sheet]
    book: Rulebook

    def plan(self, **kwargs):
        return plan(self.goal, self.student, self.teachers, self.book, **kwargs)

    def is_met_by(self, sheet):
        high_enough = all(sheet.force(skill) >= rating for skill, rating in self.goal.skills.items())
        return high_enough and all(map(sheet.knows, self.goal.powers))

    def replay(self, found):
        """Take every step by the rules, at the planned price, and arrive."""
        sheet = self.student
        for lesson in found.lessons:
            teacher = None if lesson.teacher is None else self.teachers[lesson.teacher]
            assert quote(lesson.step, sheet, teacher, self.book) == lesson.quote
            assert lesson.quote.allowed
            sheet = sheet.with_values(gain(lesson.step, sheet, self.book))
        assert self.is_met_by(sheet)

    def exhaustive(self):
        """The least (CP, days) over every legal sequence of steps, or None. Dijkstra's search, over sheets."""
        book, tie = self.book, count()
        steps = [Step(Advance.SENSITIVITY), *(Step(Advance.POWER, power=name) for name in book.powers)]
        steps += [Step(Advance.FORCE, skill, name) for skill in book.force_skills for name in ("", *book.powers)]
        able = {
            step: [
                teacher
                for teacher in (*self.teachers, None)
                if not any(reason.rule in FOR_GOOD for reason in quote(step, self.student, teacher, book).reasons)
            ]
            for step in steps
        }
        # Pips alone never run out. Past every teacher and the goal, one more can't matter.
        top = {
            skill: max(self.goal.skills.get(skill, 1), *(teacher.force(skill) for teacher in self.teachers), 1)
            for skill in book.force_skills
        }
        frontier, seen = [(0, 0, next(tie), self.student)], set()
        while frontier:
            points, days, _, sheet = heappop(frontier)
            if self.is_met_by(sheet):
                return points, days
            if (key := frozenset(sheet.stats.items())) in seen:
                continue
            seen.add(key)
            for step in steps:
                if sheet.knows(step.power) or sheet.force(step.subject) >= top.get(step.subject, 1):
                    continue
                quotes = (quote(step, sheet, teacher, book) for teacher in able[step])
                for price, time in {(quoted.character_points, quoted.days) for quoted in quotes if quoted.allowed}:
                    after = sheet.with_values(gain(step, sheet, book))
                    heappush(frontier, (points + price, days + time, next(tie), after))
        return None


def random_powers(dice, skills, how_many):
    powers = []
    for name in "ABCDEFGH"[:how_many]:
        uses = dice.sample(skills, min(len(skills), dice.choice([1, 1, 2, 3])))
        requires = [power.name for power in powers if dice.random() < 0.4]
        powers.append(Power(name=name, skills=tuple(uses), requires=tuple(requires)))
    return Catalogue(powers)


def random_case(dice, rules, most_powers=4):
    """Students stand just under their teachers' ceilings, where the order of steps matters most."""
    skills = dice.sample([*FORCE_SKILLS, "foresight"], dice.choice([1, 2, 2, 2, 3]))
    powers = random_powers(dice, skills, dice.randint(2, most_powers))

    def some(chance):
        return [name for name in powers if dice.random() < chance]

    new = dice.sample(skills, min(len(skills), dice.choice([0, 0, 1, 1, 2])) if len(skills) < 3 else dice.randint(0, 1))
    ratings = {skill: dice.randint(8, 9) for skill in skills if skill not in new}
    known = some(0.1)
    picks = {name: dice.randint(1, 2) for name in some(0.15) if name not in known}
    teachers = [
        jedi(
            f"Teacher {n}",
            {s: dice.choice([0, 8, 9, 9, 9] if s in new else [8, 9, 10, 11, 12]) for s in skills},
            some(0.7),
        )
        for n in range(dice.choice([1, 2, 3, 3]))
    ]
    levels = {skill: (ratings.get(skill) or 2) + dice.randint(0, 3) for skill in skills if dice.random() < 0.3}
    return Case(
        Goal(tuple(some(0.8)), levels),
        jedi("Ana", ratings, known, picks, sensitive=dice.random() < 0.9),
        teachers,
        Rulebook(powers, HouseRules(**rules), force_skills=tuple(skills)),
    )


def knotted_case(dice, rules, powers=5):
    """One whose cheapest matching has no order, so that the search has to split it. Few cases are like that."""
    while True:
        skills = FORCE_SKILLS[: dice.choice([2, 2, 3])]
        book = Rulebook(random_powers(dice, skills, powers), HouseRules(**rules), force_skills=skills)
        ratings = {skill: dice.choice([0, 8, 8]) for skill in skills}
        # The novice's powers must be taken with the very next pip.
        novice = jedi("Novice", dict.fromkeys(skills, 9), book.powers)
        master = jedi("Master", dict.fromkeys(skills, 11), [name for name in book.powers if dice.random() < 0.6])
        case = Case(Goal(tuple(book.powers)), jedi("Ana", ratings), [novice, master], book)
        problem = Problem(Needs.of(case.goal, case.student, book), case.student, Teachers(case.teachers, book))
        matching = match_picks(problem, problem.whole)
        if not matching.unmatched and put_in_order(problem, matching).stuck:
            return case
