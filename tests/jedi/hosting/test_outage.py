import psycopg
import pytest
from django.db import OperationalError, connection
from django.urls import reverse


@pytest.fixture
def failing(table, signed_in):
    """Make a request whose queries that have these words fail."""

    def failing(words, method, url, data=None, cause=None):
        def fail(execute, sql, *rest):
            if words in sql:
                raise OperationalError from cause
            return execute(sql, *rest)

        client.raise_request_exception = False
        with connection.execute_wrapper(fail):
            return getattr(client, method)(url, data)

    client = failing.client = signed_in(table.gm)
    return failing


@pytest.mark.parametrize("words", ["django_session", "campaigns_submission", 'INSERT INTO "campaigns_campaign"'])
def test_a_form_that_meets_an_outage_can_be_sent_again_and_counts_once(table, failing, words):
    url, typed = reverse("new_campaign"), {"name": "Core Worlds", "preset": "default", "once": "1"}
    response = failing(words, "post", url, typed, psycopg.errors.AdminShutdown())
    assert (response.status_code, response["Retry-After"]) == (503, "10")
    assert "Reload this page" in response.text
    assert [failing.client.post(url, typed).status_code for _ in range(2)] == [302, 302]
    assert table.gm.memberships.filter(campaign__name="Core Worlds").count() == 1


def test_a_page_says_to_try_again(failing):
    response = failing("", "get", reverse("home"))
    assert (response.status_code, "Try again in a moment" in response.text) == (503, True)


def test_a_fault_of_our_own_is_not_passed_off_as_an_outage(failing):
    assert failing("", "get", reverse("home"), cause=psycopg.errors.ProgramLimitExceeded()).status_code == 500
