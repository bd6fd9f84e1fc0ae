"""How a process uses its memory."""

import ctypes
import gc
import platform

M_ARENA_MAX = -8  # from glibc's malloc.h


def collect_less_often() -> None:
    """At Python's usual 700, a sixth of a start goes on searching the imports for garbage."""
    gc.set_threshold(20_000)


def settle_in() -> None:
    """Once a server has started. What it holds by then is there to stay, so searches skip it, and can come oftener."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(2_000)


def share_one_heap() -> None:
    """Call it before threads start. glibc would give each a heap of its own, though only one runs Python at a time."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
