"""What every test runs on: a throwaway PostgreSQL, and the fixed cast."""

import gc
import os
import tempfile
from pathlib import Path
from random import Random

import hypothesis
import pytest
from django.conf import settings
from django.db import OperationalError, connection
from django.template import engines
from django.test import Client, TransactionTestCase
from jinja2 import FileSystemBytecodeCache

from exchange.printing import pdf
from jedi.hosting import database_url, startup
from jedi.hosting.postgres.sharing import private_database
from tests.cast import Table
from tests.round_trip import RoundTrips

hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(hypothesis.HealthCheck)
)
hypothesis.settings.load_profile("seeded")


def pytest_configure():
    settings.SECRET_KEY = "only for tests"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    settings.WHITENOISE_AUTOREFRESH = True  # or every new client would list all the static files
    # Playwright keeps an event loop in the main thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    TransactionTestCase._fixture_teardown = empty_every_table
    gc.set_threshold(50_000)  # at the usual 700, a tenth of the run goes on collecting


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests often wait for a browser or a server."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    gc.freeze()


def pytest_runtest_protocol(item, nextitem):
    """As usual, but from a frame so large that Python gives it a block with room for all the frames above it.

    Otherwise Python maps and unmaps memory whenever a call crosses the end of a 16 KB block, as Django's often do.
    """
    return item.config.pluginmanager.get_plugin("runner").pytest_runtest_protocol(item, nextitem)


pytest_runtest_protocol.__code__ = pytest_runtest_protocol.__code__.replace(co_stacksize=2**16)


def empty_every_table(_):
    """After a test that commits. Django's own way makes new files for every table and index, which is far slower."""
    tables = {*connection.introspection.django_table_names()} - {"django_content_type", "auth_permission"}
    statements = (
        "SET LOCAL session_replication_role = replica;"  # past the ledger's triggers
        f"LOCK {', '.join(sorted(tables))} IN EXCLUSIVE MODE;"  # a browser's last request may still be writing
        + "".join(f"DELETE FROM {table};" for table in tables)
    )
    with connection.cursor() as cursor:
        try:
            cursor.execute(statements)
        except OperationalError:  # in a deadlock with that request, which can now finish
            cursor.execute(statements)


@pytest.fixture(scope="session")
def postgres():
    """This run's own server, whatever DATABASE_URL says, so that no test meets real data or another run."""
    with tempfile.TemporaryDirectory(prefix="jedi-tests-") as folder:  # noqa: SIM117
        with private_database(Path(folder), durable=False) as server:
            yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(postgres):
    """The pool stays: with a new connection for each, a browser's requests would meet a cold PostgreSQL."""
    connection.close_pool()  # a server in an earlier test, with no database, may have made one that leads nowhere
    address = database_url.parse(postgres.url)
    settings.DATABASES["default"].update({key: address[key] for key in ("HOST", "PORT", "USER", "PASSWORD", "NAME")})
    yield
    startup.disconnect()


@pytest.fixture(scope="session")
def django_db_keepdb():
    """There is no point in dropping a database whose whole server is about to be deleted."""
    return True


@pytest.fixture(autouse=True)
def seeded_dice(monkeypatch):
    """Dice that a test doesn't load fall the same way in every run."""
    for module in ("play.models.roll", "mettle.models.roll", "characters.training.models"):
        monkeypatch.setattr(f"{module}.DICE.getrandbits", Random(0).getrandbits)


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory, worker_id):
    """A temporary folder that all of this run's workers share."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session", autouse=True)
def templates_are_compiled_once(run_folder):
    engines["jinja2"].env.bytecode_cache = FileSystemBytecodeCache(str(run_folder))


@pytest.fixture(scope="session")
def round_trips(run_folder):
    return RoundTrips(run_folder / "moved-shapes")


@pytest.fixture
def table(db, round_trips):
    """The fixed cast. Whatever a test does to it, every ledger must agree with its sheet, and survive a move."""
    table = Table()
    yield table
    table.assert_left_in_order(round_trips)


@pytest.fixture
def signed_in(db):
    def client_of(user):
        client = Client()
        client.force_login(user)
        return client

    return client_of


@pytest.fixture
def pdfs_as_data(monkeypatch):
    """A PDF is left as the JSON that it is typeset from. That is far quicker, and can be searched for secrets."""
    monkeypatch.setattr(pdf, "_compile", lambda folder: Path(folder, "sheet.json").read_bytes())
