from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from d6.dice import DIE, code
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import Kind, Stat
from d6.words import counted, listed

MOST_NAMED = 4


@dataclass(frozen=True, slots=True)
class Goal:
    """Powers to know, and Force skills to have at these ratings or more."""

    powers: tuple[str, ...] = ()
    skills: Mapping[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.powers or self.skills)

    def __str__(self) -> str:
        powers = self.powers if len(self.powers) <= MOST_NAMED else [counted(len(self.powers), "power")]
        return listed([*powers, *(f"{skill} {code(rating)}" for skill, rating in self.skills.items())])


@dataclass(frozen=True, slots=True)
class Needs:
    """What every way from a sheet to a goal must gain, whoever teaches."""

    picks: Mapping[str, int]  # for each power, in an order in which they could be learned
    ratings: Mapping[str, range]  # for each skill that falls short, the ratings that its pips start from
    new_skills: tuple[str, ...]
    sensitivity: bool

    @classmethod
    def of(cls, goal: Goal, student: Sheet, book: Rulebook) -> Self:
        picks = {name: _picks_left(name, student, book) for name in _powers_to_learn(goal, student, book)}
        used = [skill for name in picks if name in book.powers for skill in book.powers[name].skills]
        wanted = dict.fromkeys(used, 1) | {skill: rating for skill, rating in goal.skills.items() if rating}
        short = [skill for skill in wanted if student.force(skill) < wanted[skill]]
        return cls(
            picks,
            ratings={skill: range(student.force(skill) or DIE, wanted[skill]) for skill in short},
            new_skills=tuple(skill for skill in short if not student.force(skill)),
            sensitivity=bool(picks or short) and not student.force_sensitive,
        )

    def __len__(self) -> int:
        pips = sum(map(len, self.ratings.values()))
        return sum(self.picks.values()) + pips + len(self.new_skills) + self.sensitivity


def _powers_to_learn(goal: Goal, student: Sheet, book: Rulebook) -> list[str]:
    """A known power ends its chain, even where its own prerequisites are missing."""
    powers, wanted = book.powers, set(goal.powers)
    chains = ((*powers.prerequisites(name), name) if name in powers else (name,) for name in goal.powers)
    unknown = [name for name in dict.fromkeys(name for chain in chains for name in chain) if not student.knows(name)]
    for name in reversed(unknown):
        if name in wanted and name in powers:
            wanted.update(powers[name].requires)
    return [name for name in unknown if name in wanted]


def _picks_left(power: str, student: Sheet, book: Rulebook) -> int:
    # Picks made under an earlier house rule may be enough already, but it takes a step to finish the power.
    return max(1, book.picks_for(power) - student[Stat(Kind.PICKS, power)]) if power in book.powers else 1
