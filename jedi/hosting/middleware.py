from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse

from jedi.hosting.errors import only_takes_a_form

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def no_store(get_response: Handler) -> Handler:
    """Or after a sign-out, Back would show the GM's notes to whoever picks the tablet up. See also static/back.js."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if settings.SESSION_COOKIE_NAME in request.COOKIES:
            response.setdefault("Cache-Control", "no-store")
        return response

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


def json_errors(get_response: Handler) -> Handler:
    """The API answers in JSON even where Django or ninja would not."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not request.path.startswith("/api/") or response.status_code not in (405, 500):
            return response
        if allowed := response.get("Allow"):
            return JsonResponse({"detail": f"This address takes {allowed}."}, status=405, headers={"Allow": allowed})
        return JsonResponse({"detail": "The server failed. With an Idempotency-Key, it is safe to retry."}, status=500)

    return middleware
