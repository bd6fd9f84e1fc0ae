"""The rules that look past a single quote."""

from d6.dice import dice_in
from d6.house_rules import HouseRules
from d6.rulebook import Pick
from d6.training.steps import ON_A_LIGHTSABER, Advance, Quote, Step

ORDINARY_SKILLS = (Advance.SKILL, Advance.SPECIALIZATION, Advance.ADVANCED)
FREE_WHEN_USED = (Advance.SKILL, Advance.SPECIALIZATION)
NEVER_TAUGHT = (Advance.SENSITIVITY, Advance.LIFE_WEB, *ON_A_LIGHTSABER)


def one_pip_between_adventures(step: Step, rules: HouseRules) -> bool:
    if step.kind == Advance.FORCE:
        return rules.pip_limit == "all"
    return step.kind in ORDINARY_SKILLS and rules.pip_limit != "none"


def same_pip(start: int, inherited: int, now: Quote) -> bool:
    """Whether a step that was bought from `start` is still the next one.

    A skill moves with its attribute, so there the pips above the attribute count, and the die that was paid for.
    """
    if not inherited:
        return now.start == start
    return now.start - now.inherited >= start - inherited and dice_in(now.start) >= dice_in(start)


def darkens_teacher(step: Step, start: int, pick: Pick) -> bool:
    """Whether teaching this to someone who has Dark Side Points gives a living teacher one."""
    return pick.completes or (step.kind == Advance.FORCE and not start)
