from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse

from powers.catalogue import built_in


@login_not_required
def powers(request: HttpRequest) -> HttpResponse:
    return HttpResponse("\n".join(built_in()), content_type="text/plain")


@login_not_required
def power(request: HttpRequest, slug: str) -> HttpResponse:
    found = built_in().find(slug)
    if found is None:
        raise Http404
    return HttpResponse(found.name, content_type="text/plain")
