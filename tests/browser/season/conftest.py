import pytest

from tests.jedi.conftest import jedi_tracker, migrated_database, spawn  # noqa: F401


@pytest.fixture
def site(migrated_database, real_server):  # noqa: F811
    """The second installation's database is copied from the first's, before the server holds it."""
    return real_server
