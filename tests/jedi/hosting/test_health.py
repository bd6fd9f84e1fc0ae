import pytest
from django.db import OperationalError, connection

from jedi.hosting.health import healthz

pytestmark = pytest.mark.django_db


def test_the_site_is_healthy_when_the_database_answers(rf):
    response = healthz(rf.get("/healthz"))
    assert response.status_code == 200
    assert "no-store" in response["Cache-Control"]


def test_the_site_is_unavailable_when_the_database_does_not_answer(rf):
    def fail(*args):
        raise OperationalError("the connection is lost")

    with connection.execute_wrapper(fail):
        assert healthz(rf.get("/healthz")).status_code == 503
