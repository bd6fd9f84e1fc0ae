"""Open a backup, and know that it is whole before any database is touched."""

import hashlib
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError

from jedi.hosting.backup import BackupError, manifest
from jedi.hosting.backup.manifest import Header, Manifest, SavedTable

CHUNK = 1 << 16
LARGEST_MANIFEST = 10_000_000  # bytes; a real one has about 30,000
# What zipfile lets through, depending on which byte is wrong.
DAMAGE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, KeyError, ValueError, RuntimeError)
OTHER_FILES = {
    rb"PGDMP|--\r?\n-- PostgreSQL": "It is from pg_dump, so load it with pg_restore or psql.",
    rb"(\xef\xbb\xbf)?\s*\{": "If it is a campaign's or a character's export, import it on the site.",
    rb"\x1f\x8b": "It is compressed with gzip, so unpack it first.",
    rb"\Z": "It is empty.",
}


class Backup:
    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name = name
        self._archive = self._open(file)
        self._folder = self._find_folder()
        self.manifest = self._read_manifest()
        for table in self.manifest.tables:
            self._verify(table)

    def chunks(self, table: SavedTable) -> Iterator[bytes]:
        with self._reading(manifest.member(table.name)) as member:
            yield from iter(lambda: member.read(CHUNK), b"")

    def newer(self, release: str) -> BackupError:
        return BackupError(f"{self.name} is from a newer Jedi Tracker ({release!r}). Upgrade, and then restore it.")

    def _open(self, file: IO[bytes]) -> ZipFile:
        file.seek(0)
        start = file.read(64)
        try:
            return ZipFile(file)
        except DAMAGE:
            if start.startswith(b"PK"):
                raise BackupError(f"{self.name} is cut short or damaged. Copy it again, or use another.") from None
            raise self._foreign(*(hint for mark, hint in OTHER_FILES.items() if re.match(mark, start))) from None

    def _find_folder(self) -> str:
        """Some browsers unpack a zip, and packing it again puts everything one folder down."""
        for path in sorted(self._archive.namelist(), key=len):
            if path.rpartition("/")[2] == manifest.NAME:
                return path.removesuffix(manifest.NAME)
        raise self._foreign()

    def _read_manifest(self) -> Manifest:
        with self._reading(manifest.NAME) as member:
            text = member.read(LARGEST_MANIFEST)
        try:
            header = Header.model_validate_json(text)
        except ValidationError:
            raise self._foreign() from None
        if header.format != manifest.FORMAT:
            raise self._foreign()
        if header.format_version > manifest.FORMAT_VERSION:
            raise self.newer(header.release)
        try:
            return Manifest.model_validate_json(text)
        except ValidationError:
            raise self._damaged(manifest.NAME) from None

    def _verify(self, table: SavedTable) -> None:
        digest = hashlib.sha256()
        for chunk in self.chunks(table):
            digest.update(chunk)
        if digest.hexdigest() != table.sha256:
            raise self._damaged(manifest.member(table.name))

    @contextmanager
    def _reading(self, member: str) -> Iterator[IO[bytes]]:
        try:
            with self._archive.open(self._folder + member) as file:
                yield file
        except DAMAGE:
            raise self._damaged(member) from None

    def _foreign(self, *hints: str) -> BackupError:
        return BackupError(" ".join([f"{self.name} is not a Jedi Tracker backup.", *hints]))

    def _damaged(self, member: str) -> BackupError:
        return BackupError(f"{self.name} is damaged: {member!r} is not as it was written. Use another copy.")
