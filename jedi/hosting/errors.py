"""The error pages. The API gets the same words as JSON."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults

from campaigns.web.pages import led_to
from campaigns.web.sizes import MEGABYTE
from jedi.hosting import disk

RETRY_AFTER = 10  # seconds
# PostgreSQL's codes for a connection that failed, for having none to spare, and for stopping or starting.
AWAY = ("08", "53300", "57P")
TRY_AGAIN = "The site can't reach its database just now. Try again in a moment."
DISK_FULL = "The server's disk is full, so that couldn't be done. Tell your host, and try again once there is room."


def error(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": text}, status=status)
    return render(request, "error.html", {"title": title, "text": text}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if disk.caused(exception):  # Django blames the request for a session that it couldn't save
        return disk_full(request.path, request.method)
    if isinstance(exception, DisallowedHost):
        return plain_text("This site doesn't go by that name. If you run it, set PUBLIC_URL to its address.")
    if isinstance(exception, RequestDataTooBig):
        return too_large(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE // MEGABYTE)
    text = "What was sent is damaged, or has too many fields or files. Nothing was saved. Go back and try again."
    return error(request, 400, "That can't be read", text)


def plain_text(text: str) -> HttpResponse:
    """No page: its stylesheet and its links would fail in the same way."""
    return HttpResponse(f"{text}\n", content_type="text/plain", status=400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error(request, 403, "Not yours to do", str(exception))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.method == "GET" and "X-Live" not in request.headers and (onward := led_to(request)):
        text = "What you did on this page is saved, and it has nothing more to show."
        return render(request, "error.html", {"title": "That is done", "text": text, "onward": onward})
    return error(request, 404, "Nothing here", "This page doesn't exist, or it belongs to a campaign you are not in.")


def too_large(request: HttpRequest, megabytes: int) -> HttpResponse:
    return error(request, 413, "That is too large", f"This page takes at most {megabytes} MB. Nothing was saved.")


def busy_with_files(request: HttpRequest) -> HttpResponse:
    text = "The site reads one file at a time, and others are ahead of yours. Nothing was saved. Try again in a minute."
    return error(request, 503, "Busy with other files", text)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = "Nothing was saved. Go back to find what you typed, copy it, and reload that page. Cookies must be on."
    return error(request, 403, "That form has expired", text)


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
