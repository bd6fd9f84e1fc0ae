from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from jedi.hosting.errors import unknown_proxy
from jedi.hosting.middleware import Handler


def untrusted_proxy(get_response: Handler) -> Handler:
    """A proxy that isn't trusted makes HTTPS look like HTTP. Say so, in place of redirecting for ever."""
    if not settings.SECURE_SSL_REDIRECT:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.is_secure() and request.META.get("HTTP_X_FORWARDED_PROTO") == "https":
            return unknown_proxy(request)
        return get_response(request)

    return middleware
