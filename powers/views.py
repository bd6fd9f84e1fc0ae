"""The built-in catalogue's pages, which need no account."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from powers.catalogue import built_in
from powers.pages import CataloguePages


@require_safe
def powers(request: HttpRequest) -> HttpResponse:
    return CataloguePages(built_in()).list_page(request)


@require_safe
def power(request: HttpRequest, slug: str) -> HttpResponse:
    return CataloguePages(built_in()).power_page(request, slug)


@require_safe
def power_tree(request: HttpRequest) -> HttpResponse:
    return CataloguePages(built_in()).tree_page(request)
