"""A worker reads one file at a time. Each takes several times its size in memory, and two at once can end it."""

import ctypes
import gc
import platform
import resource
import threading
from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve

from campaigns.web.sizes import reads_a_file
from jedi.hosting.errors import busy_with_files
from jedi.hosting.middleware import Handler

LONGEST_WAIT = 120.0  # seconds
MOST_UPLOADS = 5  # being read or waiting; of a worker's ten threads, so that play goes on
MOST_GROWTH = 4_000_000  # bytes; freeing fewer takes longer than reading the file did


def one_file_at_a_time(get_response: Handler) -> Handler:
    uploads, reading = threading.Semaphore(MOST_UPLOADS), threading.Lock()
    after_release = _memory_in_use()

    def middleware(request: HttpRequest) -> HttpResponse:
        if not (_has_a_file_to_read(request) and request.user.is_authenticated):
            return get_response(request)
        _ = request.FILES  # received first, or a slow sender would hold up everyone
        if not uploads.acquire(blocking=False):
            return busy_with_files(request)
        try:
            return read_file(request) if reading.acquire(timeout=LONGEST_WAIT) else busy_with_files(request)
        finally:
            uploads.release()

    def read_file(request: HttpRequest) -> HttpResponse:
        nonlocal after_release
        try:
            response = get_response(request)
            if not (in_use := _memory_in_use()) or in_use > after_release + MOST_GROWTH:
                release_memory()
                after_release = _memory_in_use()
            return response
        finally:
            reading.release()

    return middleware


def _has_a_file_to_read(request: HttpRequest) -> bool:
    try:
        return reads_a_file(resolve(request.path_info).func, request.method)
    except Resolver404:
        return False


def _memory_in_use() -> int:
    """In bytes, or 0 if the system doesn't say."""
    statm = Path("/proc/self/statm")
    return int(statm.read_text().split()[1]) * resource.getpagesize() if statm.exists() else 0


def release_memory() -> None:
    """A refused form, its error and the error's frames refer to each other, and so keep all that was parsed."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
