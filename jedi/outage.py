"""What a visitor is told while the database is away."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

RETRY_AFTER = 10  # seconds
# PostgreSQL's codes for a connection that failed, for having none to spare, and for stopping or starting.
AWAY = ("08", "53300", "57P")
TRY_AGAIN = "The site can't reach its database just now. Try again in a moment."


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view raised it or any middleware."""
    if not is_outage(sys.exception()):
        return defaults.server_error(request)
    headers = {"Retry-After": str(RETRY_AFTER), "Cache-Control": "no-store"}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": TRY_AGAIN}, status=503, headers=headers)
    # Without the request: who is signed in is in the database too.
    page = render_to_string("503.html", {"text": TRY_AGAIN, "was_a_form": request.method == "POST"})
    return HttpResponse(page, status=503, headers=headers)


def is_outage(error: BaseException | None) -> bool:
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    code = getattr(error.__cause__, "sqlstate", None)
    return code is None or code.startswith(AWAY)  # with none, no server answered
