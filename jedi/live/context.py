"""What base.html needs to know about live updates."""

from django.http import HttpRequest


def live(request: HttpRequest) -> dict[str, object]:
    return {
        # Only `jedi.server` has streams. And a form sent back has no address from which to fetch it again.
        "has_stream": "asgi.scope" in request.META and request.method == "GET",
        # An open page is asking for its own fresh copy, of which only the live regions will be seen.
        "is_refetch": "X-Live" in request.headers,
    }
