from copy import deepcopy

import pytest
from django.db import transaction

from campaigns.models import Campaign, Role
from tests.cast import Table
from tests.exchange.archive.scenes import lived_in


@pytest.fixture(scope="module")
def scene(django_db_setup, django_db_blocker):
    """It takes seconds to play, so a module's tests share it, each in a savepoint of its own."""
    playing = transaction.atomic()
    with django_db_blocker.unblock():
        playing.__enter__()
    try:
        with django_db_blocker.unblock():
            table = Table()
            table.jedi = lived_in(table)
        yield table
    finally:
        with django_db_blocker.unblock():
            transaction.set_rollback(True)
            playing.__exit__(None, None, None)


@pytest.fixture
def table(scene, db, round_trips):
    """The fixed cast, in a campaign that has some of everything."""
    table = deepcopy(scene)
    yield table
    table.assert_left_in_order(round_trips)


@pytest.fixture
def jedi(table):
    return table.jedi


@pytest.fixture
def core(table):
    """Another campaign, which the outsider runs and the player has joined."""
    campaign = Campaign.objects.start(by=table.outsider, name="Core Worlds")
    campaign.members.create(user=table.player, role=Role.PLAYER)
    return campaign
