"""Advancement outside the Force: skills, specializations, advanced skills, attributes and Move."""

from collections.abc import Iterator
from math import ceil

from d6.dice import DIE, code, dice_in
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import ATTRIBUTES, Kind, Stat, parent_skill
from d6.training.steps import Advance, Quote, Reason, Rule, Step, no_such_step

NEW_ADVANCED_PRICE = 2
ATTRIBUTE_MULTIPLIER = 10
HUMAN_MAXIMUM = 4 * DIE


def skill(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    """A pip of a skill or of a specialization."""
    stat, specialized = step.stat, step.kind == Advance.SPECIALIZATION
    parent = book.skills.get(parent_skill(stat.name))
    if parent and specialized and ":" not in stat.name:
        return no_such_step(f"Name the kind of {parent.name} to specialize in.")
    if not parent or specialized != (":" in stat.name) or (parent.advanced and not specialized):
        return _unknown(step)
    start = book.rating(student, stat)
    dice = max(1, dice_in(start))
    character_points = ceil(dice / 2) if specialized else dice
    reasons = [*_teacher_reasons(stat, start + 1, teacher, book)]
    if parent.advanced and not start:
        reasons.append(Reason(Rule.PREREQUISITE, f"{student.name} must learn {parent.stat} before specializing in it."))
    attribute = book.attribute_of(stat)
    return Quote(
        character_points,
        0 if step.used else character_points * _pace(teacher),
        start=start,
        end=start + 1,
        inherited=student.attribute(attribute) if attribute else 0,
        reasons=tuple(reasons),
    )


def advanced_skill(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    known = book.skills.get(step.subject)
    if not known or not known.advanced:
        return _unknown(step)
    start = student[step.stat]
    end = start + 1 if start else DIE
    unmet = [need for need in known.needs if not need.is_met(lambda name: book.skill_rating(student, name))]
    reasons = [Reason(Rule.PREREQUISITE, f"{step.stat} needs {need}.", way_out="Raise that first.") for need in unmet]
    reasons += _teacher_reasons(step.stat, end, teacher, book)
    character_points = 2 * max(1, dice_in(start)) if start else NEW_ADVANCED_PRICE
    return _in_weeks(character_points, start, end, teacher, book, reasons)


def attribute(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    if step.subject not in ATTRIBUTES:
        return _unknown(step)
    start = student[step.stat]
    character_points = ATTRIBUTE_MULTIPLIER * max(1, dice_in(start))
    reasons = [*_teacher_reasons(step.stat, start + 1, teacher, book)]
    hints = []
    species = book.species_of(student)
    if book.rules.attribute_roll:
        refund = attribute_refund(character_points)
        hints.append(f"A roll at the end decides whether it rises. If it doesn't, {refund} CP come back.")
    elif species and start >= (most := species.attributes[step.subject].high):
        reasons.append(Reason(Rule.SPECIES_LIMIT, f"{species.name} {step.stat} goes no higher than {code(most)}."))
    return _in_weeks(character_points, start, start + 1, teacher, book, reasons, hints)


def attribute_to_beat(name: str, student: Sheet, book: Rulebook) -> int:
    """What the GM rolls: the species' maximum, or a human's for a species that the campaign doesn't list."""
    species = book.species_of(student)
    return species.attributes[name].high if species else HUMAN_MAXIMUM


def attribute_rises(players_total: int, gms_total: int) -> bool:
    """The player rolls the new code, and the GM the species' maximum."""
    return players_total <= gms_total


def attribute_refund(price_before_rush: int) -> int:
    return price_before_rush // 2


def move(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    start = student.move
    reasons = [*_teacher_reasons(step.stat, start + 1, teacher, book)]
    species = book.species_of(student)
    if species and start >= species.move.high:
        reasons.append(Reason(Rule.SPECIES_LIMIT, f"{species.name} Move goes no higher than {species.move.high}."))
    return _in_weeks(max(1, start), start, start + 1, teacher, book, reasons)


def _pace(teacher: Sheet | None) -> int:
    """Days, or weeks, for each CP."""
    return 1 if teacher else 2


def _in_weeks(
    character_points: int,
    start: int,
    end: int,
    teacher: Sheet | None,
    book: Rulebook,
    reasons: list[Reason],
    hints: list[str] | None = None,
) -> Quote:
    week = book.rules.days_in_week
    days = character_points * _pace(teacher) * week
    return Quote(character_points, days, week, start, end, reasons=tuple(reasons), hints=tuple(hints or ()))


def _teacher_reasons(stat: Stat, goal: int, teacher: Sheet | None, book: Rulebook) -> Iterator[Reason]:
    if not teacher:
        return
    theirs = book.rating(teacher, stat)
    if stat.kind == Kind.SPECIALIZATION:
        theirs = max(theirs, book.skill_rating(teacher, parent_skill(stat.name)))
    if theirs < goal:
        # Their own rating isn't given: outside the Force, a teacher's ratings are the GM's secret.
        fault = f"{teacher.name} can't teach this; a teacher needs {stat} {stat.show(goal)}."
        yield Reason(Rule.TEACHER_RATING, fault, "teacher", "Train alone or find another teacher.")


def _unknown(step: Step) -> Quote:
    what = "advanced skill" if step.kind == Advance.ADVANCED else step.kind
    return no_such_step(f"This campaign has no {what} called “{step.subject}”.")
