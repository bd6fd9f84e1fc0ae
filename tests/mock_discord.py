import pytest

from campaigns.discord import api
from campaigns.discord.outbox import outbox
from tests.campaigns.discord.mock_discord import MockDiscord
from tests.real_server import PATIENCE


@pytest.fixture(autouse=True)
def discord(monkeypatch):
    """Every test of a module that imports this posts to a mock, and none to Discord."""
    with MockDiscord() as mock:
        monkeypatch.setattr(api, "connect", mock.connect)
        yield mock
        mock.awake.set()
        assert outbox.drain(PATIENCE)
        mock.shutdown()
