from math import ceil

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from campaigns.web.pages import led_to
from campaigns.web.sizes import MEGABYTE
from jedi.hosting import disk, outage


def error(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": text}, status=status)
    return render(request, "error.html", {"title": title, "text": text}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if disk.caused(exception):  # Django blames the request for a session that it couldn't save
        return outage.disk_full(request.path, request.method)
    if isinstance(exception, DisallowedHost):
        return to_the_host("This site doesn't go by that name. If you run it, set PUBLIC_URL to its address.")
    if isinstance(exception, RequestDataTooBig):
        return too_large(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE // MEGABYTE)
    text = "What was sent is damaged, or has too many fields or files. Nothing was saved. Go back and try again."
    return error(request, 400, "That can't be read", text)


def unknown_proxy(request: HttpRequest) -> HttpResponse:
    proxy = request.META.get("REMOTE_ADDR")
    return to_the_host(f"This site doesn't know the proxy at {proxy}. If you run both, add that to TRUSTED_PROXIES.")


def to_the_host(text: str) -> HttpResponse:
    """No page: its stylesheet and its links would fail in the same way."""
    return HttpResponse(f"{text}\n", content_type="text/plain", status=400)


def not_text(request: HttpRequest) -> HttpResponse:
    text = "It holds a character that isn't text (a NUL, or half of a surrogate pair). Nothing was saved."
    return error(request, 400, "That can't be read", text)


def too_many(request: HttpRequest, text: str, seconds: float) -> HttpResponse:
    response = error(request, 429, "Not so fast", text)
    response["Retry-After"] = ceil(seconds)
    return response


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error(request, 403, "Not yours to do", str(exception))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.method == "GET" and "X-Live" not in request.headers and (onward := led_to(request)):
        text = "What you did on this page is saved, and it has nothing more to show."
        return render(request, "error.html", {"title": "That is done", "text": text, "onward": onward})
    return error(request, 404, "Nothing here", "This page doesn't exist, or it belongs to a campaign you are not in.")


def only_takes_a_form(request: HttpRequest) -> HttpResponse:
    return error(request, 405, "Nothing to see at this address", "It only takes a form. Go back to the page before.")


def too_large(request: HttpRequest, megabytes: int) -> HttpResponse:
    return error(request, 413, "That is too large", f"This page takes at most {megabytes} MB. Nothing was saved.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = "Nothing was saved. Go back to find what you typed, copy it, and reload that page. Cookies must be on."
    return error(request, 403, "That form has expired", text)
