import pytest

from powers.csv_table import read_table

CLEAN = "name,attribute_dice,move\nTwi’lek,12D,10/12\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        f"sep=;\n{CLEAN.replace(',', ';')}".encode(),
        CLEAN.replace(",", "\t").encode(),
        "Species,,\n,,\nName, Attribute Dice, MOVE\n\n Twi’lek , 12D, 10/12\n,,\n  \n".encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    (file := tmp_path / "species.csv").write_bytes(saved)
    assert read_table(file) == [{"name": "Twi’lek", "attribute_dice": "12D", "move": "10/12"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "has no header"), ("name,move\n", "has no rows"), ("name,move\nHutt\n", "“Hutt” needs a name and 2 columns")],
)
def test_a_broken_table_names_its_file_and_the_cause(tmp_path, text, cause):
    (file := tmp_path / "species.csv").write_text(text)
    with pytest.raises(ValueError, match=f"species.csv.* {cause}"):
        read_table(file)
