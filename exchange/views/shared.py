"""What a share link opens. Whoever has it sees the same thing, signed in or not."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.pages import page
from characters.models import Portrait, ShareLink
from exchange.printout import printout
from exchange.views.sharing import pdf_download

# The address is the secret. "no-referrer" would blank the Origin of the page's own forms, which CSRF checks need.
UNLISTED = {"X-Robots-Tag": "noindex, nofollow", "Referrer-Policy": "same-origin"}
GONE = {
    "title": "This link doesn't work",
    "text": "It has been revoked, the character has changed hands, or part of it is missing. Ask for a new one.",
}


def by_link(view: Callable[[HttpRequest, ShareLink], HttpResponse]) -> Callable[..., HttpResponse]:
    @require_safe
    @never_cache
    @wraps(view)
    def opened(request: HttpRequest, share_token: str) -> HttpResponse:
        link = ShareLink.objects.select_related("character__campaign").filter(token=share_token).first()
        response = view(request, link) if link else render(request, "error.html", GONE, status=404)
        for header, value in UNLISTED.items():
            response[header] = value
        return response

    return opened


@by_link
def shared_sheet(request: HttpRequest, link: ShareLink) -> HttpResponse:
    pictured = Portrait.objects.filter(character=link.character).exists()
    return page(request, "exchange/shared.html", sheet=printout(link.character, None), link=link, pictured=pictured)


@by_link
def shared_portrait(request: HttpRequest, link: ShareLink) -> HttpResponse:
    portrait = get_object_or_404(Portrait.objects.defer(None), character=link.character)
    return HttpResponse(bytes(portrait.image), content_type="image/webp")


@by_link
def shared_pdf(request: HttpRequest, link: ShareLink) -> HttpResponse:
    return pdf_download(request, link.character, None)
