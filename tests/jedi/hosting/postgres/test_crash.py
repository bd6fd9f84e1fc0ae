"""The site through a crash of its database. benchmarks/faults.py does this many times over, under load."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psycopg

from jedi.hosting.postgres.server import Server
from tests.jedi.processes import Site


def test_no_request_fails_once_a_killed_private_database_is_back(jedi_tracker, eventually, tmp_path):
    site = Site(jedi_tracker("serve", "--port=0"))
    killed = Server.last_started(tmp_path / "data")
    with psycopg.connect(killed.url) as database, ThreadPoolExecutor(10) as visitors:
        # A full pool, all of whose connections are about to be dead.
        database.execute("LOCK campaigns_invitation")
        waiting = [visitors.submit(site.status, site.host_link) for _ in range(10)]
        assert eventually(lambda: database.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount == 10)
        database.commit()
        assert {each.result() for each in waiting} == {200}

    os.kill(killed.pid, signal.SIGKILL)
    assert eventually(lambda: Server.last_started(tmp_path / "data").pid not in (killed.pid, None))
    assert site.status("/healthz") == 200
