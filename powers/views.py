"""The catalogue's pages, which need no account."""

from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import replace_url

from d6.difficulty import Level
from powers import wording
from powers.catalogue import built_in
from powers.forms import SearchForm


@require_safe
@vary_on_headers("HX-Request")
def powers(request: HttpRequest) -> HttpResponse:
    catalogue = built_in()
    form = SearchForm(request.GET)
    search = form.search()
    found = search.run(catalogue)
    context = {
        "form": form,
        "found": found,
        "total": len(catalogue),
        "near_misses": [] if found else search.near_misses(catalogue),
    }
    if not request.headers.get("HX-Request"):
        return render(request, "powers/powers.html", context)
    query = urlencode({name: value for name, value in form.cleaned_data.items() if value}, doseq=True)
    address = f"{request.path}?{query}" if query else request.path
    return replace_url(render(request, "powers/found.html", context), address)


@require_safe
def power(request: HttpRequest, slug: str) -> HttpResponse:
    catalogue = built_in()
    found = catalogue.find(slug)
    if found is None:
        raise Http404
    if slug != found.slug:
        return redirect("power", found.slug)
    return render(
        request, "powers/power.html", {"power": found, "catalogue": catalogue, "levels": Level, "wording": wording}
    )
