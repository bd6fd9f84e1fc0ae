"""A restore that can't be whole does nothing, and says why."""

import gzip
import hashlib
from contextlib import suppress
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest

from campaigns.models import Invitation
from jedi.hosting import schema
from jedi.hosting.backup import BackupError, loading, tables, writing
from jedi.hosting.backup.reading import Backup
from jedi.hosting.setup_error import SetupError
from tests.cast import Table
from tests.jedi.hosting.backup.restoring import every_row, repacked, restore

USERS = "tables/campaigns_user.tsv"
FIRST_APPS = ("contenttypes", "auth", "campaigns")


def zip_of(members):
    with ZipFile(file := BytesIO(), "w") as archive:
        for member in members.items():
            archive.writestr(*member)
    return file.getvalue()


def users_in(manifest):
    return next(table for table in manifest["tables"] if table["name"] == "campaigns_user")


@pytest.mark.parametrize(
    ("content", "hint"),
    [
        (b"", "It is empty"),
        (b"PGDMP\x01\x0e", "pg_restore"),
        (b"--\n-- PostgreSQL database dump\n", "psql"),
        (b'\xef\xbb\xbf{"format": "jedi-tracker"}', "import it on the site"),
        (gzip.compress(b"PK", mtime=0), "unpack it first"),
        (b"\x89PNG", ""),
        (zip_of({"word/document.xml": ""}), ""),
        (zip_of({"manifest.json": '{"name": "An add-on"}'}), ""),
        (zip_of({"manifest.json": "[" * 100_000}), ""),
    ],
    ids=range(9),
)
def test_some_other_file_is_refused_by_name(content, hint):
    with pytest.raises(BackupError, match=f"^mine.zip is not a Jedi Tracker backup.*{hint}"):
        Backup(BytesIO(content), "mine.zip")


def test_a_file_cut_short_anywhere_is_refused(saved):
    whole = saved.read_bytes()
    for length in [*range(2, len(whole), 97), len(whole) - 1]:
        with pytest.raises(BackupError, match="is cut short"):
            Backup(BytesIO(whole[:length]), "mine.zip")


def test_a_wrong_bit_anywhere_is_refused_or_makes_no_difference(saved):
    def contents(data):
        backup = Backup(BytesIO(data), "mine.zip")
        return backup.manifest, [b"".join(backup.chunks(table)) for table in backup.manifest.tables]

    whole, random = saved.read_bytes(), Random(7)
    expected = contents(whole)
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[random.randrange(len(whole))] ^= 1 << random.randrange(8)
        with suppress(BackupError):
            assert contents(damaged) == expected


def test_a_backup_that_was_unpacked_and_packed_again_reads_the_same(saved):
    with ZipFile(saved) as archive:
        members = {f"site/{name}": archive.read(name) for name in archive.namelist()}
    again = zip_of({"__MACOSX/site/._manifest.json": "", **members})
    assert Backup(BytesIO(again), "").manifest == Backup(BytesIO(saved.read_bytes()), "").manifest


def with_few_tables(manifest):
    """Making them all takes seconds."""
    manifest["migrations"] = [each for each in manifest["migrations"] if each[0] in FIRST_APPS]


def add_a_column(_, manifest):
    with_few_tables(manifest)
    users_in(manifest)["columns"].append('"); --')


def lose_the_users(members, manifest):
    with_few_tables(manifest)
    members[USERS] = b""
    users_in(manifest).update(rows=0, sha256=hashlib.sha256().hexdigest())


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda members, _: members.update({USERS: members[USERS] + b"\n"}), "is damaged: .*campaigns_user"),
        (lambda members, _: members.pop(USERS), "is damaged: .*campaigns_user"),
        (lambda _, manifest: manifest.pop("tables"), "is damaged: .*manifest"),
        (lambda _, manifest: manifest.update(format_version=2), r"from a newer Jedi Tracker \('1.2.3'\)"),
        (lambda _, manifest: manifest["migrations"].append(["play", "9999_podracing"]), "from a newer"),
        (lambda _, manifest: manifest.update(migrations=[]), "holds no tables"),
        (add_a_column, "the table campaigns_user"),
        (lose_the_users, "violates foreign key constraint.*Nothing was changed"),
    ],
    ids=range(8),
)
def test_an_unsound_backup_leaves_the_data_as_it_was(saved, table, tmp_path, change, complaint):
    table.character("Made since")
    before = every_row()
    with pytest.raises((SetupError, BackupError), match=complaint) as refusal:
        restore(repacked(saved, change), tmp_path)
    assert "repacked.zip" in str(refusal.value)
    assert every_row() == before


def test_an_upgrade_that_fails_takes_the_restore_with_it(saved, table, tmp_path, monkeypatch):
    table.character("Made since")
    before = every_row()
    monkeypatch.setattr(loading, "load", lambda _: tables.run("DROP TABLE characters_balance") or [])
    monkeypatch.setattr(schema, "migrate", lambda: tables.run("SELECT 1 / 0"))
    with pytest.raises(SetupError, match="division by zero"):
        restore(saved, tmp_path)
    assert every_row() == before


def test_data_is_overwritten_only_when_asked_and_once_it_is_copied(saved, table, tmp_path):
    table.character("Made since")
    now = every_row()
    with pytest.raises(SetupError, match="Add --overwrite"):
        restore(saved, tmp_path, overwrite=False)
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match="Couldn't copy the present data"):
        restore(saved, tmp_path / "file")
    assert every_row() == now


def test_a_site_that_was_only_started_has_no_data(db):
    assert Invitation.objects.for_first_host()
    assert not tables.hold_data()
    Table()
    assert tables.hold_data()


def test_a_backup_into_a_missing_folder_names_it(db, tmp_path):
    with pytest.raises(BackupError, match=r"There is no folder .*/usb disk\. Make it first"):
        writing.save(tmp_path / "usb disk/site.zip", "1")
