"""How many adventures a plan takes."""

from collections.abc import Iterable
from math import ceil

from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.training import Advance, Step
from d6.training.limits import one_pip_between_adventures

USUAL_AWARDS = (3, 15)


def adventures_to_earn(character_points: int, award: float) -> int:
    return max(0, ceil(character_points / award))


def adventures_forced(
    steps: Iterable[Step], student: Sheet, book: Rulebook, queued: Iterable[Step] = (), raised: Iterable[str] = ()
) -> int:
    """How many adventures must end before the one-pip limit lets the last of these steps finish.

    `queued` steps come first, and `raised` are the Force skills that have risen since the last adventure.
    """
    next_pip = dict.fromkeys(raised, 1)
    begun: dict[str, int] = {}
    learned: dict[str, int] = {}

    def wait(step: Step) -> int:
        waits = [0]
        if power := book.powers.get(step.power):
            waits += [learned.get(name, 0) for name in power.requires] + [begun.get(s, 0) for s in power.skills]
        if step.kind == Advance.FORCE and one_pip_between_adventures(step, book.rules):
            waits.append(next_pip.get(step.subject, 0))
            next_pip[step.subject] = max(waits) + 1
            if not student.force(step.subject):
                begun.setdefault(step.subject, max(waits))
        learned[step.power] = max(*waits, learned.get(step.power, 0))
        return max(waits)

    for step in queued:
        wait(step)
    return max(map(wait, steps), default=0)
