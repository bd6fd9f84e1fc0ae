from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from characters.sheets.pictures import MOST_BYTES, MOST_MEGABYTES
from jedi.errors import only_takes_a_form, too_large

Handler = Callable[[HttpRequest], HttpResponse]

LARGEST_REQUEST = MOST_BYTES + 1_000_000  # a portrait, and the form around it
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def size_limit(get_response: Handler) -> Handler:
    """Refuse by the stated length, before anything is read: Django would first spool a file of any size to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length[:20]) > LARGEST_REQUEST:
            return too_large(request, MOST_MEGABYTES)
        return get_response(request)

    return middleware


def form_addresses(get_response: Handler) -> Handler:
    """A form that came back with errors leaves the browser at its address, which is a blank 405 when opened anew."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method != "GET" or response.status_code != 405:
            return response
        explained = only_takes_a_form(request)
        explained["Allow"] = response["Allow"]
        return explained

    return middleware


def expired_sign_in(get_response: Handler) -> Handler:
    """Answer htmx with a 401: it would follow the redirect, and swap the sign-in page over what was typed."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.headers.get("HX-Request") and response.get("Location", "").startswith(reverse("sign_in")):
            return HttpResponse(status=401)
        return response

    return middleware
