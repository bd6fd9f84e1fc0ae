"""The one connection on which this process hears of changes, whichever server made them."""

import asyncio
import logging

import psycopg
from django.db import connection

from campaigns.writes import CHANNEL
from jedi.hosting import pooler
from jedi.hosting.live.hub import RETRY, Hub
from jedi.hosting.startup import SERVING

RECHECK_EVERY = 20  # seconds between looks at every stream, which is how a sign-out is noticed at a quiet table
NAME = f"{SERVING}: live updates"

logger = logging.getLogger(__name__)


async def listen(hub: Hub) -> None:
    was_lost = False
    while True:
        try:
            async with await _connect() as database:
                if was_lost:
                    await asyncio.to_thread(_renew_pool)
                was_lost = False
                pooled = await (await database.execute(pooler.IS_IN_USE, [database.info.backend_pid])).fetchone()
                await (_poll if pooled == (True,) else _relay)(database, hub)
        except psycopg.Error as error:
            if not was_lost:
                logger.warning("Live updates lost the database, and will keep trying: %s", error)
                await asyncio.to_thread(_renew_pool)
            was_lost = True
            await asyncio.sleep(RETRY)


async def _connect() -> psycopg.AsyncConnection:
    django_only = ("cursor_factory", "context")
    params = {name: value for name, value in connection.get_connection_params().items() if name not in django_only}
    params.update(application_name=NAME, autocommit=True)
    return await psycopg.AsyncConnection.connect(**params)


def _renew_pool() -> None:
    """Left to itself, it finds dead connections one by one, and after each makes a request wait twice as long."""
    if pool := connection.pool:  # type: ignore[attr-defined]
        pool.check()


async def _poll(database: psycopg.AsyncConnection, hub: Hub) -> None:
    while True:
        await database.execute("SELECT")  # it finds a lost connection, and shows `restore` that the site is running
        hub.recheck_all()
        await asyncio.sleep(pooler.POLL)


async def _relay(database: psycopg.AsyncConnection, hub: Hub) -> None:
    while True:
        await database.execute(f"LISTEN {CHANNEL}")  # repeating it is harmless, and finds a lost connection
        hub.recheck_all()
        async for notification in database.notifies(timeout=RECHECK_EVERY):
            if notification.payload.isdecimal():
                hub.recheck(int(notification.payload))
