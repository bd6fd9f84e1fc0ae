"""Several querysets, compiled once and fetched in one statement.

For a small query, writing the SQL and planning it each take longer than running it, and a sheet needs twenty.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

import psycopg
from django.db import connection, models
from django.db.backends.utils import CursorWrapper
from django.db.models import Expression, Model, QuerySet
from django.db.models.base import ModelState

Parts = Mapping[str, QuerySet[Any]]
Rows = dict[str, list[Any]]


class Slot(Expression):
    """Where an id will go."""

    def __init__(self, name: str) -> None:
        super().__init__(models.BigIntegerField())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


@dataclass(frozen=True)
class Part:
    model: type[Model]
    fields: Sequence["models.Field[Any, Any]"]
    annotations: Sequence[str]
    sql: str
    parameters: Sequence[Any]

    @classmethod
    def of(cls, queryset: QuerySet[Any]) -> "Part":
        query = queryset.query
        chosen = query.get_select_mask()
        fields = [field for field in queryset.model._meta.concrete_fields if not chosen or field in chosen]
        return cls(queryset.model, fields, list(query.annotation_select), *query.sql_with_params())

    def instances(self, rows: list[dict[str, Any]] | None) -> list[Model]:
        columns = {field.attname: field.column for field in self.fields} | {name: name for name in self.annotations}
        as_text = [field for field in self.fields if isinstance(field, models.DateField | models.UUIDField)]
        found, alias = [], connection.alias
        for row in rows or ():
            row.update((field.column, field.to_python(row[field.column])) for field in as_text)
            # Built as unpickling does it, in a fraction of the time that `Model.__init__` takes.
            instance, state = self.model.__new__(self.model), ModelState()
            state.adding, state.db = False, alias
            vars(instance).update({name: row[column] for name, column in columns.items()}, _state=state)
            found.append(instance)
        return found


class Bundle:
    """Decorates a function of ids that names querysets. Called with the ids, it gives each one's instances.

    The function runs only once, so its querysets can rest on nothing else. `select_related` is not followed.
    """

    def __init__(self, querysets: Callable[..., Parts]) -> None:
        self._querysets = querysets

    @cached_property
    def _parts(self) -> dict[str, Part]:
        slots = map(Slot, signature(self._querysets).parameters)
        return {name: Part.of(queryset) for name, queryset in self._querysets(*slots).items()}

    def __call__(self, **ids: int) -> Rows:
        parts = self._parts.values()
        sql = ", ".join(f"(SELECT json_agg(part) FROM ({part.sql}) part)" for part in parts)
        values = [ids[each.name] if isinstance(each, Slot) else each for part in parts for each in part.parameters]
        with _preparing_cursor() as cursor:
            cursor.execute(f"SELECT {sql}", values)
            fetched = zip(self._parts.items(), cursor.fetchone(), strict=True)
        return {name: part.instances(rows) for (name, part), rows in fetched}


def _preparing_cursor() -> CursorWrapper:
    """Django's own cursors write the values into the SQL, so PostgreSQL can't keep the plan."""
    cursor = connection.cursor()
    cursor.cursor = psycopg.Cursor(connection.connection)
    connection.connection.prepare_threshold = 1  # from the second time; Django's cursors take no notice
    return cursor


def refresh(instance: Model, fetched: Model) -> None:
    """Leave an instance as `refresh_from_db` would have, had it fetched this row."""
    vars(instance).update(vars(fetched))
    detach(instance)


def attach(instance: Model, **relations: list[Any]) -> None:
    """Leave an instance as `select_related` or `prefetch_related` would have, had they fetched these rows."""
    for name, rows in relations.items():
        relation: Any = instance._meta.get_field(name)
        if relation.one_to_many:
            queryset = getattr(instance, name).all()
            queryset._result_cache, queryset._prefetch_done = rows, True
            vars(instance).setdefault("_prefetched_objects_cache", {})[name] = queryset
        else:
            relation.set_cached_value(instance, rows[0] if rows else None)
        for row in rows if relation.auto_created else ():
            relation.field.set_cached_value(row, instance)


def detach(instance: Model) -> None:
    """Let go of the rows that hang from an instance. Whoever asks for them again makes a query."""
    vars(instance).pop("_prefetched_objects_cache", None)
    for relation in instance._meta.related_objects:
        if relation.is_cached(instance):
            relation.delete_cached_value(instance)
