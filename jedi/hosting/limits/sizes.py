"""Refuse a request that is too large before anything reads it: Django would spool a file of any size to disk."""

import ctypes
import gc
import platform
from tempfile import SpooledTemporaryFile

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve

from campaigns.web.sizes import MEGABYTE, USUAL_MEGABYTES, allowance
from jedi.hosting.errors import too_large
from jedi.hosting.middleware import Handler

FORM_AROUND_IT = 64 * 1024
PIECE = 64 * 1024


def size_limit(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = limited(request)
        if (
            request.method == "POST"
            and request.resolver_match
            and allowance(request.resolver_match.func) > USUAL_MEGABYTES
        ):
            release_memory()
        return response

    def limited(request: HttpRequest) -> HttpResponse:
        stated = request.META.get("CONTENT_LENGTH", "")
        if stated.isdecimal():
            length = int(stated.lstrip("0")[:20] or 0)
            return refusal(request, length) or get_response(request)
        if "HTTP_TRANSFER_ENCODING" in request.META:
            return with_chunked_body(request, get_response)
        return get_response(request)

    return middleware


def release_memory() -> None:
    """A refused form, its error and the error's frames refer to each other, and so keep all that was parsed."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def refusal(request: HttpRequest, length: int) -> HttpResponse | None:
    if length <= in_bytes(USUAL_MEGABYTES):
        return None
    if length > in_bytes(megabytes := view_allowance(request)):
        return too_large(request, megabytes)
    return None if request.user.is_authenticated else redirect_to_login(request.path)


def with_chunked_body(request: HttpRequest, get_response: Handler) -> HttpResponse:
    """Django takes a body of no stated length to be empty. So read it here, as far as it may go, and state it."""
    with SpooledTemporaryFile(in_bytes(USUAL_MEGABYTES)) as body:
        most = in_bytes(view_allowance(request) if request.user.is_authenticated else USUAL_MEGABYTES)
        while body.tell() <= most and (piece := request.META["wsgi.input"].read(PIECE)):
            body.write(piece)
        request.META["CONTENT_LENGTH"] = str(length := body.tell())
        body.seek(0)
        request._stream = body  # type: ignore[assignment]
        return refusal(request, length) or get_response(request)


def view_allowance(request: HttpRequest) -> int:
    try:
        return allowance(resolve(request.path_info).func)
    except Resolver404:
        return USUAL_MEGABYTES


def in_bytes(megabytes: int) -> int:
    return megabytes * MEGABYTE + FORM_AROUND_IT
