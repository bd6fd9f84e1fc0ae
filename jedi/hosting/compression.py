from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

COMPRESSIBLE = ("text/", "application/json", "application/manifest+json", "image/svg+xml")


class Compression(GZipMiddleware):
    """For pages and static files alike, so that there is nothing to build."""

    def process_request(self, request: HttpRequest) -> None:
        # Compressing makes a file's ETag weak, and WhiteNoise wouldn't know its own again.
        if tag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = tag.removeprefix("W/")

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.has_header("Content-Range") or not response.get("Content-Type", "").startswith(COMPRESSIBLE):
            return response
        return super().process_response(request, response)
