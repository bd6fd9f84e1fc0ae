import pytest
from django.test import Client
from hypothesis import HealthCheck, settings

from tests.cast import Table

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def table(db):
    """The fixed cast. Whatever a test does to it, every ledger must still agree with its sheet."""
    table = Table()
    yield table
    table.assert_books_balance()


@pytest.fixture
def signed_in(db):
    def client_of(user):
        client = Client()
        client.force_login(user)
        return client

    return client_of
