"""A write is one transaction, and with an `Idempotency-Key` it counts once however often it is sent.

The receipt is stored in that transaction. A twin waits on the receipt's row, and is then given the same answer.
"""

import hashlib
import re
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from campaigns.api.bearer import token_of
from campaigns.api.models import Receipt, Token

HEADER = "Idempotency-Key"
KEY = re.compile(r"^[ -~]{1,255}$")
KEPT_FOR = timedelta(days=7)
CLEARED_AT_A_TIME = 10

PARAMETER = {
    "in": "header",
    "name": HEADER,
    "schema": {"type": "string", "pattern": KEY.pattern},
    "description": "Any text of your own, new for each act. A retry with it counts once, and gets the first answer.",
}

View = Callable[..., HttpResponse]


def once(view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        token, key = token_of(request), request.headers.get(HEADER)
        with transaction.atomic():
            if token and key is not None:
                response = _with_receipt(request, token, key, lambda: view(request, **arguments))
            else:
                response = view(request, **arguments)
            if response.status_code >= 400:
                transaction.set_rollback(True)  # nothing was done, so the key is free again
            return response

    return answer


def _with_receipt(request: HttpRequest, token: Token, key: str, write: Callable[[], HttpResponse]) -> HttpResponse:
    if not KEY.fullmatch(key):
        return _bad_key("A key is from 1 to 255 printable ASCII characters.")
    fingerprint = hashlib.sha256(request.path.encode() + b"\n" + request.body).hexdigest()
    receipt, is_first = token.receipts.get_or_create(key=key, defaults={"fingerprint": fingerprint})
    if receipt.fingerprint != fingerprint:
        return _bad_key("This key was used for a different request. Give each act a key of its own.")
    if not is_first:
        return HttpResponse(
            receipt.answer, content_type="application/json; charset=utf-8", headers={"Idempotent-Replayed": "true"}
        )
    response = write()
    if response.status_code < 400:
        token.receipts.filter(key=key).update(answer=response.text)
        _clear_old_receipts()
    return response


def _clear_old_receipts() -> None:
    """Those that another request is clearing are not waited for."""
    old = Receipt.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).select_for_update(skip_locked=True)
    Receipt.objects.filter(pk__in=old.values("pk")[:CLEARED_AT_A_TIME]).delete()


def _bad_key(message: str) -> HttpResponse:
    return JsonResponse({"detail": [{"type": "value_error", "loc": ["header", HEADER], "msg": message}]}, status=422)
