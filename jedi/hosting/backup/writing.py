"""Make a backup."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import IO, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from django.db import connection
from django.utils import timezone

from jedi.hosting.backup import BackupError, manifest, tables
from jedi.hosting.backup.manifest import Manifest, SavedTable
from jedi.hosting.backup.reading import Backup

TEMPORARY_PREFIX = ".jedi-backup-draft-"


def save(path: Path, release: str) -> Manifest:
    """The file appears only once it is on disk and has been read back. Hold a `snapshot`, or `tables.lock`."""
    _require_replaceable(path)
    path = path.resolve()
    descriptor, name = tempfile.mkstemp(prefix=TEMPORARY_PREFIX, dir=path.parent)  # which only its owner can read
    temporary = Path(name)
    try:
        with os.fdopen(descriptor, "w+b") as file:
            _write(file, release)
            written = Backup(file, "The new backup").manifest
            os.fsync(file)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    _sync(path.parent)
    return written


def stream(output: IO[bytes], release: str) -> None:
    """With no temporary file, for which there may be no room."""
    # Given `seek`, ZipFile would go back to each header, which a file opened for appending doesn't allow.
    _write(cast(IO[bytes], SimpleNamespace(write=output.write, flush=output.flush)), release)


def _write(file: IO[bytes], release: str) -> None:
    tables.prepare_to_copy()
    with ZipFile(file, "w") as archive:
        contents = Manifest(
            format=manifest.FORMAT,
            format_version=manifest.FORMAT_VERSION,
            release=release,
            made_at=timezone.now(),
            postgresql=tables.value("SHOW server_version_num") // 10_000,
            migrations=tables.migrations(),
            tables=[_copy(table, archive) for table in tables.copied()],
        )
        archive.writestr(_entry(manifest.NAME), contents.model_dump_json(indent=1))
    file.flush()


def _copy(table: str, archive: ZipFile) -> SavedTable:
    columns, digest, rows = tables.columns(table), hashlib.sha256(), 0
    with (
        archive.open(_entry(manifest.member(table)), "w", force_zip64=True) as member,
        connection.cursor() as cursor,
        cursor.copy(f"COPY {tables.quoted(table)} ({tables.listed(columns)}) TO STDOUT") as copy,
    ):
        for row in copy:
            member.write(row)
            digest.update(row)
            rows += 1
    last_ids = {column: tables.last_id(sequence) for column, sequence in tables.sequences(table).items()}
    return SavedTable(name=table, columns=columns, rows=rows, sha256=digest.hexdigest(), last_ids=last_ids)


def _entry(name: str) -> ZipInfo:
    entry = ZipInfo(name, timezone.now().timetuple()[:6])
    entry.compress_type = ZIP_DEFLATED
    return entry


def _require_replaceable(path: Path) -> None:
    """A slip of the finger shouldn't cost some other file."""
    if not path.parent.is_dir():  # not made here: it may be a disk that isn't mounted
        raise BackupError(f"There is no folder {path.absolute().parent}. Make it first, or choose another.")
    if not path.exists():
        return
    if not path.is_file():
        raise BackupError(f"{path} is a folder or a device. Name a file, or - for standard output.")
    if path.stat().st_size:
        try:
            with ZipFile(path) as archive:
                ours = manifest.member(tables.USERS_AND_CAMPAIGNS[0]) in archive.namelist()
        except BadZipFile:
            ours = False
        if not ours:
            raise BackupError(f"{path} is there already, and is not a backup. Delete it, or choose another name.")


def _sync(folder: Path) -> None:
    """So that the new name outlasts a power cut, on the file systems that can promise it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
