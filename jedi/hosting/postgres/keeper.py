"""A small process beside the server. It stops one whose last user was killed, and restarts one that died."""

import os
import sys
import time
from pathlib import Path

from jedi.hosting.postgres.locks import holding, is_held
from jedi.hosting.postgres.server import Server
from jedi.hosting.setup_error import SetupError

LOOK_EVERY = 0.25  # seconds
RETRY_AFTER = 5


def keep(folder: Path, keeper_lock: int) -> None:
    """It outlives the last user by a moment, so it makes no file in a folder that they may be deleting."""
    while True:
        try:
            with holding(folder / "run/turn.lock", create=False):
                server = Server.last_started(folder)
                if not (server and is_held(folder / "run/users.lock")):
                    if server:
                        server.stop()
                    os.close(keeper_lock)  # within our turn, so that the next user starts a new keeper
                    return
                server.ensure_ready()
        except FileNotFoundError:
            return  # the folder has been deleted; PostgreSQL notices within a minute, and stops
        except SetupError as error:
            print(error, file=sys.stderr)
            time.sleep(RETRY_AFTER)
        time.sleep(LOOK_EVERY)


if __name__ == "__main__":
    keep(Path(sys.argv[1]), int(sys.argv[2]))
