"""One model's rows in a file. Its fields say most of what their values may be."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Model, Q
from pydantic import TypeAdapter

from campaigns.games import GameName
from campaigns.models import Campaign, Member, User
from exchange.archive.columns import ID, Column, Patch, Person, Reference, Time
from exchange.archive.shapes import FLAG, LARGEST, LONGEST_TEXT, Shape, maybe, number, one_of, record, text
from exchange.archive.values import LARGEST_AMOUNT

Row = dict[str, Any]
REQUIRED: Any = object()


class Kind(StrEnum):
    CAMPAIGN = "campaign"
    CHARACTER = "character"


class Slot(NamedTuple):
    """A field's place in a row."""

    key: str
    field: "models.Field[Any, Any]"
    column: Column
    default: Any  # what its absence means


class Table:
    """`plain` names the fields that need no word of their own. Any other is given a shape or a `Column`.

    `campaign` is the lookup from a row to its campaign. `character` is the lookup to its character, for a table that
    a character's file has too. `follows` picks the rows that such a file has, and `stays` names the fields that it
    lacks. `only` picks the rows that the exporter may see, and `importers` names a field that is filled with whoever
    imports them. `most` is for a table whose rows are slow to bring in, or that the pages keep far shorter.
    """

    def __init__(
        self,
        name: str,
        model: type[Model],
        plain: str,
        /,
        *,
        campaign: str = "",
        character: str = "",
        follows: Q | None = None,
        stays: str = "",
        only: Callable[[Member], Q] = lambda member: Q(),
        importers: str = "",
        most: int = 1_000_000,
        **special: Shape | Column,
    ) -> None:
        self.name, self.model, self.only, self.importers, self.most = name, model, only, importers, most
        self.to_campaign, self.to_character = campaign or f"{character}__campaign", character
        self.follows = follows or Q()
        self.game: GameName | None = None  # where only one has it
        self._stays = stays.split()
        self._fields = dict.fromkeys(plain.split()) | special

    def __repr__(self) -> str:
        return self.name

    def slots(self, kind: Kind) -> list[Slot]:
        return [slot for slot in self._slots if kind == Kind.CAMPAIGN or slot.field.name not in self._stays]

    @property
    def carried(self) -> set[str]:
        """The fields that come out right at the other end."""
        fields = self.model._meta.concrete_fields
        implied = (field.name for field in fields if field.auto_created or field.related_model is Campaign)
        return {*implied, *self.importers.split(), *(slot.field.name for slot in self._slots)}

    @cache  # noqa: B019 (tables last as long as the process)
    def checker(self, kind: Kind) -> TypeAdapter[Row]:
        required: dict[str, Shape] = {} if self.model is Campaign else {"id": ID}
        optional: dict[str, Shape] = {}
        for key, field, column, default in self.slots(kind):
            (required if default is REQUIRED else optional)[key] = maybe(column.shape) if field.null else column.shape
        return TypeAdapter(record(required, **optional))

    @cached_property
    def _slots(self) -> list[Slot]:
        return [self._slot(name, given) for name, given in self._fields.items()]

    def _slot(self, name: str, given: Shape | Column | None) -> Slot:
        field = self.model._meta.get_field(name)
        assert isinstance(field, models.Field)
        column = given if isinstance(given, Column) else Column(given) if given else _usual_column(field)
        return Slot(column.key or name.removeprefix("raw_"), field, column, _default(field, column))


def only_in(game: GameName, *tables: Table) -> tuple[Table, ...]:
    for table in tables:
        table.game = game
    return tables


def _default(field: "models.Field[Any, Any]", column: Column) -> Any:
    if isinstance(column, Patch):
        return {}
    may_be_blank = field.blank and isinstance(field, models.CharField | models.TextField)
    return field.get_default() if field.has_default() or field.null or may_be_blank else REQUIRED


def _usual_column(field: "models.Field[Any, Any]") -> Column:
    match field:
        case models.ForeignKey(related_model=type() as model):
            return Person(User) if model is User else Reference(model)
        case models.DateTimeField():
            return Time()
        case models.BooleanField():
            return Column(FLAG)
        case models.CharField() if field.choices:
            return Column(one_of([value for value, _ in field.flatchoices] + [""] * field.blank))
        case models.CharField() | models.TextField():
            shortest = int(field.name == "name" and not field.blank)
            return Column(text(field.max_length or LONGEST_TEXT, shortest=shortest))
        case models.IntegerField():
            kind = field.get_internal_type()
            most = LARGEST_AMOUNT if "Big" in kind else 10_000 if "Small" in kind else LARGEST
            return Column(number(most, least=0 if "Positive" in kind else -most))
    raise TypeError(f"Give {field} a shape.")
