"""The writer's half of live updates: a turn that wrote anything moves the campaign's revision on, and says so.

PostgreSQL delivers a NOTIFY on commit and drops it on rollback, to every server on the database.
`jedi.hosting.live` listens.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import Model

from campaigns import memory

CHANNEL = "campaign_changed"

_PUBLISH = """
    WITH moved AS (
        UPDATE campaigns_campaign
        SET gm_revision = gm_revision + %(gms)s, revision = revision + %(players)s,
            stamp = CASE WHEN %(lasting)s THEN gen_random_uuid() ELSE stamp END
        WHERE id = %(campaign)s
    )
    SELECT pg_notify(%(channel)s, %(campaign)s::text) WHERE %(gms)s > 0
"""
_WRITE = re.compile(r'\s*(?:INSERT INTO|UPDATE|DELETE FROM) "?(\w+)')
_passing: set[str] = set()


def passing(*models: type[Model]) -> None:
    """Name models that change by the minute. No queue or remembered page may rest on them, so they keep the stamp."""
    _passing.update(model._meta.db_table for model in models)


@dataclass
class Turn:
    """What was done while a campaign's lock was held."""

    wrote: bool = False
    lasting: bool = False  # more than what is passing
    secret: bool = False  # from the players
    public: bool = False  # in part, however much is secret
    quiet: bool = False  # no news to anyone

    def watch(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
        result = execute(sql, params, many, context)
        if (write := _WRITE.match(sql)) and context["cursor"].rowcount != 0:
            self.wrote = True
            if write[1] not in _passing:
                self.lasting = True
                memory.distrust()
        return result


_turns: ContextVar[Mapping[int, Turn]] = ContextVar("turns")


@contextmanager
def publishing(campaign_id: int) -> Iterator[None]:
    """Wrap the inside of the lock. Where locks nest, the outermost speaks for all."""
    under_way = _turns.get({})
    if campaign_id in under_way:
        yield
        return
    turn = Turn()
    token = _turns.set({**under_way, campaign_id: turn})
    try:
        with connection.execute_wrapper(turn.watch):
            yield
    finally:
        _turns.reset(token)
    if turn.wrote and not connection.needs_rollback:
        publish(campaign_id, secret=turn.secret and not turn.public, quiet=turn.quiet, lasting=turn.lasting)


def publish(campaign_id: int, *, secret: bool, quiet: bool = False, lasting: bool = False) -> None:
    steps = {"gms": int(not quiet), "players": int(not (quiet or secret))}
    with connection.cursor() as cursor:
        cursor.execute(_PUBLISH, {**steps, "lasting": lasting, "campaign": campaign_id, "channel": CHANNEL})


def current_turn(campaign_id: int) -> Turn:
    return _turns.get()[campaign_id]
