import pytest

from tests.mettle.cast import MettleTable


@pytest.fixture
def table(db):
    table = MettleTable()
    yield table
    table.assert_left_in_order()
