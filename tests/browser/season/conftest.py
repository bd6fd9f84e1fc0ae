import pytest

from tests.jedi.conftest import jedi_tracker, outside_database, spawn  # noqa: F401


@pytest.fixture
def site(real_server):
    return real_server
