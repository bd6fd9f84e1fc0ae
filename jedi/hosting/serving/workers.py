"""`serve --workers N`: processes that share one listening socket, and the parent that keeps up their number.

uvicorn's own supervisor can't run our `LiveServer`, and its workers outlive a parent that is killed.
"""

import ctypes
import gc
import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

import django

from jedi.hosting import startup
from jedi.hosting.backup.automatic import backup_failure
from jedi.hosting.setup_error import SetupError

LONGEST_STOP = 10  # seconds; more than `web` gives its last requests
PAUSE = 1  # second before a replacement, so that workers that can't start don't spin

logger = logging.getLogger(__name__)
spawning = multiprocessing.get_context("spawn")  # a fork would share the parent's connections and file locks


def serve(listener: socket.socket, count: int, *, on_ready: Callable[[], None]) -> None:
    """One worker is this process itself."""
    if count == 1:
        return run_server(listener, on_ready)
    processes: list[BaseProcess] = []

    def start() -> Connection:
        receiver, sender = spawning.Pipe(duplex=False)
        with sender:
            process = spawning.Process(target=work, args=(listener, sender, backup_failure.buffer))
            process.start()
        processes.append(process)
        return receiver

    try:
        for ready in [start() for _ in range(count)]:
            with ready:
                ready.recv()
        on_ready()
        while wait([process.sentinel for process in processes]):
            time.sleep(PAUSE)
            for process in [process for process in processes if not process.is_alive()]:
                logger.warning("Worker %s ended with status %s, and is being replaced", process.pid, process.exitcode)
                processes.remove(process)
                start().close()
    except EOFError:
        raise SetupError("A worker didn't start. Its error is above.") from None
    finally:
        listener.close()
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + LONGEST_STOP
        for process in processes:
            process.join(max(0, deadline - time.monotonic()))
            process.kill()


def work(listener: socket.socket, ready: Connection, failure: ctypes.Array[ctypes.c_char]) -> None:
    def report_ready() -> None:
        with ready, suppress(BrokenPipeError):  # no one waits for a replacement
            ready.send(True)

    backup_failure.buffer = failure
    threading.Thread(target=stop_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        django.setup()
        run_server(listener, report_ready)
    startup.disconnect()


def run_server(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    from jedi.hosting.serving import web  # it imports models, so Django must be set up first

    server = web.build()
    gc.collect()
    gc.freeze()  # or each full collection would search all the modules again, in the middle of some request
    gc.set_threshold(2_000)  # lower than while starting, so that a large request's memory soon comes back
    with server.capture_signals():  # early, or a stop could break into the making of the event loop
        on_ready()
        server.run([listener])


def stop_with_parent() -> None:
    """An orphan would hold the port against the next start."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(LONGEST_STOP)
        os.kill(os.getpid(), signal.SIGKILL)
