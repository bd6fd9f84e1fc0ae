"""A sheet's stats arranged as on paper, each with the price of its next step."""

from dataclasses import dataclass
from functools import cached_property

from characters.options import best_teacher
from characters.queue import Queue
from d6.powers import Power
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.stats import ATTRIBUTES, MOVE, Kind, Stat, parent_skill
from d6.training import Advance, Step


@dataclass(frozen=True)
class Row:
    stat: Stat
    value: int
    label: str
    price: int | None = None  # of the next step, for someone who can ask for it
    queued: int | None = None  # what the queue will bring it to

    @property
    def shown(self) -> str:
        return self.stat.show(self.value) if self.value or self.stat == MOVE else "—"

    @property
    def key(self) -> str:
        return f"{self.stat.kind}:{self.stat.name}"


@dataclass(frozen=True)
class Block:
    attribute: Row
    skills: list[Row]


@dataclass(frozen=True)
class KnownPower:
    name: str
    power: Power | None  # None once the campaign has switched it off
    note: str
    lacks: list[str]


class Layout:
    def __init__(self, sheet: Sheet, book: Rulebook, queue: Queue | None = None) -> None:
        """With a queue, each row has a price."""
        self.sheet, self.book, self.queue = sheet, book, queue

    def row(self, stat: Stat, label: str = "") -> Row:
        value, label = self.book.rating(self.sheet, stat), label or str(stat)
        if not (queue := self.queue):
            return Row(stat, value, label)
        step = Step(Advance(stat.kind), "" if stat == MOVE else stat.name)
        # Only a Force skill's price depends on having a teacher.
        teacher = best_teacher(queue, step) if step.kind == Advance.FORCE else None
        quoted = queue.quote(step, teacher, queue.final_sheet)
        return Row(stat, value, label, quoted.character_points, quoted.start if quoted.start != value else None)

    @cached_property
    def blocks(self) -> list[Block]:
        blocks = [Block(self.row(Stat(Kind.ATTRIBUTE, name)), self._skills(name)) for name in ATTRIBUTES]
        return [block for block in blocks if block.attribute.value or block.skills]

    def _skills(self, attribute: str) -> list[Row]:
        rows: dict[Stat, Row] = {}
        for stat in self.book.skills_under(self.sheet, attribute):
            skill = self.book.skills[parent_skill(stat.name)].stat
            if skill not in rows:
                rows[skill] = self.row(skill)
            if stat != skill:
                rows[stat] = self.row(stat, stat.name.partition(": ")[2])
        return list(rows.values())

    @property
    def move(self) -> Row:
        return self.row(MOVE)

    @property
    def has_force(self) -> bool:
        return self.sheet.force_sensitive or bool(self.sheet.all(Kind.FORCE) or self.sheet.powers)

    @property
    def force_skills(self) -> list[Row]:
        return [self.row(Stat(Kind.FORCE, skill)) for skill in self.book.force_skills]

    @cached_property
    def powers(self) -> list[KnownPower]:
        sheet, book = self.sheet, self.book
        missing = book.missing_prerequisites(sheet)
        notes = dict.fromkeys(sheet.powers, "")
        notes |= {name: ", ".join(sheet.all(Kind.LIFE_WEB)) for name in notes if self._is_life_web(name)}
        for name, picks in sheet.all(Kind.PICKS).items():
            notes[name] = f"{picks} of {max(book.picks_for(name), picks + 1)}" if name in book.powers else "in part"
        return [KnownPower(name, book.powers.get(name), note, missing.get(name, [])) for name, note in notes.items()]

    def _is_life_web(self, name: str) -> bool:
        return name in self.book.powers and self.book.powers[name].per_species
