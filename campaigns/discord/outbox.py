"""Lines wait here, in memory, for a thread of their channel's own: no roll and no other table waits for Discord."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable

from django.db import connection

from campaigns.discord import api

MOST_WAITING = 200  # lines, for one channel
MOST_CHANNELS = 50  # being posted to at one moment
LONGEST_PAUSE = 30  # seconds

Report = Callable[[str], None]  # is given why a post failed, or "" when it arrived

logger = logging.getLogger(__name__)


class Outbox:
    def __init__(self) -> None:
        self._waiting: dict[str, deque[str]] = {}
        self._changed = threading.Condition()

    def put(self, address: str, text: str, report: Report) -> bool:
        """Returns at once, with False if there is no room."""
        with self._changed:
            if address not in self._waiting:
                if len(self._waiting) >= MOST_CHANNELS:
                    return False
                threading.Thread(target=self._deliver, args=(address, report), name="discord", daemon=True).start()
                self._waiting[address] = deque()
            if has_room := len(self._waiting[address]) < MOST_WAITING:
                self._waiting[address].append(api.plain(text))
            return has_room

    def drain(self, timeout: float) -> bool:
        """Wait until nothing is left to post, and say whether it came to that."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting, timeout)

    def _deliver(self, address: str, report: Report) -> None:
        while message := self._next_message(address):
            try:
                report(_attempt(address, message))
            except Exception:
                logger.exception("A post to Discord went wrong")
            finally:
                connection.close()

    def _next_message(self, address: str) -> str:
        """As many waiting lines as fit, so that a burst stays within Discord's rate limit."""
        with self._changed:
            waiting, message = self._waiting[address], ""
            while waiting and len(longer := f"{message}\n{waiting[0]}".lstrip()) <= api.LONGEST_MESSAGE:
                message = longer
                waiting.popleft()
            if not message:
                del self._waiting[address]
                self._changed.notify_all()
            return message


def _attempt(address: str, message: str) -> str:
    """Only a plea to slow down earns a second try: after any other failure the message may have arrived."""
    try:
        try:
            api.post(address, message)
        except api.TooFast as plea:
            time.sleep(min(plea.seconds, LONGEST_PAUSE))
            api.post(address, message)
    except api.Undelivered as failure:
        return str(failure)
    return ""


outbox = Outbox()
