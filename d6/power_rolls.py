"""A roll that a power calls for, and the number that it has to reach."""

from collections.abc import Iterable
from dataclasses import dataclass

from d6.circumstances import AnswerError, Answers, Circumstance, Counts, OneOf, Opposed, Question, When
from d6.difficulty import (
    LEVEL_AGAINST_A_ROLL,
    LEVEL_PAST_HEROIC,
    Amount,
    Base,
    Modifier,
    Pick,
    Shift,
    Start,
    Unrated,
    a_level_harder,
)

# Asked only once a row that says "GM sets" has been chosen.
GM_NUMBER = Question(ask="The GM's number")


@dataclass(frozen=True)
class Difficulty:
    """The number to reach (0 where no roll is needed), and each thing that went into it."""

    number: int
    working: tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Roll:
    """The rolls that raise a power have no `purpose`; those that follow from it say what they are for."""

    skill: str
    purpose: str = ""
    base: Base | None = None
    circumstances: tuple[Circumstance, ...] = ()
    opposed: Opposed | None = None
    actions: int = 1  # the fewest that a round with this roll can have
    wakes: bool = False  # whether success ends the power's trance
    sustains: bool = False  # whether failure does
    while_up: bool = False  # whether it can be made only while the power is up

    @property
    def questions(self) -> tuple[Question, ...]:
        return (*self.circumstances, self.opposed) if self.opposed else self.circumstances

    def difficulty(self, answers: Answers, *, pick: Pick = Pick.MIDDLE, harder: int = 0) -> Difficulty:
        """Work the number out. `harder` is in levels, as for refusing the lure of the dark side."""
        parts: list[tuple[str, Amount]] = [("Base", self.base)] if self.base else []
        for circumstance in self.circumstances:
            if circumstance.applies(answers) and (amount := circumstance.amount(answers)):
                parts.append((circumstance.ask, amount))
        if harder:
            parts.append(("Harder" if harder > 0 else "Easier", Shift(harder)))

        starts = [part for part in parts if isinstance(part[1], Start)]
        start = next((amount for _, amount in starts if isinstance(amount, Start)), None)
        if start is Unrated.NO_ROLL:
            return Difficulty(0, _written(starts))
        changes = [part for part in parts if part not in starts]
        levels = sum(amount.levels for _, amount in changes if isinstance(amount, Shift))
        points = sum(amount.number(pick) for _, amount in changes if isinstance(amount, Modifier))

        opening = Difficulty(_number(start, answers, pick, levels), _written(starts))
        if self.opposed and (total := self.opposed.total(answers)) is not None:
            opening = _contested(opening, self.opposed, total, levels)
        return Difficulty(max(opening.number + points, 1), opening.working + _written(changes))


def set_by_the_gm(number: int, *, pick: Pick, harder: int) -> Difficulty:
    working = [("Set by the GM", str(number))]
    if harder:
        working.append(("Harder", str(Shift(harder))))
    for _ in range(harder):
        number = a_level_harder(number, pick)
    return Difficulty(number, tuple(working))


def _written(parts: Iterable[tuple[str, Amount]]) -> tuple[tuple[str, str], ...]:
    return tuple((cause, str(amount)) for cause, amount in parts)


def _number(start: Start | None, answers: Answers, pick: Pick, levels: int) -> int:
    if start is None:
        return 0
    if isinstance(start, Base):
        return start.number(pick, levels)
    number = GM_NUMBER.number(answers)
    if number is None:
        raise AnswerError(GM_NUMBER.ask, "This is past the end of the table, so the GM sets the number.")
    return number + levels * LEVEL_PAST_HEROIC


def _contested(opening: Difficulty, opposed: Opposed, total: int, levels: int) -> Difficulty:
    if opposed.counts is Counts.ADDED:
        return Difficulty(opening.number + total, (*opening.working, (opposed.ask, f"+{total}")))
    number = total + levels * LEVEL_AGAINST_A_ROLL
    if opposed.counts is Counts.IF_HIGHER and number <= opening.number:
        return opening
    return Difficulty(number, ((opposed.ask, str(total)),))


def questions_of(rolls: Iterable[Roll]) -> tuple[Question, ...]:
    """What to ask before these rolls. A question that several share is asked once."""
    asked: dict[str, Question] = {}
    for roll in rolls:
        for question in roll.questions:
            first = asked.setdefault(question.ask, question)
            if type(first) is not type(question) or _choices(first) != _choices(question):
                raise ValueError(f"“{question.ask}” is asked twice, with different answers")
    return tuple(asked.values())


def check(rolls: tuple[Roll, ...]) -> None:
    """Raise ValueError unless each of a power's rolls has exactly one start, whatever the answers."""
    choices = {question.ask: _choices(question) for question in questions_of(rolls)}
    for roll in rolls:
        for question in roll.questions:
            if (when := question.when) and when.answer not in choices.get(when.ask, ()):
                raise ValueError(f"“{question.ask}” depends on “{when.ask}: {when.answer}”, which no table offers")
        tables = [table for table in roll.circumstances if isinstance(table, OneOf) and table.is_start]
        deciding = {table.when.ask for table in tables if table.when}
        cases: list[When | None] = [When(ask, answer) for ask in deciding for answer in choices[ask]]
        for case in cases or [None]:
            starts = bool(roll.base) + sum(table.when in (None, case) for table in tables)
            where = f" for “{case.ask}: {case.answer}”" if case else ""
            if starts > 1:
                raise ValueError(f"the {roll.skill} roll starts from more than one level{where}")
            if not starts and not _always_opposed(roll):
                raise ValueError(f"the {roll.skill} roll has no difficulty{where}")


def _choices(question: Question) -> tuple[str, ...]:
    return question.choices if isinstance(question, OneOf) else ()


def _always_opposed(roll: Roll) -> bool:
    opposed = roll.opposed
    return opposed is not None and opposed.counts is Counts.INSTEAD and not opposed.only_if and not opposed.when
