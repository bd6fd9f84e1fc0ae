"""What goes into a backup comes out of it."""

import errno
import os
from io import BytesIO
from threading import Thread
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import DatabaseError, connection, transaction
from PIL import Image

from campaigns.models import Campaign
from characters.models import Entry, Portrait
from exchange.snapshot import snapshot
from jedi.hosting import schema
from jedi.hosting.backup import BackupError, tables, writing
from jedi.hosting.backup.reading import Backup
from tests.jedi.hosting.backup.restoring import every_row, restore

AWKWARD = "tab\t, line\n\\.\n, return\r, \\N, back\\slash, 'quote\", É, 光剣, 🗡"


def digests(manifest):
    return {each.name: each.sha256 for each in manifest.tables}


def test_a_site_comes_back_as_it_was_even_from_a_newer_release_and_what_it_replaces_is_kept(table, tmp_path):
    """One test, since a restore takes seconds."""
    ana = table.character()
    Entry.objects.adjust(ana, {"cp": 1}, by=table.gm, reason=AWKWARD)
    Image.effect_noise((300, 300), 90).save(picture := BytesIO(), "PNG")
    Portrait.objects.set_portrait(ana, picture, by=table.player)
    gone = Campaign.objects.start(by=table.gm, name="Gone")
    last_id = gone.pk
    gone.erase(by=table.gm)
    tables.run("CREATE TABLE recipes AS SELECT 'blue milk' AS name")  # another program's
    before = every_row()
    tables.run("SET LOCAL DateStyle = 'ISO, DMY'; SET LOCAL bytea_output = escape")
    assert "recipes" not in digests(writing.save(tmp_path / "site.zip", "1"))
    table.campaign.erase(by=table.gm)
    tables.run("CREATE TABLE droids_droid AS SELECT 'R2' AS name")  # a newer release's
    tables.run("INSERT INTO django_migrations (app, name, applied) VALUES ('droids', '0001_initial', now())")
    with pytest.raises(schema.SetupError, match="from a newer Jedi Tracker"):
        schema.migrate()
    replaced = digests(writing.save(tmp_path / "since.zip", "1"))
    assert "droids_droid" in replaced

    restore(tmp_path / "site.zip", tmp_path)
    schema.require_current()
    assert every_row() == before
    assert Campaign.objects.start(by=table.gm, name="New").pk == last_id + 1
    with pytest.raises(DatabaseError, match="Cannot update or delete"), transaction.atomic():
        Entry.objects.update(reason="The ledger is open to changes")
    [copy] = (tmp_path / "backups").glob("before-restore-*.zip")
    assert digests(Backup(BytesIO(copy.read_bytes()), "").manifest) == replaced


def test_no_model_s_table_is_left_out(db):
    stored = {model._meta.db_table for model in apps.get_models(include_auto_created=True) if model._meta.managed}
    assert stored - set(tables.copied()) == {"django_session"}


def test_a_backup_holds_no_way_to_sign_in_without_a_password(table, signed_in, settings, tmp_path):
    key = signed_in(table.gm).session.session_key
    writing.save(tmp_path / "site.zip", "1")
    with ZipFile(tmp_path / "site.zip") as archive:
        text = b"".join(map(archive.read, archive.namelist())).decode()
    assert key not in text
    assert settings.SECRET_KEY not in text


@pytest.mark.django_db(transaction=True)
def test_writes_made_during_a_backup_neither_wait_nor_get_half_in(table, tmp_path, monkeypatch):
    ana = table.character(cp=5)
    before, columns = digests(writing.save(tmp_path / "before.zip", "1")), tables.columns

    def award():
        Entry.objects.adjust(ana, {"cp": 1}, by=table.gm, reason="Meanwhile")
        connection.close()

    def columns_after_a_write(name):
        if name.startswith("characters_"):
            (writer := Thread(target=award)).start()
            writer.join()
        return columns(name)

    with monkeypatch.context() as patch, snapshot():
        patch.setattr(tables, "columns", columns_after_a_write)
        assert digests(writing.save(tmp_path / "site.zip", "1")) == before
    assert ana.balances()["cp"] > 10


def test_a_backup_is_private_and_replaces_the_last_only_once_it_is_whole(saved, monkeypatch):
    assert saved.stat().st_mode & 0o777 == 0o600
    writing.save(saved, "2")
    last = saved.read_bytes()

    def full_disk(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        writing.save(saved, "3")
    assert [file.read_bytes() for file in saved.parent.iterdir()] == [last]


def test_a_backup_takes_the_place_of_nothing_else(db, tmp_path):
    (tmp_path / "notes").write_text("Session 12")
    os.mkfifo(tmp_path / "pipe")
    for name, complaint in [("notes", "is not a backup"), ("pipe", "a device"), (".", "a folder")]:
        with pytest.raises(BackupError, match=complaint):
            writing.save(tmp_path / name, "1")
    assert (tmp_path / "notes").read_text() == "Session 12"
