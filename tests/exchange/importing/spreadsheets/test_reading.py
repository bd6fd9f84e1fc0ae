import io
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from exchange.formats.parsed import Unreadable
from exchange.importing.spreadsheets.notation import read_difficulty
from exchange.importing.spreadsheets.reading import NoPowers, read_powers

QUENCH = {"name": "Quench", "roll-alter": "15", "requires": "Telekinesis", "description": "Out, fire."}


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells if isinstance(cells, list) else ():
            sheet.append(row)
        for address, value in cells.items() if isinstance(cells, dict) else ():
            sheet[address] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        'name,alterDifficulty,requiredPowers,effect\nQuench,15,Telekinesis,"Out, fire."',
        "sep=;\r\nEFFECT;POWER;PREREQUISITES;ALTER\r\nOut, fire.;Quench;Telekinesis;15\r\n",
        "Our powers, part 2\n\nName\tAlter (diff.)\tRequires\tEffect\n\t\t\t\nQuench\t15\tTelekinesis\tOut, fire.",
        ',Name, Alter , Requires, Effect,\r,"Quench" , 15 , Telekinesis, "Out, fire.",\r',
        "Name|Alter|Requires|Effect\nName|Alter|Requires|Effect\nQuench|15|Telekinesis|Out, fire.",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert [power.cells for power in read_powers(text).powers] == [QUENCH]


def test_every_worksheet_is_read_and_what_is_passed_over_is_named():
    table = read_powers(
        workbook(
            Notes=[["Session 3"]],
            Jedi=[
                ["Light side"],
                [],
                ["Name", "Alter", "Can keep up", "Kept up", "Page"],
                ["Quench", 15.0, True, 0, 7],
            ],
            Sith=[["Control", "Name"], ["Easy", "Seethe"]],
        )
    )
    assert [(power.place, power.cells) for power in table.powers] == [
        ("Jedi, row 4", {"name": "Quench", "roll-alter": "15", "kept_up": "yes"}),
        ("Sith, row 2", {"name": "Seethe", "roll-control": "Easy"}),
    ]
    assert table.unread == [
        "The worksheet “Notes” has no table of powers.",
        "Above the headings of “Jedi”: “Light side”.",
        "The columns “Kept up” and “Page” of “Jedi”.",
    ]


@pytest.mark.parametrize("text", ["", "Dear diary, no.", "name,skill,damage\nBlaster,blaster,4D"])
def test_other_text_has_no_powers(text):
    with pytest.raises(NoPowers):
        read_powers(text)


def bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 11_000_000)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bomb, "unpacks to more than 10 MB"),
        (lambda: workbook(Far={"A1": "Name", "A1048576": "x"}), "past row 20,000"),
        (lambda: workbook(Wide={f"XFD{row}": "x" for row in range(1, 40)}), "past 500,000 cells"),
        (lambda: workbook(Ours=[["Name", "Alter"], ["Quench", "=5*3"]]), "formula in B2 of “Ours” has no saved result"),
        (lambda: workbook(Cut=[["Name"]])[:-200], "damaged"),
        (lambda: "Name,Alter\n" + "Quench,5\n" * 501, "more than 500 rows"),
        (lambda: 'Name,Alter,Effect\nQuench,5,"Out\nKindle,5,"In"', "Line 2 has a cell that never ends"),
        (lambda: "Name,Alter\n", "no rows"),
    ],
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read_powers(content())


@pytest.mark.parametrize(("saved", "meant"), [("><f>1</f><v>15</v>", "15"), (' t="str"><f>1</f><v></v>', "")])
def test_a_formula_counts_as_its_saved_result_even_a_blank_one(saved, meant):
    unsaved = zipfile.ZipFile(io.BytesIO(workbook(Ours=[["Name", "Alter"], ["Quench", "=1"]])))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        for part in unsaved.namelist():
            book.writestr(part, re.sub("><f>1</f><v ?(?:/>|></v>)", saved, unsaved.read(part).decode()))
    assert read_powers(file.getvalue()).powers[0].cells["roll-alter"] == meant


@pytest.mark.parametrize(
    ("text", "base", "modified_by"),
    [
        ("15", "Moderate", ()),
        ("１５", "Moderate", ()),
        ("16,0", "Difficult", ()),
        ("31+", "Heroic", ()),
        ("VERY  EASY", "Very Easy", ()),
        ("V. Difficult (25)", "Very Difficult", ()),
        ("6-20", "Easy to Difficult", ()),
        ("Easy, modified by proximity and relationship.", "Easy", ("proximity", "relationship")),
        ("varies", "None", ()),
    ],
)
def test_a_difficulty_is_a_number_a_level_or_a_span(text, base, modified_by):
    difficulty = read_difficulty(text)
    assert (str(difficulty.base), difficulty.modified_by) == (base, modified_by)


@pytest.mark.parametrize("text", ["3D", "-5", "1.5", "Heroic to Easy", "Easy if calm"])
def test_anything_else_is_not_guessed_at(text):
    with pytest.raises(ValueError, match="is not a difficulty"):
        read_difficulty(text)


@given(st.text(',;"\n\r\t\x00a5'))
def test_any_text_under_a_header_is_read_or_refused(text):
    try:
        assert all("name" in power.cells for power in read_powers(f"Name,Alter\n{text}").powers)
    except Unreadable as error:
        assert str(error).endswith(".")  # noqa: PT017
