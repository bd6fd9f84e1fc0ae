import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from exchange.formats.cells import escaped, unescaped, write_csv, write_xlsx

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\r=1", "＝1"]


@pytest.mark.parametrize("text", FORMULAS)
def test_text_that_would_run_as_a_formula_is_marked_as_text(text):
    [row] = csv.reader(io.StringIO(write_csv([[text]]).decode("utf-8-sig"), newline=""))
    assert row == [f"'{text}"]


def test_numbers_and_ordinary_words_are_written_as_they_are():
    assert write_csv([["Ōren", -3, None]]) == '\ufeff"Ōren",-3,""\r\n'.encode()


def test_a_workbook_holds_only_text_and_numbers():
    sheet = load_workbook(io.BytesIO(write_xlsx([[*FORMULAS, "#N/A", "a\x00b", 5]], "Powers"))).active
    assert [cell.data_type for cell in sheet[1]] == ["s"] * (len(FORMULAS) + 2) + ["n"]


@given(st.text("'=+- a"))
def test_the_mark_comes_off_again(text):
    assert unescaped(escaped(text)) == text
