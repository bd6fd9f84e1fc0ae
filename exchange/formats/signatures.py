"""Knows the files that get dropped here by mistake, by how they begin, so as to say what they are."""

import re

from exchange.formats.parsed import NoSheet, Unreadable

COPY = "Copy the stat block's text from it, and paste that."
UNPACK = "Unpack it, and bring in the files inside."
RESAVE = "Save it as .xlsx or .csv, and bring that in."
RESTORE = "The host puts it back with “jedi-tracker restore”."
TYPE = "Text in a picture can't be read: type or paste the stat block."

_BEGINNINGS = (
    (rb"\xff\xd8\xff", "a photo (JPEG)", TYPE),
    (rb"....ftyp(?:hei|hev|mif|avif)", "a photo (HEIC or AVIF)", TYPE),
    (rb"\x89PNG", "a picture (PNG)", TYPE),
    (rb"GIF8[79]a", "a picture (GIF)", TYPE),
    (rb"RIFF....WEBP", "a picture (WebP)", TYPE),
    (rb"II\*\x00|MM\x00\*|BM....\x00{4}|8BPS\x00", "a picture", TYPE),
    (rb"(?:<\?xml[^>]{0,100}>\s*)?<svg\b", "a picture (SVG)", TYPE),
    (rb"\s*%PDF-", "a PDF", COPY),
    (rb"\{\\rtf", "a Rich Text document", COPY),
    (rb"\xd0\xcf\x11\xe0", "an old or password-protected Word or Excel file", f"{COPY} For powers, save it as .xlsx."),
    (rb"\x00...ftyp|ID3[\x02-\x04]|OggS\x00|RIFF....(?:WAVE|AVI )|\x1aE\xdf\xa3", "a sound or a video", ""),
    (rb"PGDMP", "a database backup", RESTORE),
    (rb"SQLite format 3\x00", "another program's database (SQLite)", ""),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh[1-9]1AY|\x28\xb5\x2f\xfd|.{257}ustar", "a packed archive", UNPACK),
    (rb"\x7fELF|MZ.\x00|\xcf\xfa\xed\xfe", "a program", ""),
)
# A zip file names its members in the clear, so nothing need be unpacked to tell what it is.
_ZIP_MEMBERS = (
    (b"tables/campaigns_", "a backup of a whole site", RESTORE),
    (b"word/document", "a Word document", COPY),
    (b"ppt/presentation", "a PowerPoint file", COPY),
    (b"opendocument.text", "an OpenDocument text", COPY),
    (b"opendocument.spreadsheet", "an OpenDocument spreadsheet", RESAVE),
    (b"xl/workbook.bin", "a binary Excel workbook", RESAVE),
    (b"Index/Document.iwa", "a Pages or Numbers file", f"{COPY} For powers, export it as .xlsx."),
)
_LEVELDB_END = bytes.fromhex("57fb808b247547db")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")


def is_workbook(data: bytes) -> bool:
    return _is_zip(data) and b"xl/workbook.xml" in data and b"word/document" not in data


def refuse_other_kinds(data: bytes) -> None:
    if _is_zip(data):
        known = (kind for member, *kind in _ZIP_MEMBERS if member in data)
        what, advice = next(known, ("a zip file", UNPACK))
        raise NoSheet(what, advice=advice)
    for beginning, what, advice in _BEGINNINGS:
        if re.match(beginning, data[:1024], re.DOTALL):
            raise NoSheet(what, advice=advice)
    if data.endswith(_LEVELDB_END):
        advice = "In Foundry, right-click each actor and choose Export Data."
        raise NoSheet("part of a LevelDB database, as Foundry 11 and later keep", advice=advice)


def require_text(text: str) -> None:
    sample = text[:8192]
    if len(_CONTROL.findall(sample)) > max(len(sample) / 25, 2):
        raise Unreadable("This is not text, nor any kind of file that can be brought in.")


def _is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))
