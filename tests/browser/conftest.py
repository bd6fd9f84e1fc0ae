import pytest
from playwright.sync_api import expect

from tests.cast import PASSWORD
from tests.servers import RealServer

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}

expect.set_options(timeout=15_000)


@pytest.fixture
def site(live_server):
    """Where the browsers go. A module that needs live updates overrides this with `real_server`."""
    return live_server


@pytest.fixture
def real_server(transactional_db):
    """The site as a host runs it, streams and all."""
    server = RealServer()
    yield server
    server.stop()


@pytest.fixture
def visitor(new_context, site):
    """Open a browser of someone's own, signed in if a user is given. A script error or a CSP breach fails the test."""
    faults = []

    def visitor(user=None, *, phone=False):
        page = new_context(base_url=site.url, **(PHONE if phone else LAPTOP)).new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        if user:
            page.goto("/sign-in/")
            page.get_by_label("Name").fill(user.username)
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_url("/")
        return page

    yield visitor
    assert faults == []
