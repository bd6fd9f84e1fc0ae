"""A double click or a retry counts once.

Every form that writes carries a random `once` key. The key and what was typed make a fingerprint, which is stored
in the same transaction as the write. A twin request waits on that row, and then is sent where the first one went.
"""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta

from django.contrib import messages
from django.db import connection, models, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone

REMEMBERED_FOR = timedelta(days=30)

# One statement, as every tap pays for it. Old rows that another request is clearing are not waited for.
_CLAIM = """
    WITH cleared AS (
        DELETE FROM campaigns_submission WHERE fingerprint IN (
            SELECT fingerprint FROM campaigns_submission WHERE created_at < %(old)s AND fingerprint <> %(key)s
            ORDER BY created_at LIMIT 10 FOR UPDATE SKIP LOCKED
        )
    )
    INSERT INTO campaigns_submission (fingerprint, location, created_at) VALUES (%(key)s, '', %(now)s)
    ON CONFLICT DO NOTHING
"""


class Submission(models.Model):
    """A form that was carried out, remembered so that sending it again does nothing."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    location = models.TextField(blank=True, help_text="Where its answer sent the browser.")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.fingerprint


class OnceMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        is_form = request.method == "POST" and not request.path.startswith("/api/")
        if not is_form or not request.user.is_authenticated or not request.POST.get("once"):
            return self.get_response(request)
        submission = Submission.objects.filter(fingerprint=(key := fingerprint(request)))
        with transaction.atomic():
            if not claim(key):
                messages.info(request, "That was sent twice, and counted once.")
                return HttpResponseRedirect(submission.get().location)
            response = self.get_response(request)
            if response.status_code >= 400 or getattr(response, "refused", False):
                # Nothing was done, so the same form may be sent again.
                transaction.set_rollback(True)
            elif location := response.get("Location") or response.get("Content-Location"):
                submission.update(location=location)
            else:
                submission.delete()
            return response


def claim(key: str) -> bool:
    """Whether this request is the first with its fingerprint."""
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(_CLAIM, {"key": key, "now": now, "old": now - REMEMBERED_FOR})
        return bool(cursor.rowcount)


def fingerprint(request: HttpRequest) -> str:
    typed = sorted(pair for pair in request.POST.lists() if pair[0] != "csrfmiddlewaretoken")
    files = sorted((name, file.name, file.size) for name, files in request.FILES.lists() for file in files)
    return hashlib.sha256(json.dumps([request.user.pk, request.get_full_path(), typed, files]).encode()).hexdigest()
