import io
import json
import os
import subprocess
import sys

import pytest

from jedi.commands import convert
from jedi.hosting.setup_error import SetupError
from tests.exchange.documents import POWERS, STAT_BLOCK


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))


def test_it_needs_no_database_no_data_folder_and_no_particular_terminal(tmp_path):
    environment = {"HOME": str(tmp_path), "DATABASE_URL": "nonsense", "PYTHONIOENCODING": "ascii"}
    block = STAT_BLOCK.replace("Ysa Corvane", "Мара Джейд").encode()
    command = [sys.executable, "-m", "jedi", "convert", "-"]
    done = subprocess.run(command, input=block, env=environment, capture_output=True, check=True)
    (mara,) = json.loads(done.stdout)["characters"]
    promised = {
        "name": "Мара Джейд",
        "skills": {"blaster": "4D+1", "dodge": "4D"},
        "force": {"control": "1D", "sense": "2D"},
        "powers": ["Concentration", "Life Detection"],
        "character_points": 0,
        "force_points": 2,
        "dark_side_points": 0,
        "move": 10,
        "warnings": [],
    }
    assert ({key: mara[key] for key in promised}, mara["attributes"]["knowledge"]) == (promised, "2D+2")
    assert (done.stderr, list(tmp_path.iterdir())) == (b"", [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp437"])
def test_what_it_prints_is_utf_8_whatever_the_terminal(tmp_path, monkeypatch, encoding):
    (file := tmp_path / "zoe.txt").write_text(STAT_BLOCK.replace("Ysa", "Zoë"), "utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), encoding))
    assert convert.run(str(file), None) == 0
    assert json.loads(printed.getvalue().decode())["characters"][0]["name"] == "Zoë Corvane"


def test_a_spreadsheet_gives_its_powers(tmp_path, capsys):
    (file := tmp_path / "powers.csv").write_text(POWERS)
    convert.run(str(file), None)
    (power,) = json.loads(capsys.readouterr().out)["powers"]
    assert [power[key] for key in ("skills", "requires", "kept_up")] == [["control", "alter"], ["Telekinesis"], True]


def test_a_refusal_goes_to_standard_error(tmp_path, capsys):
    (file := tmp_path / "ysa.json").write_bytes(b"%PDF-1.7")
    assert convert.run(str(file), None) == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.startswith(f"{file}: This file is not text")) == ("", True)


@pytest.mark.parametrize(("name", "cause"), [("absent.txt", "No such file"), (".", "Is a directory")])
def test_a_file_that_cant_be_opened_is_named(tmp_path, name, cause):
    with pytest.raises(SetupError, match=f"Can't read .*: {cause}"):
        convert.run(str(tmp_path / name), None)
