import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from jedi.hosting import data_folder
from jedi.hosting.setup_error import SetupError


def test_the_option_comes_before_the_environment(monkeypatch):
    monkeypatch.setenv("JEDI_DATA_DIR", "/srv/jedi")
    assert data_folder.locate() == Path("/srv/jedi")
    assert data_folder.locate(Path("here")) == Path.cwd() / "here"


def test_by_default_root_keeps_its_data_under_var_lib_and_a_user_at_home(monkeypatch):
    monkeypatch.delenv("JEDI_DATA_DIR", raising=False)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert data_folder.locate() == Path("/var/lib/jedi-tracker")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert data_folder.locate().is_relative_to(Path.home())


def test_a_folder_that_is_already_there_keeps_its_permissions(tmp_path):
    tmp_path.chmod(0o750)
    data_folder.create(tmp_path)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o750


def test_first_starts_at_once_agree_on_one_private_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(data_folder.secret_key, [tmp_path] * 8))
    [file] = tmp_path.iterdir()
    assert len(key) >= 50
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_an_emptied_key_is_refused(tmp_path):
    (tmp_path / "secret_key").touch()
    with pytest.raises(SetupError, match="Delete it"):
        data_folder.secret_key(tmp_path)
