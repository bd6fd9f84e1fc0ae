import pytest


@pytest.fixture
def ana(table):
    """The player's Jedi, at the printed example's control."""
    return table.character(control="3D+1", sense="1D", cp=20)


@pytest.fixture
def master(table, ana):
    return table.teacher(ana)
