"""Force skills and powers: their prices, and who may teach what."""

from collections.abc import Iterator

from d6.dice import DIE, code, dice_in
from d6.house_rules import HouseRules
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import Kind
from d6.training.steps import Quote, Reason, Rule, Step, no_such_step, price
from d6.words import listed

NEW_SKILL_PRICE = 10
SENSITIVITY_PRICE = 20
SENSITIVITY_FORCE_POINTS = 1
SPECIES_PRICE = 3
LOWEST_TEACHER = 3 * DIE
ALONE = 2  # without a teacher, both the price and the days for each CP double


def force_skill(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    skill, rules = step.subject, book.rules
    if skill not in book.force_skills:
        return no_such_step(f"“{skill}” is not a Force skill. Choose {listed(book.force_skills, 'or')}.")
    start = student.force(skill)
    reasons = [*_sensitivity_reasons(student)]
    if teacher:
        reasons += _teacher_reasons(skill, student, teacher, rules)
    elif not start and rules.untaught_force_skill_price is None:
        way_out = f"Find one with {skill} {code(LOWEST_TEACHER)} or more."
        reasons.append(Reason(Rule.NEEDS_TEACHER, "A new Force skill needs a teacher.", "teacher", way_out))
    if step.power:
        if not teacher:
            way_out = "Choose a teacher, or no power."
            reasons.append(Reason(Rule.NEEDS_TEACHER, "Training alone brings no power.", "power", way_out))
        reasons += _pick_reasons(step.power, skill, student, teacher, book)
    character_points, days = force_price(start, teacher is not None, rules)
    return Quote(
        character_points,
        days,
        start=start,
        end=start + 1 if start else DIE,
        reasons=tuple(reasons),
        hints=() if start else tuple(_order_hints(skill, student)),
    )


def force_price(rating: int, taught: bool, rules: HouseRules) -> tuple[int, int]:
    """The CP and days of a Force skill's next step, which from nothing is its first die."""
    if not rating:
        if taught:
            return NEW_SKILL_PRICE, rules.days_in_week
        return rules.untaught_force_skill_price or NEW_SKILL_PRICE, ALONE * rules.days_in_week
    factor = 1 if taught else ALONE
    character_points = max(1, dice_in(rating)) * rules.force_pip_multiplier * factor
    return character_points, character_points * factor


def lone_power(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    if not step.power:
        return no_such_step("Choose a Force skill to raise, or a power to learn.", "power")
    rules = book.rules
    reasons = [*_sensitivity_reasons(student), *_pick_reasons(step.power, None, student, teacher, book)]
    character_points = rules.power_price or 0
    if rules.power_price is None:
        way_out = "Raise a skill that it uses, with a teacher."
        reasons.append(Reason(Rule.HOUSE_RULE, "In this campaign a power comes only with a pip.", way_out=way_out))
    if not teacher:
        character_points *= rules.untaught_power_multiplier or 1
        if rules.untaught_power_multiplier is None:
            reasons.append(Reason(Rule.NEEDS_TEACHER, "A power needs a teacher.", "teacher", "Find one who knows it."))
    elif (power := book.powers.get(step.power)) and max(map(teacher.force, power.skills)) < LOWEST_TEACHER:
        needed = f"{code(LOWEST_TEACHER)} in {listed(power.skills, 'or')}"
        fault = f"{teacher.name} needs {needed} to teach {power.name}."
        reasons.append(Reason(Rule.TEACHER_RATING, fault, "power", "Find another teacher."))
    return Quote(character_points, 1 if teacher else ALONE, end=1, reasons=tuple(reasons))


def life_web(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    """The first species comes with the power, so naming it is free."""
    if not step.subject:
        return no_such_step("Name the species.")
    known = student.all(Kind.LIFE_WEB)
    reasons = []
    if not any(power.per_species and student.knows(name) for name, power in book.powers.items()):
        reasons.append(Reason(Rule.PREREQUISITE, f"{student.name} must learn Life Web first."))
    if step.subject.casefold() in map(str.casefold, known):
        reasons.append(Reason(Rule.ALREADY_KNOWN, f"{student.name} already has Life Web for {step.subject}."))
    # It starts from 1 after the first, so that a paid step goes back if it becomes the first after all.
    return Quote(SPECIES_PRICE if known else 0, start=int(bool(known)), end=1, reasons=tuple(reasons))


def sensitivity(step: Step, student: Sheet, teacher: Sheet | None, book: Rulebook) -> Quote:
    already = Reason(Rule.ALREADY_KNOWN, f"{student.name} is already Force-sensitive.")
    return Quote(
        SENSITIVITY_PRICE,
        end=1,
        reasons=(already,) if student.force_sensitive else (),
        hints=(f"It brings {SENSITIVITY_FORCE_POINTS} Force Point.",),
    )


def _sensitivity_reasons(student: Sheet) -> Iterator[Reason]:
    if not student.force_sensitive:
        way_out = f"Become Force-sensitive first ({SENSITIVITY_PRICE} CP)."
        yield Reason(Rule.NOT_SENSITIVE, f"{student.name} is not Force-sensitive.", way_out=way_out)


def _teacher_reasons(skill: str, student: Sheet, teacher: Sheet, rules: HouseRules) -> Iterator[Reason]:
    theirs, ours = teacher.force(skill), student.force(skill)
    if theirs < LOWEST_TEACHER:
        needed = f"at least {code(LOWEST_TEACHER)}"
    elif theirs <= ours:
        needed = f"more than {student.name}'s {code(ours)}"
    else:
        return
    has = f"{skill} {code(theirs)}" if theirs else f"no {skill}"
    way_out = "Find another teacher."
    if ours:
        character_points, days = force_price(ours, False, rules)
        alone = price(character_points, days if rules.training_time else 0)
        way_out = f"Train alone ({alone}) or find another teacher."
    yield Reason(Rule.TEACHER_RATING, f"{teacher.name} has {has}; a teacher needs {needed}.", "teacher", way_out)


def _pick_reasons(
    name: str, raised: str | None, student: Sheet, teacher: Sheet | None, book: Rulebook
) -> Iterator[Reason]:
    def against(rule: Rule, fault: str, way_out: str = "") -> Reason:
        return Reason(rule, fault, "power", way_out)

    if not (power := book.powers.get(name)):
        yield against(Rule.NO_SUCH_STEP, f"There is no power called “{name}” in this campaign.")
        return
    if student.knows(name):
        yield against(Rule.ALREADY_KNOWN, f"{student.name} already knows {name}.", "Choose another power.")
        return
    if raised and raised not in power.skills:
        way_out = f"Take it with a pip of {listed(power.skills, 'or')}."
        yield against(Rule.OTHER_SKILL, f"{name} uses {listed(power.skills)}, not {raised}.", way_out)
    if teacher and not teacher.knows(name):
        yield against(Rule.TEACHER_LACKS_POWER, f"{teacher.name} doesn't know {name}.", "Find a teacher who does.")
    if missing := [required for required in power.requires if not student.knows(required)]:
        them = "it" if len(missing) == 1 else "them"
        yield against(Rule.PREREQUISITE, f"{name} requires {listed(missing)}.", f"Learn {them} first.")
    if lacking := [skill for skill in power.skills if skill != raised and not student.force(skill)]:
        yield against(Rule.LACKS_SKILL, f"{student.name} needs {listed(lacking)} before learning {name}.")


def _order_hints(skill: str, student: Sheet) -> Iterator[str]:
    if skill == "sense" and not student.force("control"):
        yield "Most Jedi learn control first, but any order is allowed."
    if skill == "alter" and not (student.force("control") and student.force("sense")):
        yield "Most Jedi learn alter last, but any order is allowed."
