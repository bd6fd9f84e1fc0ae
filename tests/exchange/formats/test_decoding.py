import pytest

from exchange.formats.decoding import Decoded, NotText, decode
from tests.exchange.documents import STAT_BLOCK

BLOCK = "{}\nDEXTERITY 3D\nBlaster 4D+1\n"
NAMES = {
    "cp1252": ["José", "Kaa’Reth", "Jürgen Weiß", "Björn", "Zoë “Red” Müller", "François", "João", "Æsa", "Iñigo"],
    "cp1250": ["Łukasz", "Dvořák", "Michał Wałęsa", "Šťastný", "Jiří Černý", "Živković"],
    "cp1251": ["Люк Скайуокер", "Оби-Ван Кеноби", "Олексій", "Мара Джейд"],
    "cp1253": ["Λουκάς", "Αλέξανδρος", "Νίκος Παπαδόπουλος"],
    "mac_roman": ["José", "Kaa’Reth", "Jürgen", "François"],
    "cp850": ["José", "Jürgen"],
    "koi8_r": ["Люк Скайуокер", "Дарт Вейдер"],
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_reads_the_same_however_it_was_saved(encoding, mark, line_end):
    text = BLOCK.format("Люк Ōtani 一 🌌")
    assert decode((mark + text.replace("\n", line_end)).encode(encoding)) == Decoded(text)


@pytest.mark.parametrize(("codec", "name"), [(codec, name) for codec, names in NAMES.items() for name in names])
def test_a_code_page_is_told_from_a_single_name(codec, name):
    text, warning = decode(BLOCK.format(name).replace("\n", "\r" if codec == "mac_roman" else "\r\n").encode(codec))
    assert text == BLOCK.format(name)
    assert "save it as UTF-8" in warning


def test_ascii_is_no_guess():
    assert decode(b"Ysa Corvane") == Decoded("Ysa Corvane")


def test_a_guess_that_may_be_wrong_is_never_silent():
    """One Polish name among much English is taken for Windows-1252."""
    assert decode(STAT_BLOCK.replace("Ysa Corvane", "Łukasz").encode("cp1250")).warning


def test_a_guess_names_the_encoding():
    assert "Windows-1251" in decode("Name: Люк Скайуокер".encode("cp1251")).warning


def test_an_accent_at_the_end_of_a_long_file_counts():
    assert decode(b"Dodge 4D\n" * 50_000 + "Zoë".encode()).text.endswith("Zoë")


def test_a_file_that_is_not_text_is_refused_with_its_type():
    with pytest.raises(NotText, match="application/pdf"):
        decode(b"%PDF-1.4\n")


def test_a_file_saved_from_a_terminal_with_its_colours_is_text():
    text = "Guard\n\x1b[1;33mDEXTERITY\x1b[0m 3D\n"
    assert decode(text.encode()) == (text, "")
