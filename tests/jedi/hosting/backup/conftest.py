import pytest

from jedi.hosting.backup import writing


@pytest.fixture
def saved(table, tmp_path):
    """A backup of the cast, with a character."""
    table.character(cp=5)
    writing.save(path := tmp_path / "site.zip", "1.2.3")
    return path
