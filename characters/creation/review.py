"""What the GM is shown of a D6 sheet before accepting it."""

from characters.creation.opening import Opening
from characters.sheet.holdings import Currency
from d6.rulebook import Rulebook
from d6.stats import Kind
from d6.training.limits import darkens_teacher
from d6.training.steps import title
from d6.words import listed


def flags(opening: Opening, book: Rulebook) -> list[str]:
    """What the GM should see before accepting. None of it is a refusal."""
    flags = [*opening.broken_limits, *(_fate(power.name, book) for power in opening.numbers.own_powers)]
    sheet, book = opening.sheet(), opening.numbers.extend(book)
    for power, missing in book.missing_prerequisites(sheet).items():
        flags.append(f"Knows {power} without {listed(missing)}, which it requires.")
    for name in filter(book.powers.__contains__, sheet.powers):
        if lacking := [skill for skill in book.powers[name].skills if not sheet.force(skill)]:
            flags.append(f"Knows {name} without {listed(lacking)}, which it uses.")
    if sheet.all(Kind.FORCE) and not sheet.force_sensitive:
        flags.append("Has Force skills without being Force-sensitive, and so can't raise them.")
    flags += [f"“{skill.name}” becomes one of this campaign's own skills." for skill in opening.numbers.own_skills]
    if under_way := opening.under_way:
        flags += [f"Training under way: {reason.fault}" for reason in under_way.quote(sheet, book).reasons]
        tainted = book.rules.teacher_dark_side and opening.numbers.balances.get(Currency.DSP)
        step = under_way.step
        if tainted and under_way.teacher and darkens_teacher(step, sheet[step.stat], book.next_pick(sheet, step.power)):
            flags.append(f"When the training under way ends, a living {under_way.teacher} gains a Dark Side Point.")
    return flags


def describe_under_way(opening: Opening, book: Rulebook) -> str:
    if not (under_way := opening.under_way):
        return ""
    step, quoted = under_way.step, under_way.quote(opening.sheet(), opening.numbers.extend(book))
    what = title(step, quoted.start, quoted.end)
    pick = f" and {step.power}" if step.power and step.power != what else ""
    teacher = f"with {under_way.teacher}" if under_way.teacher else "alone"
    return f"{what}{pick} {teacher}: day {under_way.days_done} of {quoted.days}, {quoted.character_points} CP paid"


def _fate(power: str, book: Rulebook) -> str:
    """A player's rulebook has no secrets, so to a player a secret power reads as any unknown one does."""
    if known := book.powers.find(power):
        return f"“{power}” is this campaign's {known.name}. If that is secret, accepting reveals it to the party."
    return f"“{power}” becomes one of this campaign's own powers."
