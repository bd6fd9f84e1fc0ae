"""A site's life, from a wheel and away from the checkout. It is one test, as each step is the next one's set-up."""

import os
import re
import signal
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psycopg
import pytest
from hatchling.builders.wheel import WheelBuilder

from jedi.hosting.postgres.server import Server
from jedi.hosting.postgres.sharing import private_database
from tests.jedi.hosting.backup.restoring import every_row
from tests.jedi.processes import CHECKOUT, Site, complaint, finish


@pytest.fixture
def installed(tmp_path):
    [wheel] = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    return {"PYTHONPATH": tmp_path / "installed"}


def counts_after(restore):
    output, status = finish(restore)
    assert status == 0, output
    return "".join(re.findall(r"^\w+: \d+\n", output, re.MULTILINE))


def assert_no_request_fails_once_a_killed_database_is_back(site, folder, eventually):
    """benchmarks/faults.py does this many times over, under load."""
    killed = Server.last_started(folder)
    with psycopg.connect(killed.url) as database, ThreadPoolExecutor(10) as visitors:
        # A full pool, all of whose connections are about to be dead.
        database.execute("LOCK campaigns_invitation")
        waiting = [visitors.submit(site.status, site.host_link) for _ in range(10)]
        assert eventually(lambda: database.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount == 10)
        database.commit()
        assert {each.result() for each in waiting} == {200}

    os.kill(killed.pid, signal.SIGKILL)
    assert eventually(lambda: Server.last_started(folder).pid not in (killed.pid, None))
    assert site.status("/healthz") == 200


def test_the_demo_is_served_kept_moved_to_an_outside_database_and_back_and_outlives_a_crash(
    installed, jedi_tracker, spawn, outside_database, eventually, tmp_path
):
    run, folder = partial(jedi_tracker, **installed, JEDI_DATA_DIR="my data"), tmp_path / "my data"
    site = Site(run("serve", "--demo", "--port", "0"))
    manual = ("/manual/", "/manual/players/", "/manual/changes/", "/static/docs/images/player.webp")
    for path in ("/api/v1/powers", "/static/datapad.css", "/service-worker.js", *manual, site.host_link):
        assert site.status(path) == 200, path
    counts, status = finish(run("check"))
    assert re.fullmatch(r"campaigns: [1-9]\d*\ncharacters: [1-9]\d*\nentries: [1-9]\d*\nmismatches: 0\n", counts)
    assert (status, site.status("/healthz")) == (0, 200)
    key = (folder / "secret_key").read_text()
    assert site.stop(signal.SIGINT) == ("", 0)
    assert not (folder / "database/postmaster.pid").exists()

    site = Site(run("serve", "--demo", "--port", str(site.port)))
    assert ("GM" in site.demo, (folder / "secret_key").read_text()) == (True, key)
    assert finish(run("backup", "my site.zip"))[1] == 0
    assert "The site is running" in complaint(run("restore", "my site.zip", "--overwrite"))
    assert site.status("/healthz") == 200

    with psycopg.connect(outside_database) as outside:
        outside.execute(f"ALTER DATABASE {outside.info.dbname} SET DateStyle = German")
    assert counts_after(run("restore", "my site.zip", DATABASE_URL=outside_database)) == counts
    pipe = 'DATABASE_URL=$1 "$0" -m jedi backup - | "$0" -m jedi restore - --data-dir elsewhere'
    assert counts_after(spawn("sh", "-c", pipe, sys.executable, outside_database, **installed)) == counts
    assert_no_request_fails_once_a_killed_database_is_back(site, folder, eventually)
    with (
        psycopg.connect(Server.last_started(folder).url) as first,
        private_database(tmp_path / "elsewhere") as server,
        psycopg.connect(server.url) as last,
    ):
        assert every_row(last) == every_row(first)
    assert site.stop(signal.SIGTERM)[1] == 0
