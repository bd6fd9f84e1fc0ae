"""Real processes for the tests of hosting."""

import os
import signal
import subprocess
import sys
import time
import uuid

import psycopg
import pytest
from django.db import connection

from jedi import cli
from jedi.hosting import startup
from tests.jedi.processes import documented_variables

HOST_SETTINGS = {*documented_variables(), "DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE"}


@pytest.fixture
def spawn(pytestconfig, tmp_path):
    """Start a command outside the checkout, as on a host that has set nothing. Its output is `.stdout`."""
    processes = []

    def spawn(*command, **variables):
        inherited = {name: value for name, value in os.environ.items() if name not in HOST_SETTINGS}
        own = {"PYTHONPATH": pytestconfig.rootpath, "JEDI_DATA_DIR": tmp_path / "data"}
        process = subprocess.Popen(
            command,
            env=inherited | own | variables,
            cwd=tmp_path,
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        processes.append(process)
        return process

    yield spawn
    for process in processes:
        with process:
            process.terminate()


@pytest.fixture
def jedi_tracker(spawn):
    return lambda *arguments, **variables: spawn(sys.executable, "-m", "jedi", *arguments, **variables)


@pytest.fixture
def early_complaint(monkeypatch, tmp_path, capsys):
    """The one line of a command that gives up before it sets Django up, and so needs no process of its own."""

    def early_complaint(*arguments, **variables):
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            patch.setattr(os, "environ", {"JEDI_DATA_DIR": "data", "PATH": os.defpath} | variables)
            patch.setattr(signal, "signal", lambda *_: None)
            assert cli.main(arguments) == cli.CANNOT_RUN
        [line] = "".join(capsys.readouterr()).splitlines()
        return line

    return early_complaint


def new_database(server, like):
    name = f"outside_{uuid.uuid4().hex}"
    with psycopg.connect(server.url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
    return f"{server.url.rpartition('/')[0]}/{name}"


@pytest.fixture
def outside_database(postgres):
    """The URL of a new, empty database."""
    return new_database(postgres, like="template1")


@pytest.fixture
def migrated_database(postgres, transactional_db):
    """The URL of a new one that has its tables, which take seconds to make. Ask for it before any row is written."""
    name = connection.settings_dict["NAME"]
    startup.disconnect()
    with psycopg.connect(postgres.url) as admin:  # one that is in use, if only by a leftover thread, can't be copied
        admin.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name])
    return new_database(postgres, like=name)


@pytest.fixture
def eventually():
    def eventually(condition):
        give_up = time.monotonic() + 60  # only so that a failure doesn't hang
        while not (met := condition()) and time.monotonic() < give_up:
            time.sleep(0.05)
        return met

    return eventually
