"""`jedi-tracker`, run as a host runs it."""

import re
import signal
import socket
import zipfile
from types import SimpleNamespace
from urllib.parse import quote

import psycopg
import pytest
from hatchling.builders.wheel import WheelBuilder

from jedi import __version__, cli
from jedi.commands import check
from tests.jedi.processes import Site, complaint, finish


def test_a_wheel_serves_the_demo_away_from_the_checkout_and_keeps_it(jedi_tracker, pytestconfig, tmp_path):
    [wheel] = WheelBuilder(str(pytestconfig.rootpath)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed := tmp_path / "installed")

    def run(*arguments):
        return jedi_tracker(*arguments, "--data-dir", "my data", PYTHONPATH=installed)

    site = Site(run("serve", "--demo", "--port", "0"))
    for path in ("/healthz", "/api/v1/powers", "/static/datapad.css", site.host_link):
        assert site.status(path) == 200, path
    counts, status = finish(run("check"))
    assert re.fullmatch(r"campaigns: [1-9]\d*\ncharacters: [1-9]\d*\nentries: [1-9]\d*\nmismatches: 0\n", counts)
    assert status == 0
    assert site.status("/healthz") == 200
    key = (tmp_path / "my data/secret_key").read_text()
    assert site.stop(signal.SIGINT) == ("", 0)
    assert not (tmp_path / "my data/database/postmaster.pid").exists()

    again = Site(run("serve", "--demo", "--port", str(site.port)))
    assert "GM" in again.demo
    assert finish(run("check")) == (counts, 0)
    assert (tmp_path / "my data/secret_key").read_text() == key
    assert again.stop(signal.SIGTERM) == ("", 0)


def test_servers_that_start_together_on_an_outside_database_both_serve(jedi_tracker, outside_database, tmp_path):
    host = {"DATABASE_URL": outside_database, "SECRET_KEY": "shared"}
    sites = [Site(process) for process in [jedi_tracker("serve", "--port", "0", **host) for _ in range(2)]]
    assert [site.status("/healthz") for site in sites] == [200, 200]
    assert [site.status(site.host_link) for site in sites] == [200, 200]
    assert list(tmp_path.iterdir()) == []


def test_a_running_site_turns_away_strange_names_reconnects_and_logs_its_errors(jedi_tracker, outside_database):
    site = Site(jedi_tracker("serve", "--port", "0", DATABASE_URL=outside_database, ALLOWED_HOSTS="jedi.example"))
    assert site.status("/healthz", Host="jedi.example") == 200
    assert site.status("/healthz", Host="sith.example") == 400

    with psycopg.connect(outside_database, autocommit=True) as database:
        database.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        assert site.status("/healthz") == 200
        database.execute("DROP TABLE campaigns_invitation CASCADE")
    assert site.status(site.host_link) == 500
    log, _ = site.stop()
    assert "add 'sith.example' to ALLOWED_HOSTS" in log
    assert 'ProgrammingError: relation "campaigns_invitation" does not exist' in log


def test_a_port_in_use_is_reported_before_any_data_is_made(jedi_tracker, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another with --port" in complaint(jedi_tracker("serve", "--port", str(taken.getsockname()[1])))
    assert list(tmp_path.iterdir()) == []


def test_a_database_out_of_reach_gets_one_line_without_its_password(jedi_tracker, tmp_path):
    url = f"postgres://ana:hunter2@{quote(str(tmp_path), safe='')}/jedi"
    line = complaint(jedi_tracker("serve", "--port", "0", DATABASE_URL=url))
    assert "Can't reach the database" in line
    assert "hunter2" not in line


def test_a_malformed_database_url_gets_one_line(jedi_tracker):
    assert "should look like" in complaint(jedi_tracker("check", DATABASE_URL="my database"))


def test_a_database_user_who_cannot_make_tables_gets_one_line(jedi_tracker, outside_database):
    with psycopg.connect(outside_database) as database:
        database.execute("CREATE USER guest; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    url = outside_database.replace("//jedi@", "//guest@")
    assert "can't create tables" in complaint(jedi_tracker("serve", "--port", "0", DATABASE_URL=url))


def test_a_folder_that_cannot_be_written_gets_one_line(jedi_tracker, tmp_path):
    (tmp_path / "file").touch()
    assert "--data-dir" in complaint(jedi_tracker("serve", "--port", "0", "--data-dir", "file/data"))


def test_check_makes_nothing_where_there_is_no_data(jedi_tracker, tmp_path):
    assert "There is no data in" in complaint(jedi_tracker("check"))
    assert list(tmp_path.iterdir()) == []


def test_check_migrates_neither_an_empty_database_nor_an_old_one(jedi_tracker, outside_database):
    assert "There is no data in" in complaint(jedi_tracker("check", DATABASE_URL=outside_database))
    with psycopg.connect(outside_database) as database:
        database.execute(
            "CREATE TABLE django_migrations AS"
            " SELECT 1 AS id, 'contenttypes' AS app, '0001_initial' AS name, now() AS applied"
        )
    assert "earlier version" in complaint(jedi_tracker("check", DATABASE_URL=outside_database))


def test_check_lists_mismatches_and_fails(monkeypatch, capsys):
    found = SimpleNamespace(campaigns=1, characters=2, entries=3, mismatches=["Ana: 4 CP, but the ledger says 5"])
    monkeypatch.setattr("characters.ledger.audit.audit", lambda: found)
    assert check.report() == 1
    assert capsys.readouterr().out == (
        "campaigns: 1\ncharacters: 2\nentries: 3\nmismatches: 1\n  Ana: 4 CP, but the ledger says 5\n"
    )


def test_the_version_is_printed(jedi_tracker):
    assert finish(jedi_tracker("--version")) == (f"jedi-tracker {__version__}\n", 0)


@pytest.mark.parametrize(
    "option",
    [
        "--port=65536",
        "--port=-1",
        "--port=eighty",
        "--host=",
        "--workers=0",
    ],
)
def test_a_senseless_option_says_what_to_give(option, capsys):
    with pytest.raises(SystemExit):
        cli.parser().parse_args(["serve", option])
    assert ": give a" in capsys.readouterr().err
