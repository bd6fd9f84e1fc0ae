"""What a visitor is told while the database is away, or the disk is full."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from jedi.hosting import disk

RETRY_AFTER = 10  # seconds
# PostgreSQL's codes for a connection that failed, for having none to spare, and for stopping or starting.
AWAY = ("08", "53300", "57P")
TRY_AGAIN = "The site can't reach its database just now. Try again in a moment."
DISK_FULL = "The server's disk is full, so that couldn't be done. Tell your host, and try again once there is room."


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view raised it or any middleware."""
    error = sys.exception()
    # PostgreSQL stops when it has no room for its log.
    if disk.caused(error) or (is_outage(error) and disk.data_folder_is_full()):
        return disk_full(request.path, request.method)
    if is_outage(error):
        return unavailable(request.path, request.method, 503, TRY_AGAIN)
    return defaults.server_error(request)


def disk_full(path: str, method: str | None) -> HttpResponse:
    return unavailable(path, method, 507, DISK_FULL)


def unavailable(path: str, method: str | None, status: int, text: str) -> HttpResponse:
    headers = {"Retry-After": str(RETRY_AFTER), "Cache-Control": "no-store"}
    if path.startswith("/api/"):
        return JsonResponse({"detail": text}, status=status, headers=headers)
    # Without the request: who is signed in is in the database too.
    page = render_to_string(f"{status}.html", {"text": text, "was_a_form": method == "POST"})
    return HttpResponse(page, status=status, headers=headers)


def is_outage(error: BaseException | None) -> bool:
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    code = getattr(error.__cause__, "sqlstate", None)
    return code is None or code.startswith(AWAY)  # with none, no server answered
