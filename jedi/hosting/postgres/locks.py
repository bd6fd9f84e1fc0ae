"""File locks. The kernel frees them when their holder dies, so unlike a process id they never go stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def private(path: str | Path, flags: int) -> int:
    """An opener for files that only their owner reads."""
    return os.open(path, flags | os.O_CREAT | os.O_NOFOLLOW, 0o600)


@contextmanager
def holding(path: Path, *, shared: bool = False, create: bool = True) -> Iterator[int]:
    """Wait for a lock. A child that inherits the descriptor goes on holding it after the block."""
    descriptor = private(path, os.O_RDONLY) if create else os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)


def is_held(path: Path) -> bool:
    with suppress(FileNotFoundError), os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW)) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
