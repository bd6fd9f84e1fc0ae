import gzip
import io
import json
import random
import zipfile

import pytest
from openpyxl import Workbook
from PIL import Image

from exchange.formats import limits
from exchange.formats.parsed import Unreadable
from exchange.importing.converting import convert
from exchange.importing.detect import Spreadsheet, detect
from tests.exchange.archive.files import encoded, todays
from tests.exchange.documents import POWERS, STAT_BLOCK, actor, as_file, full_actor, full_roll20, item, roll20, swd6


def picture(kind):
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), kind)
    return file.getvalue()


def zipped(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    return file.getvalue()


OTHER_THINGS = {
    "image/jpeg.* Text in a picture": picture("JPEG"),
    "image/png": picture("PNG"),
    "image/webp": picture("WEBP"),
    "application/pdf.* Copy the stat block": picture("PDF"),
    "document.* Copy the stat block": zipped("[Content_Types].xml", "word/document.xml"),
    "a Rich Text": rb"{\rtf1 DEXTERITY 3D}",
    "zip.* Unpack it": zipped("ysa.json"),
    "backup is for “jedi-tracker restore”": zipped("tables/campaigns_user.txt"),
    "application/gzip": gzip.compress(b"x"),
    "not text": random.Random(1).randbytes(2000),
    "is empty": b"\xef\xbb\xbf \r\n",
    "an empty list": b"[]",
    r"Foundry's entry for a Force power \(“Rage”\)": as_file(item("Rage", "manifestation")),
    "Foundry's entry for a weapon": as_file(item("Knife", "weapon")),
    "a Foundry journal entry": as_file({"name": "Lore", "pages": []}),
    r"another game system \(dnd5e\)": as_file(actor(attributes={"hp": 8}) | {"_stats": {"systemId": "dnd5e"}}),
    "a Roll20 sheet of another game": as_file(roll20(dexterity=14, wisdom=9)),
    "JSON of an unknown kind": as_file({"name": "left-pad", "version": "1.3.0"}),
    "as “convert” prints it": as_file({"characters": []}),
    "broken at line 3, column 2: expecting ','": b'{\n "name": "Ysa"\n "type": "npc"}',
    "broken at line 1, column 15: it stops before its end": b'{"name": "Ysa"',
}
PAST_A_LIMIT = {
    "limit of 50 MB": lambda: b" " * (limits.LARGEST_FILE + 1),
    "limit of 100 levels": lambda: "[" * 101 + "]" * 101,
    "deeper than the limit": lambda: '{"a":' * 100_000,
    "5,000,000 values": lambda: "[" + "0," * 5_000_000,
    "20,001 entries": lambda: json.dumps([{}] * 20_001),
    "20,000 entries": lambda: "{}\n" * 20_001,
    "15 digits": lambda: '{"a": ' + "9" * 5000 + "}",
    "2,001 entries in “items”": lambda: as_file(actor(*[{}] * 2001)),
}


@pytest.mark.parametrize("what", OTHER_THINGS)
def test_a_file_of_another_kind_is_told_what_it_is(what):
    with pytest.raises(Unreadable, match=what):
        detect(OTHER_THINGS[what], "ysa.txt")


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_told_which(cause):
    with pytest.raises(Unreadable, match=cause):
        detect(PAST_A_LIMIT[cause]())


def test_there_is_a_limit_on_sheets(monkeypatch):
    monkeypatch.setattr(limits, "MOST_SHEETS", 2)
    assert len(detect(as_file(actor(), actor())).characters) == 2
    with pytest.raises(Unreadable, match="limit of 2 characters and ships"):
        detect(as_file(actor(), actor(), actor()))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (STAT_BLOCK, "Text stat block"),
        (f"[b]{STAT_BLOCK}[/b]", "Text stat block"),
        (json.dumps(actor()), "Foundry VTT (od6s)"),
        (f"```json\n{json.dumps(actor())}\n```\n", "Foundry VTT (od6s)"),
        (json.dumps(full_roll20()), "Roll20"),
        (json.dumps(swd6()), "SWD6 Character Generator"),
    ],
    ids=range(6),
)
def test_content_decides_the_format_whatever_the_file_is_called(content, name):
    assert {detect(content).format, detect(content.encode(), "a.csv").format, detect(content, "a.pdf").format} == {name}


@pytest.mark.parametrize("text", [POWERS, f"Our powers\n\n{POWERS.replace(',', ';')}", POWERS.replace(",", "\t")])
def test_a_table_of_powers_is_known_by_its_headings(text):
    assert detect(text.encode("utf-16")) == Spreadsheet(text=text)


def test_a_csv_of_something_else_is_told_what_it_lacks():
    with pytest.raises(Unreadable, match="no table of powers"):
        detect(b"planet,moons\nRyloth,5\n", "planets.CSV")


def test_a_workbook_and_an_archive_are_handed_on():
    Workbook().save(file := io.BytesIO())
    assert detect(file.getvalue()) == Spreadsheet(workbook=file.getvalue())
    assert detect(encoded(todays("d6-character"))).subject["name"] == "Kira Sunward"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text", [STAT_BLOCK, POWERS, json.dumps(full_actor(), indent=1, ensure_ascii=False)], ids=range(3)
)
def test_a_file_converts_the_same_however_it_was_saved(text, encoding):
    saved, plain = convert(text.replace("\n", "\r\n").encode(encoding)), convert(text.encode())
    if encoding == "cp1252" and not text.isascii():
        assert "read as Windows-1252" in saved["warnings"].pop(0)
    assert saved == plain


def test_a_terminals_colours_are_no_part_of_a_name():
    coloured = "\x1b[1;32mYsa Corvane\x1b[0m"
    for content in (STAT_BLOCK.replace("Ysa Corvane", coloured), json.dumps(actor(name=coloured))):
        assert detect(content).characters[0].name == "Ysa Corvane"


@pytest.mark.parametrize("body", [b"{}", b'{"description": "Ysa. DEXTERITY 3D, dodge 4D"}'])
def test_a_json_file_that_starts_with_a_comment_is_told_where(body):
    with pytest.raises(Unreadable, match="broken at line 1, column 1"):
        detect(b"// Ysa\n" + body, "ysa.json")


def test_a_guessed_encoding_is_a_warning_on_the_file():
    sheets = detect(STAT_BLOCK.replace("Ysa Corvane", "Zoë Müller").encode("cp1252"))
    assert sheets.characters[0].name == "Zoë Müller"
    assert "read as Windows-1252" in sheets.warnings[0]


def test_a_table_copied_with_its_code_fence_is_the_same_table():
    table = "Name,Alter\nQuench,5\n"
    assert convert(f"```csv\n{table}```\n".encode()) == convert(table.encode())
