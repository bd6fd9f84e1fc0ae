"""A double click or a retry counts once.

Every form that writes carries a random `once` key. The key and what was typed make a fingerprint, which is stored
in the same transaction as the write. A twin request waits on that row, and then is sent where the first one went.
"""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone

from campaigns.models import Submission

REMEMBERED_FOR = timedelta(days=30)


class OnceMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        is_form = request.method == "POST" and not request.path.startswith("/api/")
        if not is_form or not request.user.is_authenticated or not request.POST.get("once"):
            return self.get_response(request)
        Submission.objects.filter(created_at__lt=timezone.now() - REMEMBERED_FOR).delete()
        with transaction.atomic():
            submission, first = Submission.objects.get_or_create(fingerprint=fingerprint(request))
            if not first:
                messages.info(request, "That was sent twice, and counted once.")
                return HttpResponseRedirect(submission.location)
            response = self.get_response(request)
            if response.status_code >= 400 or getattr(response, "refused", False):
                # Nothing was done, so the same form may be sent again.
                transaction.set_rollback(True)
            elif location := response.get("Location"):
                submission.location = location
                submission.save(update_fields=["location"])
            else:
                submission.delete()
            return response


def fingerprint(request: HttpRequest) -> str:
    typed = sorted(pair for pair in request.POST.lists() if pair[0] != "csrfmiddlewaretoken")
    files = sorted((name, file.name, file.size) for name, files in request.FILES.lists() for file in files)
    return hashlib.sha256(json.dumps([request.user.pk, request.get_full_path(), typed, files]).encode()).hexdigest()
