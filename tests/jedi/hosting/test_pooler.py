"""The site behind PgBouncer in transaction mode, where each transaction may get another server connection."""

import os
import pwd
import re
import shutil
import subprocess
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlencode

import psycopg
import pytest
from django.urls import reverse

from jedi.hosting import schema
from jedi.hosting.live.route import CHANGED, KEEP_ALIVE
from tests.jedi.processes import Site, complaint, finish, free_port
from tests.real_server import PATIENCE

CONFIG = """
[databases]
* = host={host} user=jedi
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 5
min_pool_size = 5
server_round_robin = 1
"""


@pytest.fixture
def pooled_url(postgres, migrated_database, tmp_path, eventually):
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("This test needs PgBouncer.")
    account, port, config = postgres.cluster.account, free_port(), tmp_path / "pgbouncer.ini"
    url = f"postgres://jedi@127.0.0.1:{port}/{migrated_database.rpartition('/')[2]}"

    log_path = tmp_path / "pgbouncer.log"

    def answers():
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True

    with account.reachable_path(postgres.socket_folder) as (host, descriptors), log_path.open("w") as log:
        config.write_text(CONFIG.format(host=host, port=port))
        user = [] if account.is_ours else ["--user", pwd.getpwuid(account.uid).pw_name]
        with subprocess.Popen([program, *user, config], pass_fds=descriptors, stderr=log) as pooler:
            try:
                assert eventually(answers)
                yield url
            finally:
                pooler.terminate()


def test_pages_writes_live_updates_backups_and_restores_work(pooled_url, migrated_database, jedi_tracker, tmp_path):
    """One test, since a start takes seconds."""
    site = Site(jedi_tracker("serve", "--port=0", "--demo", DATABASE_URL=pooled_url))
    cookies = {}

    def send(path, **form):
        with closing(HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE)) as browser:
            headers = {"Cookie": header(), "Content-Type": "application/x-www-form-urlencoded"}
            body = urlencode(form | {"csrfmiddlewaretoken": cookies["csrftoken"]}) if form else None
            browser.request("POST" if form else "GET", path, body, headers)
            response = browser.getresponse()
            cookies.update(each.partition(";")[0].split("=", 1) for each in response.headers.get_all("Set-Cookie", []))
            assert response.status == (302 if form else 200), path
            return response.read().decode()

    def header():
        return "; ".join(f"{name}={value}" for name, value in cookies.items())

    send("/sign-in/")
    send("/sign-in/", username="demo-gm", password=re.search(r"demo-gm +(\w+)", site.demo)[1])
    with psycopg.connect(migrated_database) as direct:
        [campaign] = direct.execute("SELECT id FROM campaigns_campaign").fetchone()
        sheets = [reverse("sheet", args=row) for row in direct.execute("SELECT id FROM characters_character")]
    for path in [*sheets, reverse("tokens"), reverse("export_campaign", args=[campaign]), "/healthz"] * 2:
        send(path)

    with closing(HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE)) as page:
        page.request("GET", f"/live/{campaign}", headers={"Cookie": header()})
        stream = page.getresponse()
        assert stream.read(len(KEEP_ALIVE + CHANGED)) == KEEP_ALIVE + CHANGED  # it named no revision
        send(reverse("campaign_settings", args=[campaign]), name="Inner Rim", once="1")
        assert stream.read(len(CHANGED)) == CHANGED

    assert finish(jedi_tracker("backup", "site.zip", DATABASE_URL=pooled_url))[1] == 0
    restore = ("restore", "--overwrite", "site.zip")
    assert "The site is running" in complaint(jedi_tracker(*restore, DATABASE_URL=pooled_url))
    assert site.stop() == ("", 0)
    assert "mismatches: 0" in finish(jedi_tracker(*restore, DATABASE_URL=pooled_url))[0]

    with psycopg.connect(migrated_database) as direct:
        assert direct.execute("SELECT pg_try_advisory_lock(%s)", [schema.SETUP_LOCK]).fetchone() == (True,)
    assert "WARNING" not in (tmp_path / "pgbouncer.log").read_text()  # as it would of each notification
