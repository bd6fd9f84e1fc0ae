"""Two things can be sent that PostgreSQL can't hold: a NUL, and half of a surrogate pair.

Forms refuse a NUL beside its field. This is for what gets past them, by an address, a file or JSON.
"""

from django.db import DataError
from django.http import HttpRequest, HttpResponse

from jedi.hosting.errors import not_text
from jedi.hosting.middleware import Handler

POSTGRESQL_SAYS = ("NUL (0x00)", "unsupported Unicode escape", "Unicode high surrogate", "Unicode low surrogate")


class OnlyText:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Django would decode with any codec that the request names. UTF-7 yields surrogates, and "hex" isn't text.
        if request.encoding:
            request.encoding = "utf-8"
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        unstorable = isinstance(error, DataError) and any(words in str(error) for words in POSTGRESQL_SAYS)
        unwritable = isinstance(error, UnicodeEncodeError) and error.reason == "surrogates not allowed"
        return not_text(request) if unstorable or unwritable else None
