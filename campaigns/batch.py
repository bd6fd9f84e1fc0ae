"""Saves many rows with one statement a table.

In `with batch.collect():`, rows wait in memory, where no query sees them, until the block ends or `flush` is called.
Outside it, each function here acts at once. A batch has no savepoints, so refuse before saving anything.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import reduce
from operator import or_
from typing import Any, TypeVar, cast

from django.db.models import Model, Q

M = TypeVar("M", bound=Model)
V = TypeVar("V")
Unique = tuple[str, ...]  # the fields by which a row replaces a stored one


class Batch:
    def __init__(self, *, dry_run: bool) -> None:
        self.dry_run = dry_run
        self.cache: dict[Hashable, Any] = {}
        # Tables are saved in the order of their first rows, so a row may point to one that came before it.
        self.rows: defaultdict[tuple[type[Model], Unique], dict[Hashable, Any]] = defaultdict(dict)
        self.deletions: defaultdict[type[Model], list[Q]] = defaultdict(list)
        self.callbacks: list[Callable[[], object]] = []

    def flush(self) -> None:
        while not self.dry_run and (self.rows or self.deletions or self.callbacks):
            rows, deletions, callbacks = self.rows, self.deletions, self.callbacks
            self.rows, self.deletions, self.callbacks = defaultdict(dict), defaultdict(list), []
            for model, conditions in deletions.items():
                model._default_manager.filter(reduce(or_, conditions)).delete()
            for (model, unique), by_key in rows.items():
                _save_all(model, unique, list(by_key.values()))
            for callback in callbacks:
                callback()


def _save_all(model: type[Model], unique: Unique, rows: list[Model]) -> None:
    if not unique:
        model._default_manager.bulk_create(rows)
        return
    fields = (field for field in model._meta.concrete_fields if not getattr(field, "auto_now_add", False))
    updated = [field.name for field in fields if not field.primary_key and field.attname not in unique]
    # An upsert is far quicker than `bulk_update`. It takes copies, because it would reset `created_at` in memory.
    copies = [copy(row) for row in rows]
    model._default_manager.bulk_create(copies, update_conflicts=True, unique_fields=unique, update_fields=updated)


_batch: ContextVar[Batch | None] = ContextVar("batch", default=None)


@contextmanager
def collect(*, dry_run: bool = False) -> Iterator[Batch]:
    """Begin a batch, or join the one that is open. A dry run saves nothing, and so needs no lock."""
    if (batch := _batch.get()) and not dry_run:
        yield batch
        return
    token = _batch.set(batch := Batch(dry_run=dry_run))
    try:
        yield batch
        batch.flush()
    finally:
        _batch.reset(token)


@contextmanager
def outside_a_dry_run() -> Iterator[None]:
    """For a write in the course of a GET. It must be saved, and must not rest on what was read before its lock."""
    if not ((batch := _batch.get()) and batch.dry_run):
        yield
        return
    token = _batch.set(None)
    try:
        yield
    finally:
        _batch.reset(token)
        batch.cache.clear()


def save(row: Model, *, unique: Unique = ()) -> None:
    unique = (row._meta.pk.attname,) if row.pk else unique
    with collect() as batch:
        batch.rows[type(row), unique][tuple(getattr(row, name) for name in unique) or id(row)] = row


def delete(model: type[Model], **values: object) -> None:
    """The rows with these values, stored or waiting."""
    with collect() as batch:
        batch.deletions[model].append(Q(**values))
        for rows in (rows for (table, _), rows in batch.rows.items() if table is model):
            for key in [key for key, row in rows.items() if values.items() <= vars(row).items()]:
                del rows[key]


def then(callback: Callable[[], object]) -> None:
    """Call this once the rows so far are saved."""
    with collect() as batch:
        batch.callbacks.append(callback)


def flush() -> None:
    with collect() as batch:
        batch.flush()


def waiting(model: type[M]) -> list[M]:
    with collect() as batch:
        return [row for (table, _), rows in batch.rows.items() if table is model for row in rows.values()]


def cached(key: Hashable, read: Callable[[], V]) -> V:
    """Read once in a batch. Whoever changes it in that batch changes this value too."""
    cache = batch.cache if (batch := _batch.get()) else {}
    if key not in cache:
        cache[key] = read()
    return cast(V, cache[key])


def cached_each(name: str, ids: Collection[int], read: Callable[[list[int]], dict[int, V]]) -> dict[int, V]:
    """The same for many, keyed `(name, id)`. `read` is given all the ids that are missing."""
    cache = batch.cache if (batch := _batch.get()) else {}
    if missing := [pk for pk in ids if (name, pk) not in cache]:
        cache.update(((name, pk), value) for pk, value in read(missing).items())
    return {pk: cache[name, pk] for pk in ids}
