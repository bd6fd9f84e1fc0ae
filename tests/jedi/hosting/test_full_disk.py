"""A full disk is named wherever it is met, and a backup can still be made."""

import errno
import shutil
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection
from io import BytesIO
from types import SimpleNamespace
from unittest.mock import Mock

import psycopg
import pytest
from django.db import OperationalError, connection
from django.template import engines
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from campaigns.api.models import Token
from campaigns.models import User
from campaigns.web.sizes import MEGABYTE
from jedi.hosting import disk
from jedi.hosting.backup import writing
from jedi.hosting.backup.automatic import AutomaticBackups, backup_failure
from jedi.hosting.backup.folder import BackupFolder
from jedi.hosting.backup.reading import Backup
from jedi.hosting.postgres import reserve
from tests.cast import PASSWORD, Table
from tests.jedi.processes import Site
from tests.real_server import PATIENCE, RealServer

FULL = "disk is full"
DISK_FULL = psycopg.errors.DiskFull("could not extend file")


def failing(words, cause):
    def fail(execute, sql, *rest):
        if words in sql:
            raise cause if isinstance(cause, OSError) else OperationalError() from cause
        return execute(sql, *rest)

    return connection.execute_wrapper(fail)


@pytest.fixture
def no_room(settings, tmp_path, monkeypatch):
    """In the private database's folder."""
    settings.DATA_FOLDER = tmp_path
    (tmp_path / "database").mkdir()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))


@pytest.fixture
def host(signed_in):
    return signed_in(User.objects.create_superuser("host"))


@pytest.mark.parametrize("cause", [DISK_FULL, OSError(errno.ENOSPC, ""), OSError(errno.EDQUOT, "")], ids=repr)
def test_a_form_names_the_cause(table, signed_in, cause):
    (client := signed_in(table.gm)).raise_request_exception = False
    with failing("INSERT", cause):
        response = client.post(reverse("new_campaign"), {"name": "Core Worlds", "preset": "default", "once": "1"})
    assert response.status_code == 507
    assert FULL in response.text


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("in_chunks", [False, True])
@pytest.mark.parametrize("megabytes", [1, 3])  # the server spools the one, and Django the other
def test_a_large_form_names_the_cause_when_the_temporary_folder_is_full(signed_in, monkeypatch, megabytes, in_chunks):
    table = Table()
    url = reverse("hang_portrait", args=[table.character().pk])
    cookie = f"sessionid={signed_in(table.player).session.session_key}"
    body = encode_multipart(BOUNDARY, {"picture": BytesIO(bytes(megabytes * MEGABYTE))})
    monkeypatch.setattr(engines["jinja2"].env, "bytecode_cache", None)  # only the tests have one
    monkeypatch.setattr("tempfile._mkstemp_inner", Mock(side_effect=OSError(errno.ENOSPC, "")))
    monkeypatch.setattr("tempfile._O_TMPFILE_WORKS", False)
    server = RealServer()
    try:
        with closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as browser:
            headers = {"Cookie": cookie, "Content-Type": MULTIPART_CONTENT}
            browser.request("POST", url, iter([body]) if in_chunks else body, headers)
            response = browser.getresponse()
            assert response.status == 507
            assert FULL in response.read().decode()
    finally:
        server.stop()


def test_signing_in_names_the_cause(table, client):
    with failing('UPDATE "django_session"', DISK_FULL):
        response = client.post(reverse("sign_in"), {"username": "gm", "password": PASSWORD})
    assert FULL in response.text


def test_the_api_names_the_cause(table, client):
    _, secret = Token.objects.issue(by=table.gm, name="Bot")
    client.raise_request_exception = False
    url, headers = f"/api/v1/campaigns/{table.campaign.pk}/rolls", {"Authorization": f"Bearer {secret}"}
    with failing("INSERT", DISK_FULL):
        response = client.post(url, {"code": "3D"}, "application/json", headers=headers)
    assert response.status_code == 507
    assert FULL in response.json()["detail"]


def test_a_database_that_stopped_for_want_of_room_is_not_called_a_passing_outage(host, no_room):
    host.raise_request_exception = False
    with failing("", None):
        assert FULL in host.get("/").text
        assert FULL in host.get("/healthz").text


def test_the_health_check_fails_and_the_host_is_told_when_the_database_can_not_write(host):
    with failing("array_fill", DISK_FULL):
        assert host.get("/healthz").status_code == 503
        assert FULL in host.get("/").text


def test_the_probe_makes_the_database_write_a_file(db):
    connection.cursor().execute("SET LOCAL temp_file_limit = 0")
    with pytest.raises(OperationalError, match="temp_file_limit"):
        disk.database_is_full()


def test_the_health_check_fails_and_the_host_is_told_before_the_private_database_stops(host, no_room):
    assert host.get("/healthz").status_code == 503
    assert FULL in host.get(reverse("account")).text


@pytest.mark.django_db(transaction=True)
def test_only_the_host_is_told_of_a_failed_backup_and_only_until_one_succeeds(host, signed_in, tmp_path):
    gm = signed_in(Table().gm)
    (tmp_path / "usb").touch()
    backups = AutomaticBackups(BackupFolder(tmp_path / "usb/backups"), every=timedelta(days=1))
    try:
        backups.attempt()
        assert "usb/backups (Not a directory)" in host.get("/").text
        assert "usb/backups" not in gm.get("/").text
        (tmp_path / "usb").unlink()
        backups.attempt()
        assert "usb/backups" not in host.get("/").text
    finally:
        backup_failure.set("")


def test_workers_tell_of_a_backup_that_failed_in_their_parent(
    migrated_database, jedi_tracker, signed_in, settings, eventually, tmp_path
):
    session = signed_in(User.objects.create_superuser("host")).session.session_key
    with psycopg.connect(migrated_database) as copy, connection.cursor() as cursor:
        for table in ("campaigns_user", "django_session"):
            [row] = cursor.execute(f"SELECT to_json(t)::text FROM {table} t").fetchone()
            copy.execute(f"INSERT INTO {table} SELECT * FROM json_populate_record(NULL::{table}, %s)", [row])
    (tmp_path / "usb").touch()
    variables = {"DATABASE_URL": migrated_database, "SECRET_KEY": settings.SECRET_KEY, "JEDI_BACKUP_DIR": "usb/backups"}
    site = Site(jedi_tracker("serve", "--port=0", "--workers=2", **variables))
    assert eventually(lambda: "usb/backups (Not a directory)" in site.text("/", Cookie=f"sessionid={session}"))


def test_a_backup_to_standard_output_needs_no_temporary_file(table, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "none"))
    with (tmp_path / "site.zip").open("ab") as output:
        writing.stream(output, "1")
    assert Backup(BytesIO((tmp_path / "site.zip").read_bytes()), "").manifest.release == "1"


def test_the_reserve_is_freed_for_a_backup_and_then_taken_back(tmp_path, request):
    reserve.keep(SimpleNamespace(folder=tmp_path, durable=True))
    request.getfixturevalue("no_room")
    with reserve.freed_if_needed(tmp_path):
        assert (tmp_path / "reserve").stat().st_size == 0
    assert (tmp_path / "reserve").stat().st_size == disk.LEAST_ROOM


def test_the_reserve_never_takes_the_last_of_the_room(tmp_path, no_room):
    reserve.keep(SimpleNamespace(folder=tmp_path, durable=True))
    assert not (tmp_path / "reserve").exists()
