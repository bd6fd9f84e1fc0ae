"""Refuse a request that is too large before anything reads it: Django would spool a file of any size to disk."""

from tempfile import SpooledTemporaryFile

from django.contrib.auth.views import redirect_to_login
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve

from campaigns.accounts.backend import signed_in_by
from campaigns.web.sizes import MEGABYTE, USUAL_MEGABYTES, allowance
from jedi.hosting.errors import too_large
from jedi.hosting.middleware import Handler

FORM_AROUND_IT = 64 * 1024
PIECE = 64 * 1024


def size_limit(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        return refusal(request) or get_response(request)

    return middleware


def chunked_bodies(get_response: Handler) -> Handler:
    """Django takes a body of no stated length to be empty. So read it, as far as it may go, into a new request."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "HTTP_TRANSFER_ENCODING" not in request.META or request.META.get("CONTENT_LENGTH", "").isdecimal():
            return get_response(request)
        most = in_bytes(view_allowance(request) if signed_in_by(request.COOKIES) else USUAL_MEGABYTES)
        with SpooledTemporaryFile(in_bytes(USUAL_MEGABYTES)) as body:
            while body.tell() <= most and (piece := request.META["wsgi.input"].read(PIECE)):
                body.write(piece)
            environ = request.META | {"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body}
            body.seek(0)
            return get_response(WSGIRequest(environ))

    return middleware


def refusal(request: HttpRequest) -> HttpResponse | None:
    stated = request.META.get("CONTENT_LENGTH", "")
    length = int(stated.lstrip("0")[:20] or 0) if stated.isdecimal() else 0
    if length <= in_bytes(USUAL_MEGABYTES):
        return None
    if length > in_bytes(megabytes := view_allowance(request)):
        return too_large(request, megabytes)
    return None if request.user.is_authenticated else redirect_to_login(request.path)


def view_allowance(request: HttpRequest) -> int:
    try:
        return allowance(resolve(request.path_info).func)
    except Resolver404:
        return USUAL_MEGABYTES


def in_bytes(megabytes: int) -> int:
    return megabytes * MEGABYTE + FORM_AROUND_IT
