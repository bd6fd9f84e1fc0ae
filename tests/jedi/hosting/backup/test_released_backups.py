"""Every release's backup must restore in every later one. scripts/backup-fixture adds the current release's."""

import hashlib
import json
from pathlib import Path

import pytest
from django.conf import global_settings

from characters.audit import audit
from characters.models import Character
from jedi import __version__
from tests.jedi.hosting.backup.restoring import restore

RELEASED = Path(__file__).with_name("released")


def test_this_release_has_left_a_backup():
    assert (RELEASED / f"{__version__}.zip").exists()


@pytest.mark.usefixtures("same_tables_are_only_emptied")
@pytest.mark.parametrize("backup", sorted(RELEASED.glob("*.zip")), ids=lambda path: path.stem)
def test_a_released_backup_restores_with_clean_books_and_working_pages(backup, db, client, settings, tmp_path):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    expected = json.loads(backup.with_suffix(".json").read_text())
    restore(backup, tmp_path, overwrite=False)

    found = audit()
    assert (found.entries, found.mismatches) == (expected["entries"], [])
    assert client.post("/sign-in/", expected["gm"]).status_code == 302
    for address, balances in expected["balances"].items():
        character = next(each for each in Character.objects.all() if each.get_absolute_url() == address)
        assert balances.items() <= character.balances().items()
        assert client.get(address, follow=True).status_code == 200
    assert (
        hashlib.sha256(client.get(expected["portrait"]["address"]).content).hexdigest()
        == expected["portrait"]["sha256"]
    )
