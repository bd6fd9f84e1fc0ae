"""What a finished step writes on the sheet."""

from d6.dice import DIE
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import Kind, Stat
from d6.training.steps import Advance, Step


def gain(step: Step, student: Sheet, book: Rulebook) -> dict[Stat, int]:
    """The new value of each stat that the step changes."""
    pick = _pick(step.power, student, book) if step.power else {}
    if step.kind == Advance.POWER:
        return pick
    stat = step.stat
    first_die = step.kind in (Advance.FORCE, Advance.ADVANCED) and not student[stat]
    values = {stat: DIE if first_die else book.rating(student, stat) + 1}
    if step.kind == Advance.ATTRIBUTE:
        values |= {own: pips + 1 for own, pips in student.stats.items() if book.attribute_of(own) == stat.name}
    return values | pick


def _pick(power: str, student: Sheet, book: Rulebook) -> dict[Stat, int]:
    picks = Stat(Kind.PICKS, power)
    # A power that was switched off after it was paid for is still learned.
    if power in book.powers and student[picks] + 1 < book.picks_for(power):
        return {picks: student[picks] + 1}
    return {Stat(Kind.POWER, power): 1, picks: 0}
