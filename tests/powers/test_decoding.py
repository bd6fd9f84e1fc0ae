import pytest

from powers.textfiles.decoding import Decoded, decode

BLOCK = "{}\nDEXTERITY 3D\nBlaster 4D+1\n"
NAMES = {
    "cp1252": [
        "José",
        "Kaa’Reth",
        "Jürgen Weiß",
        "Björn",
        "Zoë “Red” Müller",
        "François",
        "João",
        "Æsa",
        "Émile",
        "Iñigo",
    ],
    "cp1250": ["Łukasz", "Dvořák", "Michał Wałęsa", "Šťastný", "Małgorzata Wiśniewska", "Jiří Černý", "Živković"],
    "cp1251": ["Люк Скайуокер", "Оби-Ван Кеноби", "Дарт Вейдер", "Асока Тано", "Олексій", "Мара Джейд"],
    "cp1253": ["Λουκάς", "Αλέξανδρος", "Νίκος Παπαδόπουλος", "Ελένη", "Γιώργος", "Κατερίνα"],
    "mac_roman": ["José", "Kaa’Reth", "Jürgen", "Zoë “Red” Müller", "François", "Björn", "Renée", "Iñigo"],
    "cp850": ["José", "Jürgen", "Renée Müller"],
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
    assert warning or codec == "cp1252"


def test_plain_windows_text_is_no_guess():
    assert decode("Kaa’Reth — “Doc” Müller".encode("cp1252")).warning == ""


def test_a_guess_shows_a_word_to_check():
    assert "Windows-1251 (Cyrillic). If “Люк” is wrong" in decode("Name: Люк Скайуокер".encode("cp1251")).warning


def test_a_stray_byte_doesnt_spoil_utf_8():
    text, warning = decode("Zoë Müller".encode() + b"\x92s")
    assert (text, "some bytes that aren't" in warning) == ("Zoë Müller’s", True)


def test_utf_16_that_was_cut_off_is_read_with_a_warning():
    text, warning = decode("Ysa Corvane".encode("utf-16")[:-1])
    assert (text, "cut off" in warning) == ("Ysa Corvan�", True)
