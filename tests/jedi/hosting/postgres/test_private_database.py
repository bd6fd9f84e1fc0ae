import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from jedi.hosting.postgres import account
from jedi.hosting.postgres.cluster import Cluster
from jedi.hosting.postgres.keeper import keep
from jedi.hosting.postgres.locks import is_held
from jedi.hosting.postgres.server import Server
from jedi.hosting.postgres.sharing import private_database
from jedi.hosting.setup_error import SetupError

only_as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root hands the server to another user")

ANOTHER_USER = """
import pathlib, sys
from jedi.hosting.postgres.sharing import private_database
with private_database(pathlib.Path(sys.argv[1]), durable=False):
    print("joined", flush=True)
    sys.stdin.read()
"""


def ask(server, sql):
    with psycopg.connect(server.url) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchone()[0] if cursor.description else None


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One data folder for the tests that leave it sound, as creating a database is the slow part."""
    folder = tmp_path_factory.mktemp("d").resolve()
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def another_user(spawn):
    def join(folder):
        process = spawn(sys.executable, "-c", ANOTHER_USER, folder)
        assert process.stdout.readline() == "joined\n"
        return process

    return join


def test_data_outlives_the_server(folder):
    with private_database(folder, durable=False) as server:
        ask(server, "CREATE TABLE holocron AS SELECT 'kept' AS note")
    assert not server.is_running
    with private_database(folder) as server:
        assert ask(server, "SELECT note FROM holocron") == "kept"
        assert ask(server, "SHOW fsync") == "on"


def test_text_is_unicode(postgres):
    assert ask(postgres, "SHOW server_encoding") == "UTF8"
    assert ask(postgres, "SELECT upper('é')") == "É"


def test_the_only_way_in_is_a_socket_in_a_private_folder(postgres):
    assert ask(postgres, "SHOW listen_addresses") == ""
    assert stat.S_IMODE(postgres.socket_folder.stat().st_mode) == 0o700


def test_a_second_command_joins_the_server_and_may_outstay_the_first(folder, another_user):
    with private_database(folder, durable=False) as server:
        started = ask(server, "SELECT pg_postmaster_start_time()")
        other = another_user(folder)
    assert ask(server, "SELECT pg_postmaster_start_time()") == started
    other.communicate()
    assert not server.is_running


def test_the_server_stops_when_its_last_user_is_killed(folder, another_user, eventually):
    another_user(folder).kill()
    assert eventually(lambda: not (folder / "database/postmaster.pid").exists())
    assert eventually(lambda: not is_held(folder / "run/keeper.lock"))


def test_a_server_that_is_killed_comes_back_at_the_same_address(folder, eventually):
    with private_database(folder, durable=False) as server:
        os.kill(server.pid, signal.SIGKILL)
        assert eventually(lambda: (again := Server.last_started(folder)) and again.pid not in (server.pid, None))
        with private_database(folder):
            assert ask(server, "SELECT 1") == 1


def test_a_keeper_that_is_killed_is_replaced_and_brings_back_a_server_killed_with_it(folder, eventually):
    with private_database(folder, durable=False) as server:
        found = subprocess.run(["pgrep", "-P", str(os.getpid()), "-f", f"keeper {folder} "], capture_output=True)
        for process in (int(found.stdout), server.pid):
            os.kill(process, signal.SIGKILL)
        assert eventually(lambda: Server.last_started(folder).pid not in (server.pid, None))
        with private_database(folder):
            assert ask(server, "SELECT 1") == 1


def test_a_server_whose_starter_never_learned_its_id_is_still_stopped(folder):
    with private_database(folder, durable=False) as server:
        server._record(pid=None)
    assert not server.is_running


def test_after_a_power_cut_it_starts_though_another_process_has_its_old_id(folder, postgres):
    with private_database(folder, durable=False) as server:
        claim = (folder / "database/postmaster.pid").read_text()
    (folder / "database/postmaster.pid").write_text(claim.replace(str(server.pid), str(postgres.pid), 1))
    server._record(postgres.pid)
    with private_database(folder, durable=False) as server:
        assert ask(server, "SELECT 1") == 1
    assert ask(postgres, "SELECT 1") == 1


def test_a_server_that_cannot_start_says_why(folder):
    with private_database(folder, durable=False):
        settings = folder / "database/postgresql.auto.conf"
    settings.write_text("shared_buffers = plenty")
    with pytest.raises(SetupError, match=r"didn't start \(.*contains errors\)\. See"), private_database(folder):
        pass
    settings.write_text("")


def test_first_starts_at_once_share_one_server_in_a_long_and_awkward_folder(tmp_path):
    folder = tmp_path / ("long " * 25) / 'Ana\'s "d6", $é%41'
    folder.mkdir(parents=True)
    with ThreadPoolExecutor() as pool:
        uses = [private_database(folder, durable=False) for _ in range(3)]
        servers = list(pool.map(lambda use: use.__enter__(), uses))
        assert len({ask(server, "SELECT pg_postmaster_start_time()") for server in servers}) == 1
        assert stat.S_IMODE(servers[0].socket_folder.stat().st_mode) == 0o700
        list(pool.map(lambda use: use.__exit__(None, None, None), uses))
    assert not servers[0].socket_folder.exists()


def test_a_command_whose_folder_was_moved_away_leaves_quietly(tmp_path, another_user):
    (folder := tmp_path / "doomed").mkdir()
    user = another_user(folder)
    moved = folder.rename(tmp_path / "moved")
    assert user.communicate() == ("", None)
    Server.last_started(moved).stop()


def test_a_folder_that_is_not_our_database_is_left_alone(tmp_path):
    (tmp_path / "database").mkdir()
    (tmp_path / "database/notes.txt").write_text("mine")
    with pytest.raises(SetupError, match="is not a database"), private_database(tmp_path):
        pass
    assert [path.name for path in (tmp_path / "database").iterdir()] == ["notes.txt"]


@only_as_root
def test_root_runs_the_server_as_another_user_without_opening_any_folder(folder):
    with private_database(folder, durable=False) as server:
        assert (server.cluster.path / "postmaster.pid").stat().st_uid != 0
    for closed in (folder, folder.parent):
        assert (closed.stat().st_uid, stat.S_IMODE(closed.stat().st_mode)) == (0, 0o700)


@only_as_root
def test_root_is_told_what_to_do_where_there_is_no_way_past_a_closed_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(account, "DESCRIPTORS", tmp_path / "no-proc")
    with pytest.raises(SetupError, match="--data-dir under /var/lib"), private_database(tmp_path):
        pass
    assert not list(tmp_path.glob("*database*"))


@only_as_root
def test_root_is_told_to_hand_over_a_copy_that_it_owns(tmp_path):
    (tmp_path / "PG_VERSION").write_text("15\n")
    with pytest.raises(SetupError, match="chown -R"):
        _ = Cluster(tmp_path).account


@pytest.mark.parametrize("left", [[], ["turn.lock", "server.json"]])
def test_the_keeper_makes_no_file_in_a_folder_that_is_being_deleted(tmp_path, left):
    (run := tmp_path / "run").mkdir()
    stopped = {"programs": "", "socket_folder": str(tmp_path / "gone"), "durable": False, "pid": 1}
    for name in left:
        (run / name).write_text(json.dumps(stopped))
    keep(tmp_path, os.open(os.devnull, os.O_RDONLY))
    assert {file.name for file in run.iterdir()} == set(left)
