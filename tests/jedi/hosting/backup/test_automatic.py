"""The backups that `serve` makes by itself, and the upgrades that they guard."""

import sys
from datetime import timedelta

import psycopg
import pytest
from django.core.management import call_command
from django.db import DatabaseError
from django.utils import timezone

from jedi.hosting import schema
from jedi.hosting.backup import tables
from jedi.hosting.backup.automatic import AutomaticBackups
from jedi.hosting.backup.folder import BackupFolder, Occasion
from jedi.hosting.backup.reading import Backup
from jedi.hosting.postgres.server import Server
from jedi.hosting.setup_error import SetupError
from tests.cast import Table
from tests.jedi.processes import CHECKOUT, Site, complaint, finish


def test_a_private_database_is_backed_up_on_schedule_and_before_it_is_upgraded(
    jedi_tracker, spawn, eventually, tmp_path
):
    folder = tmp_path / "data/backups"
    site = Site(jedi_tracker("serve", "--port", "0", JEDI_BACKUP_HOURS="0.0003"))
    an_account = ("createsuperuser", "--no-input", "--username=mara", "--email=mara@example.org")
    assert finish(spawn(sys.executable, CHECKOUT / "manage.py", *an_account))[1] == 0
    assert eventually(lambda: len(list(folder.glob("scheduled-*.zip"))) >= 2)
    assert list(folder.glob("before-*")) == []
    with psycopg.connect(Server.last_started(tmp_path / "data").url) as database:
        database.execute("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    site.stop()

    (tmp_path / "file").touch()
    assert "not upgraded without one" in complaint(jedi_tracker("serve", "--port", "0", JEDI_BACKUP_DIR="file/backups"))
    site = Site(jedi_tracker("serve", "--port", "0"))
    [copy] = folder.glob("before-upgrade-*.zip")
    assert str(copy) in site.greeting
    with copy.open("rb") as file:
        assert ("sessions", "0001_initial") not in Backup(file, "").manifest.migrations


def test_a_mistaken_file_or_folder_gets_one_line_and_makes_no_data(early_complaint, tmp_path):
    assert "Can't read lost.zip (No such file" in early_complaint("restore", "lost.zip")
    assert "There is no data in" in early_complaint("backup", "site.zip")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.django_db(transaction=True)
def test_the_schedule_skips_an_empty_site_and_makes_no_more_than_are_due(tmp_path):
    backups = AutomaticBackups(BackupFolder(tmp_path), every=timedelta(days=1))
    backups.make_if_due()
    assert list(tmp_path.iterdir()) == []
    Table()
    backups.make_if_due()
    backups.make_if_due()
    assert len(list(tmp_path.iterdir())) == 1


def test_an_outside_database_is_backed_up_on_schedule_and_before_it_is_upgraded(
    migrated_database, jedi_tracker, eventually, tmp_path
):
    with psycopg.connect(migrated_database) as database:
        database.execute("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
        database.execute(
            "INSERT INTO campaigns_user (password, is_superuser, username, first_name, last_name, email, is_staff,"
            " is_active, date_joined, stands_in_for, is_demo)"
            " VALUES ('', 'f', 'mara', '', '', '', 'f', 't', now(), '', 'f')"
        )
    Site(jedi_tracker("serve", "--port", "0", DATABASE_URL=migrated_database, SECRET_KEY="given"))
    assert list(tmp_path.glob("data/backups/before-upgrade-*.zip"))
    assert eventually(lambda: list(tmp_path.glob("data/backups/scheduled-*.zip")))


def test_databases_that_share_a_data_folder_neither_delay_nor_prune_each_other_s_backups(monkeypatch, tmp_path):
    monkeypatch.delenv("JEDI_BACKUP_DIR", raising=False)
    for url in ("", "postgres://one/jedi", "postgres://two/jedi", "postgres://two/trial"):
        monkeypatch.setenv("DATABASE_URL", url)
        backup_folder = AutomaticBackups.configured(tmp_path).folder
        (own := backup_folder.place_for(Occasion.SCHEDULED, timezone.now())).touch()
        assert list(backup_folder.backups(Occasion.SCHEDULED).values()) == [own]


def test_the_schedule_can_be_turned_off(monkeypatch, tmp_path):
    monkeypatch.setenv("JEDI_BACKUP_HOURS", "0")
    assert not AutomaticBackups.configured(tmp_path).are_scheduled


@pytest.mark.parametrize("hours", ["daily", "-1", "nan", "1e99"])
def test_a_senseless_interval_says_what_to_give(hours, monkeypatch, tmp_path):
    monkeypatch.setenv("JEDI_BACKUP_HOURS", hours)
    with pytest.raises(SetupError, match="should be a number"):
        AutomaticBackups.configured(tmp_path)


def test_an_upgrade_that_fails_half_way_leaves_the_tables_as_they_were(db):
    call_command("migrate", "exchange", "0002", verbosity=0)
    call_command("migrate", "sessions", "zero", verbosity=0)
    tables.run("CREATE TABLE django_session ()")  # in the way of the last migration
    before = tables.migrations()
    with pytest.raises(DatabaseError, match="already exists"):
        schema.migrate()
    assert tables.migrations() == before
