from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from jedi.hosting import disk

FULL = "The disk is full."


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        fault = FULL if disk.database_is_full() else ""
    except DatabaseError:
        fault = FULL if disk.data_folder_is_full() else "The database doesn't answer."
    return HttpResponse(f"{fault or 'ok'}\n", content_type="text/plain", status=503 if fault else 200)
