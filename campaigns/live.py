"""The writer's half of live updates: a turn that wrote anything moves the campaign's revision on, and says so.

PostgreSQL delivers a NOTIFY on commit and drops it on rollback, to every server on the database. `jedi.live` listens.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from django.db import connection

CHANNEL = "campaign_changed"

_PUBLISH = """
    WITH moved AS (
        UPDATE campaigns_campaign SET gm_revision = gm_revision + 1, revision = revision + %s WHERE id = %s
    )
    SELECT pg_notify(%s, %s)
"""


@dataclass
class Turn:
    """What was done while a campaign's lock was held."""

    wrote: bool = False
    secret: bool = False  # from the players
    quiet: bool = False  # no news to anyone

    def watch(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
        result = execute(sql, params, many, context)
        self.wrote |= sql.startswith(("INSERT", "UPDATE", "DELETE")) and context["cursor"].rowcount != 0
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
    if turn.wrote and not turn.quiet and not connection.needs_rollback:
        publish(campaign_id, secret=turn.secret)


def publish(campaign_id: int, *, secret: bool) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_PUBLISH, [0 if secret else 1, campaign_id, CHANNEL, str(campaign_id)])


def current_turn(campaign_id: int) -> Turn:
    return _turns.get()[campaign_id]
