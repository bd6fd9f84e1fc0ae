import pytest

from jedi.hosting.backup import loading, tables, writing


@pytest.fixture
def saved(table, tmp_path):
    """A backup of the cast, with a character."""
    table.character(cp=5)
    writing.save(path := tmp_path / "site.zip", "1.2.3")
    return path


@pytest.fixture
def same_tables_are_only_emptied(monkeypatch):
    """Making them again takes seconds, and test_round_trip.py tests that."""
    remake = loading.remake_tables
    monkeypatch.setattr(loading, "remake_tables", lambda wanted: wanted == set(tables.migrations()) or remake(wanted))
