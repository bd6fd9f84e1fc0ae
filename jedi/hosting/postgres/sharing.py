"""One server for all the commands that use a data folder: the first starts it and the last stops it.

Four locks in the folder's run/ say how things stand:

    turn.lock    held while looking at the others or acting on them
    users.lock   shared by every command that is using the server
    server.lock  held by the server
    keeper.lock  held by the keeper, which stands in for a last user that was killed, and which the users replace
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from jedi.hosting.postgres import binaries, reserve
from jedi.hosting.postgres.cluster import Cluster
from jedi.hosting.postgres.locks import holding, is_held, private
from jedi.hosting.postgres.server import Server, detach

LOOK_EVERY = 1.0  # seconds


@contextmanager
def private_database(folder: Path, *, durable: bool = True) -> Iterator[Server]:
    """Use the folder's database, creating and starting it as needed. One that isn't durable is quicker."""
    folder = folder.resolve()
    run = folder / "run"
    run.mkdir(mode=0o700, exist_ok=True)
    with ExitStack() as stack:
        stack.callback(leave, folder)
        with holding(run / "turn.lock"):
            server = current_server(folder) or new_server(folder, durable=durable)
            stack.enter_context(holding(run / "users.lock", shared=True))
            ensure_keeper(server)  # first, in case we are killed while the server starts
            server.ensure_ready()
            reserve.keep(server)
        stack.enter_context(watching_keeper(server))
        yield server


def current_server(folder: Path) -> Server | None:
    server = Server.last_started(folder)
    # One that has just crashed is still current: its users expect it back at the same address.
    return server if server and (server.is_running or is_held(folder / "run/users.lock")) else None


def new_server(folder: Path, *, durable: bool) -> Server:
    cluster = Cluster.inside(folder)
    programs = binaries.find(cluster.account, cluster.version)
    if cluster.version is None:
        cluster.create(programs, durable=durable)
    previous = Server.last_started(folder)
    return Server(folder, programs, cluster.choose_socket_folder(), durable, previous.pid if previous else None)


def ensure_keeper(server: Server) -> None:
    path = server.folder / "run/keeper.lock"
    if not is_held(path):
        with holding(path) as lock, open(server.log, "a", opener=private) as log:
            detach(
                [sys.executable, "-m", "jedi.hosting.postgres.keeper", server.folder, str(lock)],
                cwd=Path(__file__).parents[3],  # where "jedi" is, installed or not
                stderr=log,
                pass_fds=[lock],
            )


@contextmanager
def watching_keeper(server: Server) -> Iterator[None]:
    """With the keeper killed, nothing would restart the server or stop it."""

    def watch() -> None:
        while not leaving.wait(LOOK_EVERY):
            # The folder may have gone, or the machine be short of memory for now.
            with suppress(OSError), holding(server.folder / "run/turn.lock"):
                ensure_keeper(server)
                reserve.keep(server)  # a backup may have used some of it

    leaving = threading.Event()
    watcher = threading.Thread(target=watch, name="keeper's watcher", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()


def leave(folder: Path) -> None:
    # A server whose folder has been deleted stops by itself.
    with suppress(FileNotFoundError), holding(folder / "run/turn.lock"):
        if not is_held(folder / "run/users.lock") and (server := Server.last_started(folder)):
            server.stop()
