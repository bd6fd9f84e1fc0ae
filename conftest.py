"""What the tests run on: a throwaway PostgreSQL and the machine's Chromium."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from django.conf import settings

from jedi import database_url
from jedi.postgres.sharing import private_database

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
NO_CHROMIUM = "The browser tests need Chromium on PATH. Install it, for example with: sudo apt install chromium"
skipped_browser_tests = pytest.StashKey[bool]()


def pytest_configure():
    settings.SECRET_KEY = "only for tests"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    # Playwright keeps an event loop in the main thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"


def pytest_terminal_summary(terminalreporter, config):
    if config.stash.get(skipped_browser_tests, False):
        terminalreporter.write_line(NO_CHROMIUM, yellow=True)


@pytest.fixture(scope="session")
def postgres():
    """This run's own server, whatever DATABASE_URL says, so that no test meets real data or another run."""
    with tempfile.TemporaryDirectory(prefix="jedi-tests-") as folder:  # noqa: SIM117
        with private_database(Path(folder), durable=False) as server:
            yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(postgres):
    # No pool: a race test opens as many connections as it likes.
    settings.DATABASES["default"].update(database_url.parse(postgres.url), OPTIONS={})


@pytest.fixture(scope="session")
def django_db_keepdb():
    """There is no point in dropping a database whose whole server is about to be deleted."""
    return True


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, pytestconfig):
    if CHROMIUM is None:
        if os.environ.get("CI") == "true":
            pytest.fail(NO_CHROMIUM, pytrace=False)
        pytestconfig.stash[skipped_browser_tests] = True
        pytest.skip(NO_CHROMIUM)
    return {**browser_type_launch_args, "executable_path": CHROMIUM, "args": ["--disable-gpu", "--disable-quic"]}
