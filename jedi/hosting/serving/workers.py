"""`serve --workers N`: processes that share one listening socket, and the parent that keeps up their number.

uvicorn's own supervisor can't run our `LiveServer`, and its workers outlive a parent that is killed.
"""

import ctypes
import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Self

import django

from jedi.hosting import startup
from jedi.hosting.backup.failure import backup_failure
from jedi.hosting.serving import web
from jedi.hosting.setup_error import SetupError

LONGEST_STOP = web.GRACE + 5  # seconds
PAUSE = 1  # second before a replacement, so that workers that can't start don't spin

logger = logging.getLogger(__name__)
spawning = multiprocessing.get_context("spawn")  # a fork would share the parent's connections and file locks


class Workers:
    def __init__(self, listener: socket.socket, count: int) -> None:
        self.listener, self.count = listener, count
        self.processes: list[BaseProcess] = []

    def __enter__(self) -> Self:
        """Returns once all of them are ready."""
        with ExitStack() as on_failure:
            on_failure.push(self)
            try:
                for ready in [self._start() for _ in range(self.count)]:
                    with ready:
                        ready.recv()
            except EOFError:
                raise SetupError("A worker didn't start. Its error is above.") from None
            on_failure.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.listener.close()
        for process in self.processes:
            process.terminate()
        deadline = time.monotonic() + LONGEST_STOP
        for process in self.processes:
            process.join(max(0, deadline - time.monotonic()))
            process.kill()

    def supervise(self) -> None:
        while wait([process.sentinel for process in self.processes]):
            time.sleep(PAUSE)
            for process in [process for process in self.processes if not process.is_alive()]:
                logger.warning("Worker %s ended with status %s, and is being replaced", process.pid, process.exitcode)
                self.processes.remove(process)
                self._start().close()

    def _start(self) -> Connection:
        hears, says = spawning.Pipe(duplex=False)
        with says:
            process = spawning.Process(target=work, args=(self.listener, says, backup_failure.buffer))
            process.start()
        self.processes.append(process)
        return hears


def work(listener: socket.socket, ready: Connection, failure: ctypes.Array[ctypes.c_char]) -> None:
    backup_failure.buffer = failure
    threading.Thread(target=follow_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        django.setup()
        server = web.build()
        with ready, suppress(BrokenPipeError):  # no one waits for a replacement
            ready.send(True)
        server.run([listener])
    startup.disconnect()


def follow_parent() -> None:
    """An orphan would hold the port against the next start."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(LONGEST_STOP)
        os.kill(os.getpid(), signal.SIGKILL)
