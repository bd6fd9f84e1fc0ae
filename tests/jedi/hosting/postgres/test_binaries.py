import os

import pytest

from jedi.hosting.postgres import binaries
from jedi.hosting.postgres.account import Account
from jedi.hosting.setup_error import SetupError

OURSELVES = Account(os.geteuid(), os.getegid())


def pretend_to_install(version, prefix):
    (prefix / "bin").mkdir(parents=True)
    for name in ("postgres", "initdb"):
        (prefix / "bin" / name).write_text(f"#!/bin/sh\necho '{name} (PostgreSQL) {version}.2 (Debian)'")
        (prefix / "bin" / name).chmod(0o755)


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """A machine with no PostgreSQL, and a function that installs some."""
    monkeypatch.setenv("PATH", str(tmp_path / "on-path/bin"))
    monkeypatch.setattr(binaries, "USUAL_PLACES", [f"{str(tmp_path).lstrip('/')}/system/*/bin"])
    monkeypatch.setattr(binaries, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(binaries, "install", pretend_to_install)
    return lambda *versions: [pretend_to_install(version, tmp_path / f"system/{version}") for version in versions]


def test_a_new_database_takes_the_newest_version(machine, tmp_path):
    machine(9, 14, 16)
    assert binaries.find(OURSELVES, None) == tmp_path / "system/16/bin"


def test_an_existing_database_takes_the_version_that_made_it(machine, tmp_path):
    machine(14, 16)
    assert binaries.find(OURSELVES, 14) == tmp_path / "system/14/bin"


def test_of_two_alike_the_one_on_path_wins(machine, tmp_path):
    machine(16)
    pretend_to_install(16, tmp_path / "on-path")
    assert binaries.find(OURSELVES, None) == tmp_path / "on-path/bin"


def test_a_version_too_old_for_django_is_passed_over(machine, tmp_path):
    machine(13)
    assert binaries.find(OURSELVES, None) == tmp_path / f"cache/postgresql-{binaries.FETCHED}/bin"


def test_a_version_that_the_system_has_dropped_is_fetched_once(machine, tmp_path, capsys):
    machine(17)
    assert binaries.find(OURSELVES, 15) == binaries.find(OURSELVES, 15) == tmp_path / "cache/postgresql-15/bin"
    assert capsys.readouterr().err.count("Fetching PostgreSQL 15") == 1


def test_a_broken_fetch_says_what_to_do_and_is_begun_afresh(monkeypatch):
    def break_off(version, prefix):
        (prefix / "bin").mkdir(parents=True)
        raise RuntimeError("the network\nwent away")

    monkeypatch.setattr(binaries, "install", break_off)
    with pytest.raises(SetupError, match=r"\(the network went away\).*DATABASE_URL"):
        binaries.find(OURSELVES, None)
    monkeypatch.setattr(binaries, "install", pretend_to_install)
    assert (binaries.find(OURSELVES, None) / "postgres").exists()


def test_a_fetched_build_that_does_not_run_says_what_to_do(monkeypatch):
    monkeypatch.setattr(binaries, "install", lambda version, prefix: prefix.mkdir())
    with pytest.raises(SetupError, match="doesn't run here"):
        binaries.find(OURSELVES, None)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root hands the server to another user")
def test_programs_that_only_root_can_reach_do_not_count(machine, tmp_path):
    machine(16)
    assert binaries.version_in(tmp_path / "system/16/bin", Account.unprivileged()) is None
