"""A step's price and the reasons against it, and what it writes on the sheet."""

from dataclasses import replace

from d6.dice import DIE, HIGHEST_RATING, code
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import RATINGS, Kind, Stat
from d6.training import abilities, force, lightsaber
from d6.training.steps import ON_A_LIGHTSABER, Advance, Quote, Reason, Rule, Step
from d6.words import counted, sentence

_QUOTERS = {
    Advance.FORCE: force.force_skill,
    Advance.POWER: force.lone_power,
    Advance.LIFE_WEB: force.life_web,
    Advance.SENSITIVITY: force.sensitivity,
    Advance.SKILL: abilities.skill,
    Advance.SPECIALIZATION: abilities.skill,
    Advance.ADVANCED: abilities.advanced_skill,
    Advance.ATTRIBUTE: abilities.attribute,
    Advance.MOVE: abilities.move,
    Advance.LIGHTSABER: lightsaber.build,
    Advance.BLADE: lightsaber.improve,
}


def quote(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    """Price a step for this student, with this teacher or alone, and list all that speaks against it."""
    base = _QUOTERS[step.kind](step, student, teacher, book)
    days = base.days if book.rules.training_time else 0
    reasons = list(base.reasons)
    if step.stat.kind in RATINGS and base.end > HIGHEST_RATING:
        reasons.append(Reason(Rule.NO_SUCH_STEP, f"No rating goes past {code(HIGHEST_RATING)}."))
    rush = step.rush
    if refusal := rush_refusal(rush, days, base.shortest):
        reasons.append(refusal)
        rush = 0
    return replace(
        base,
        character_points=base.character_points + rush,
        days=days - rush,
        reasons=tuple(replace(reason, fault=sentence(reason.fault)) for reason in reasons),
    )


def most_rush(days: int, shortest: int, days_done: int = 0) -> int:
    """Each CP removes a day, but not below the step's shortest time, nor the one last day."""
    return max(0, min(days - shortest, days - days_done - 1))


def rush_refusal(rush: int, days: int, shortest: int, days_done: int = 0) -> Reason | None:
    most = most_rush(days, shortest, days_done)
    if 0 <= rush <= most:
        return None
    if rush < 0:
        return Reason(Rule.RUSH, "A rush can't be negative.", "rush")
    if not days:
        return Reason(Rule.RUSH, "This takes no time, so there is nothing to rush.", "rush")
    floor = counted(shortest if shortest > days_done else 1, "day")
    way_out = f"Rush by at most {most} CP." if most else "It can't be rushed any more."
    return Reason(Rule.RUSH, f"Rushing can't bring this below {floor}.", "rush", way_out)


def gain(step: Step, student: Sheet, book: Rulebook) -> dict[Stat, int]:
    """The new value of each stat that the step changes."""
    pick = _pick(step.power, student, book) if step.power else {}
    if step.kind in (Advance.POWER, *ON_A_LIGHTSABER):
        return pick
    stat = step.stat
    first_die = step.kind in (Advance.FORCE, Advance.ADVANCED) and not student[stat]
    values = {stat: DIE if first_die else book.rating(student, stat) + 1}
    if step.kind == Advance.ATTRIBUTE:
        values |= {own: pips + 1 for own, pips in student.stats.items() if book.attribute_of(own) == stat.name}
    return values | pick


def _pick(power: str, student: Sheet, book: Rulebook) -> dict[Stat, int]:
    picks, pick = Stat(Kind.PICKS, power), book.next_pick(student, power)
    return {Stat(Kind.POWER, power): 1, picks: 0} if pick.completes else {picks: pick.number}
