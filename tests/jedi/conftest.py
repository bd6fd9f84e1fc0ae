"""Real processes for the tests of hosting."""

import os
import signal
import subprocess
import sys
import time
import uuid

import psycopg
import pytest

from jedi import cli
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


@pytest.fixture
def outside_database(postgres):
    """The URL of a new, empty database."""
    name = f"outside_{uuid.uuid4().hex}"
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgres.url.rpartition('/')[0]}/{name}"


@pytest.fixture
def eventually():
    def eventually(condition):
        give_up = time.monotonic() + 60  # only so that a failure doesn't hang
        while not (met := condition()) and time.monotonic() < give_up:
            time.sleep(0.05)
        return met

    return eventually
