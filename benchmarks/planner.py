"""How long the planner takes. Run it as `python -m benchmarks.planner`; it fails if a target is missed.

Times are the process's own CPU time, so that other work on the machine counts for little.
"""

import platform
import sys
from collections.abc import Iterable
from random import Random
from statistics import median
from time import process_time
from typing import NamedTuple

from d6.dice import DIE
from d6.house_rules import PRESETS, HouseRules
from d6.planner import Goal, Plan, plan
from d6.powers import FORCE_SKILLS
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import FORCE_SENSITIVE, Kind, Stat
from powers.catalogue import built_in

RUNS = 3
SIZES = (1, 5, 20, 74)  # powers in a random goal
SEEDS = 25


class Timed(NamedTuple):
    milliseconds: float
    plan: Plan


def jedi(ratings: Iterable[int], powers: Iterable[str] = ()) -> Sheet:
    stats = {Stat(Kind.FORCE, skill): rating for skill, rating in zip(FORCE_SKILLS, ratings, strict=False)}
    return Sheet("").with_values(stats | {Stat(Kind.POWER, name): 1 for name in powers} | {FORCE_SENSITIVE: 1})


def timed(goal: Goal, student: Sheet, teachers: list[Sheet], rules: HouseRules) -> Timed:
    book, times = Rulebook(built_in(), rules), []
    for _ in range(RUNS):
        start = process_time()
        found = plan(goal, student, teachers, book)
        times.append(process_time() - start)
    return Timed(median(times) * 1000, found)


def with_a_master(powers: Iterable[str], rules: HouseRules) -> Timed:
    return timed(Goal(tuple(powers)), jedi([]), [jedi([9 * DIE] * 3, built_in())], rules)


def with_a_school(seed: int, size: int, rules: HouseRules) -> Timed:
    """Two to five teachers from 3D up, who share the catalogue between them, and a student part of the way."""
    dice, names = Random(seed), list(built_in())
    shares: list[list[str]] = [[] for _ in range(dice.randint(2, 5))]
    for name in names:
        for share in dice.sample(shares, dice.choice([1, 1, 2])):
            share.append(name)
    teachers = [jedi([dice.randint(3 * DIE, 7 * DIE) for _ in FORCE_SKILLS], share) for share in shares]
    student = jedi(dice.choice([0, 0, 3, 6, 8, 10]) for _ in FORCE_SKILLS)
    skills = {skill: dice.randint(3 * DIE, 6 * DIE) for skill in FORCE_SKILLS if dice.random() < 0.3}
    return timed(Goal(tuple(dice.sample(names, size)), skills), student, teachers, rules)


def at_cross_purposes(seed: int, size: int, rules: HouseRules) -> Timed:
    """The hardest kind: only a novice who is soon outgrown knows the advanced powers, and a master their roots."""
    dice, powers = Random(seed), built_in()
    novice = jedi([dice.randint(3 * DIE, 3 * DIE + 2) for _ in FORCE_SKILLS], powers)
    master = jedi([9 * DIE] * 3, [name for name in powers if len(powers.prerequisites(name)) <= dice.randint(0, 2)])
    student = jedi(dice.choice([0, 3, 5, 6, 7, 8]) for _ in FORCE_SKILLS)
    return timed(Goal(tuple(dice.sample(list(powers), size))), student, [novice, master], rules)


def report(label: str, results: list[Timed], target: float | None = None) -> bool:
    times = [result.milliseconds for result in results]
    proven = sum(result.plan.proven for result in results)
    print(f"| {label} | {median(times):.1f} | {max(times):.1f} | {proven} of {len(results)} |")
    return target is None or (max(times) < target and proven == len(results))


def main() -> int:
    default, reup = PRESETS["default"].rules, PRESETS["reup"].rules
    print(f"Python {platform.python_version()}, {platform.machine()}\n")
    print("| Request | Median, ms | Slowest, ms | Proven |\n|---|---|---|---|")
    met = [
        report("Each power", [with_a_master([name], default) for name in built_in()], target=200),
        report("Transfer Life", [with_a_master(["Transfer Life"], default)], target=200),
        report("All 74 core powers", [with_a_master(built_in(reup=False), default)], target=2000),
    ]
    report("All 74, one pick per skill", [with_a_master(built_in(reup=False), reup)])
    variants = {"default": default, "one pick per skill": reup, "powers at 12 CP": HouseRules(power_price=12)}
    for scene, run in (("Several teachers", with_a_school), ("Cross purposes", at_cross_purposes)):
        for name, rules in variants.items():
            report(f"{scene}, {name}", [run(seed, size, rules) for size in SIZES for seed in range(SEEDS)])
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
