"""Several workers, and several servers, on one database."""

import os
import signal
import socket
import subprocess
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from unittest.mock import Mock

import pytest
import uvicorn
from django.conf import settings
from django.db import connection
from django.test import Client

from jedi.hosting.live import listener
from jedi.hosting.serving import web, workers
from tests.cast import Table, fresh
from tests.jedi.processes import Site, complaint
from tests.real_server import PATIENCE


@pytest.fixture
def serve(jedi_tracker, transactional_db, postgres):
    """On the tests' own database, with their key, so that their sign-ins hold."""
    url = f"{postgres.url.rpartition('/')[0]}/{connection.settings_dict['NAME']}"
    return lambda *options: jedi_tracker(
        "serve", "--port=0", *options, DATABASE_URL=url, SECRET_KEY=settings.SECRET_KEY
    )


def workers_of(site):
    found = subprocess.run(["pgrep", "-P", str(site.process.pid), "-f", "spawn_main"], capture_output=True)
    return set(map(int, found.stdout.split()))


def listening():
    with connection.cursor() as cursor:
        return cursor.execute("SELECT FROM pg_stat_activity WHERE application_name = %s", [listener.NAME]).rowcount


def is_free(port):
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


def test_every_worker_hears_of_a_change_is_replaced_if_it_dies_and_goes_with_its_parent(serve, eventually):
    table, client = Table(), Client()
    client.force_login(table.gm)
    headers = {"Cookie": f"sessionid={client.session.session_key}; csrftoken={'a' * 32}", "X-CSRFToken": "a" * 32}
    crew, twin = map(Site, [serve("--workers=2"), serve("--workers=2")])

    with ExitStack() as stack:

        def request(site, method, path, body=None):
            line = stack.enter_context(closing(HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE)))
            line.request(method, path, body, headers | {"Content-Type": "application/x-www-form-urlencoded"})
            return line.getresponse()

        def stream_from(worker):
            """The other worker is paused, so that it can't be the one to answer."""
            [other] = workers_of(crew) - {worker}
            seen = fresh(table.campaign).revision_for(table.campaign.member(table.gm))
            os.kill(other, signal.SIGSTOP)
            try:
                stream = request(crew, "GET", f"/live/{table.campaign.pk}?seen={seen}")
            finally:
                os.kill(other, signal.SIGCONT)
            assert stream.read(3) == b":\n\n"
            return stream

        dead, survivor = workers_of(crew)
        os.kill(dead, signal.SIGKILL)
        assert eventually(lambda: workers_of(crew) - {dead, survivor} and listening() == 4)
        streams = [stream_from(worker) for worker in workers_of(crew)]
        assert request(twin, "POST", f"/campaigns/{table.campaign.pk}/settings/", "name=Inner+Rim").status == 302
        assert [stream.readline() for stream in streams] == [b"data: changed\n"] * 2

        log, _ = crew.stop(signal.SIGKILL)  # which returns once every process has let go of the log
        assert f"Worker {dead} ended with status -9" in log
        assert is_free(crew.port)
    assert twin.stop() == ("", 0)


def test_more_workers_than_the_database_has_room_for_are_refused(serve):
    assert "Give --workers 7 or fewer" in complaint(serve("--workers=8"))


def test_a_stop_that_comes_before_the_event_loop_is_an_orderly_one(monkeypatch, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    server = uvicorn.Server(uvicorn.Config(Mock(), interface="asgi3", lifespan="off", log_config=None))
    monkeypatch.setattr(server.config, "get_loop_factory", lambda: signal.raise_signal(signal.SIGINT))
    monkeypatch.setattr(web, "build", lambda: server)
    monkeypatch.setattr(workers, "gc", Mock())
    with socket.create_server(("127.0.0.1", 0)) as port, pytest.raises(KeyboardInterrupt):
        workers.run_server(port, on_ready=Mock())
    assert server.should_exit
