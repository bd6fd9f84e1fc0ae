"""An upload takes at most ten times its size in memory, and keeps none of it."""

import json
import tracemalloc
import zipfile
from contextlib import contextmanager, suppress
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from campaigns.refusal import Refusal
from characters.sheet.pictures import shrink
from exchange.archive import reading
from exchange.formats import limits
from exchange.formats.cells import write_xlsx
from exchange.formats.html_text import read_html
from exchange.formats.limits import MEGABYTE
from exchange.formats.parsed import Unreadable
from exchange.importing.converting import convert
from tests.exchange.archive.files import FIXTURES

OURS = b'{"format": "jedi-tracker", "version": 1, "kind": "campaign", '
CAMPAIGN = b'"campaign": {"name": "Rim", "game": "d6", "created_at": "2026-05-04T19:30:00Z"}, '
FILES = {
    "small objects": lambda: b"[" + b'{"a":1.5}, ' * 100_000 + b"0]",
    "small objects under our name": lambda: OURS + b'"x": [' + b'{"a":1.5}, ' * 100_000 + b"0]}",
    "an emoji among small objects": lambda: '["🌌", '.encode() + (b'{"a":1.5},' + b" " * 24) * 40_000 + b"0]",
    "small lists": lambda: OURS + b'"x": [' + b"[[]]," * 200_000 + b"0]}",
    "short texts": lambda: b"[" + b'"ab",' * 200_000 + b"0]",
    "many keys": lambda: OURS + b'"campaign": {' + b", ".join(b'"%x": 0' % n for n in range(60_000)) + b"}}",
    "bare rows": lambda: (
        OURS
        + CAMPAIGN
        + b'"profiles": [%s]}' % b",".join(b'{"id": %d, "character": 1}%20s' % (n, b"") for n in range(1, 20_000))
    ),
    "short lines of a table": lambda: b"Name,Control\nCalm,Easy\n" + b"x" * 100_000 + b"\n" + b"ab\n" * 1_000_000,
    "short lines that end in CR": lambda: OURS + b"ab\r" * 400_000,
    "short cells": lambda: b"Name,Control\nCalm,Easy\n" + b"ab," * 600_000,
}


@pytest.fixture(autouse=True)
def small_files_count(monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_ALLOWED", 0)


@contextmanager
def traced():
    tracemalloc.start()
    try:
        yield
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("read", [reading.read, convert])
@pytest.mark.parametrize("make", FILES.values(), ids=FILES)
def test_a_file_is_refused_within_ten_times_its_size(read, make):
    content = make()
    with suppress(Unreadable):  # so that what is made only once is not counted
        read(OURS + CAMPAIGN + b'"profiles": []}')
    with traced():
        with pytest.raises(Unreadable):
            read(content)
        _, peak = tracemalloc.get_traced_memory()
    assert peak < 9 * len(content)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/*-campaign.json")), ids=lambda path: path.parent.name)
def test_an_export_is_within_the_limit_even_without_its_spaces(path):
    file = json.loads(path.read_bytes())
    assert reading.read(json.dumps(file, separators=(",", ":")).encode()).campaign["name"] == "Outer Rim"


def test_a_file_that_is_not_ours_is_never_parsed(monkeypatch):
    monkeypatch.delattr(reading, "from_json")
    with pytest.raises(Unreadable, match="not a file that Jedi Tracker exported"):
        reading.read(b'[{"a": 1.5}]')


@pytest.mark.parametrize("route", ["import_character", "bring_in"])
def test_nothing_of_a_refused_upload_is_kept(table, signed_in, route):
    client, url = signed_in(table.gm), reverse(route, args=[table.campaign.pk])
    client.post(url, {"file": SimpleUploadedFile("first.json", OURS)})
    upload = SimpleUploadedFile("file.json", OURS + b'"x": "%s"}' % (b"a" * 3 * MEGABYTE))
    with traced():
        status = client.post(url, {"file": upload}).status_code
        in_readers = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, reading.__file__)])
    assert status == 422
    assert sum(trace.size for trace in in_readers.traces) < MEGABYTE


def test_only_the_start_of_an_endless_description_is_read():
    text, _ = read_html("<p>" + "ab " * 1_000_000)
    assert len(text) <= 1_000_000


def workbook(part, before, added):
    with zipfile.ZipFile(BytesIO(write_xlsx([["Name", "Control"], ["Calm", "Easy"]], "Powers"))) as plain:
        parts = {name: plain.read(name) for name in plain.namelist()}
    parts[part] = parts[part].replace(before, added + before)
    with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED) as changed:
        for name, xml in parts.items():
            changed.writestr(name, xml)
    return content.getvalue()


@pytest.mark.parametrize(
    ("part", "before", "tag"),
    [("xl/styles.xml", b"</cellXfs>", b"<xf/>"), ("xl/worksheets/sheet1.xml", b"</row>", b"<c/>")],
)
def test_a_small_workbook_that_would_take_far_more_is_refused_unopened(part, before, tag):
    with pytest.raises(Unreadable, match="more than 100,000 styles, or cells in a row"):
        convert(workbook(part, before, tag * 100_001))


@pytest.mark.parametrize(
    ("size", "options"),
    [((3100, 3000), {"format": "WEBP", "method": 0}), ((5100, 5000), {"format": "JPEG", "progressive": True})],
)
def test_a_kind_of_picture_that_is_dear_to_decode_has_a_lower_limit(size, options):
    Image.new("L", size).save(file := BytesIO(), **options)
    with pytest.raises(Refusal, match="megapixels"):
        shrink(file)


def test_a_large_picture_is_whole_after_it_is_reduced_in_strips():
    picture = Image.new("RGB", (2601, 1303), "white")
    picture.paste("black", (0, 652, 2601, 1303))
    picture.save(file := BytesIO(), "PNG", compress_level=1)
    small = Image.open(BytesIO(shrink(file))).convert("L")
    assert small.size == (640, 321)
    assert min(small.crop((0, 0, 640, 155)).tobytes()) > 245
    assert max(small.crop((0, 166, 640, 321)).tobytes()) < 10
