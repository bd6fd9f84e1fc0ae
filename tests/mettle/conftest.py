import pytest

from tests.mettle.cast import MettleTable


@pytest.fixture
def table(db, round_trips):
    table = MettleTable()
    yield table
    table.assert_left_in_order(round_trips)
