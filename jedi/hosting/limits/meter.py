import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

MOST_REMEMBERED = 10_000  # about 2 MB


class Meter:
    """Lets each key have `most` at once, and gives that back evenly over `seconds`."""

    def __init__(self, most: float, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._seconds, self._each, self._clock = seconds, seconds / most, clock
        self._full_again: OrderedDict[Hashable, float] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, key: Hashable) -> float:
        """Take one and return 0, or take none and return the seconds until there is one."""
        with self._lock:
            now = self._clock()
            owed = max(self._full_again.pop(key, now) - now, 0)
            wait = max(round(owed + self._each - self._seconds, 6), 0)
            self._full_again[key] = now + owed + (0 if wait else self._each)
            if len(self._full_again) > MOST_REMEMBERED:
                self._full_again.popitem(last=False)
            return wait
