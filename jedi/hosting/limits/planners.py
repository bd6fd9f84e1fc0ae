"""Keep strangers' long searches from taking every thread from the people at a table.

Most plans take a few milliseconds, and any number may run together. The hardest take most of a second. Once those
have had their share of the processor, plans run one at a time for an address, and a few at a time in all.
"""

import threading
import time
from collections.abc import Callable

QUICK = 0.06  # seconds: a thousand of these fit in a minute, so they are never counted
SHARE = 1 / 6  # of the time, for the long ones
LEEWAY = 5  # seconds of long searches beyond that share
MOST_AT_ONCE = 3


class Planners:
    def __init__(
        self, clock: Callable[[], float] = time.monotonic, cpu: Callable[[], float] = time.thread_time
    ) -> None:
        self._clock, self._cpu = clock, cpu
        self._running: dict[int, tuple[str, float]] = {}  # by thread: who asked, and its processor time by then
        self._paid_off = clock()
        self._lock = threading.Lock()

    def start(self, address: str) -> bool:
        """May this thread search?"""
        with self._lock:
            strained = (self._paid_off - self._clock()) * SHARE > LEEWAY
            askers = [asker for asker, _ in self._running.values()]
            if strained and (address in askers or len(askers) >= MOST_AT_ONCE):
                return False
            self._running[threading.get_ident()] = address, self._cpu()
            return True

    def finish(self) -> None:
        """Count this thread's search, if it made one."""
        if (thread := threading.get_ident()) not in self._running:
            return
        with self._lock:
            _, began = self._running.pop(thread)
            now, long = self._clock(), max(self._cpu() - began - QUICK, 0)
            # Capped, so that the strain ends soon after its cause does.
            self._paid_off = min(max(self._paid_off, now) + long / SHARE, now + 2 * LEEWAY / SHARE)
