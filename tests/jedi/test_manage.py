import sys


def test_manage_py_reaches_the_database_in_the_data_folder(spawn, pytestconfig, tmp_path):
    manage = spawn(sys.executable, pytestconfig.rootpath / "manage.py", "dbshell", "--", "-Atc", "SELECT 6 * 7")
    assert manage.communicate()[0] == "42\n"
    assert (tmp_path / "data/database/PG_VERSION").exists()
    assert not (tmp_path / "data/database/postmaster.pid").exists()


def test_reading_the_settings_writes_nothing_and_leaves_debug_off(spawn, tmp_path):
    python = spawn(sys.executable, "-c", "from jedi.settings import *; print(DEBUG, *ALLOWED_HOSTS)")
    assert python.communicate()[0] == "False 127.0.0.1 localhost [::1]\n"
    assert list(tmp_path.iterdir()) == []
