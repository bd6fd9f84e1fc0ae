"""What every app's views share: who is asking, how a form is answered, and how a refusal is shown."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.core import signing
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.utils.encoding import escape_uri_path
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from campaigns import batch
from campaigns.games import offers
from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal
from campaigns.web.games import seat

FINISHED, MOST_FINISHED = "finished", 4
DAMAGED = "This form is damaged. Reload the page."


class Request(HttpRequest):
    """A request that has passed `SignInRequired`."""

    user: User
    htmx: HtmxDetails


def membership(request: Request, campaign_id: int) -> Member:
    return seat(request, campaign=campaign_id)


def gm_membership(request: Request, campaign_id: int) -> Member:
    member = membership(request, campaign_id)
    member.require_gm()
    return member


def is_of_use(request: HttpRequest, route: str) -> bool:
    """Outside any campaign: whether a game that the visitor plays or is invited to has this route, or there is none."""
    user, match = getattr(request, "user", None), request.resolver_match
    played = list(user.memberships.values_list("campaign__game", flat=True)) if user and user.is_authenticated else []
    if match and match.url_name == "invitation":
        invited = Campaign.objects.filter(invitations__token=match.kwargs["token"])
        played += invited.values_list("game", flat=True)
    return not played or any(offers(game, route) for game in played)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def sent(form: BaseForm, otherwise: str = "") -> dict[str, Any]:
    """A button's values. It has no form to show a fault on, so a fault is a refusal."""
    if not form.is_valid():
        faults = (f"{bound.label}: {' '.join(map(str, bound.errors))}" for bound in form if bound.errors)
        raise Refusal(*[otherwise] if otherwise else [*faults, *map(str, form.non_field_errors())], code=Code.INVALID)
    return form.cleaned_data


def number_in(text: str) -> int | None:
    """From an address or a button, if it is a whole number that the database can take."""
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else None


def page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    """Render a page. A form that succeeds redirects, so a page in answer to a POST is a form sent back."""
    return render(request, template, context, status=422 if request.method == "POST" else 200)


def done(request: HttpRequest, message: str, url: str) -> HttpResponse:
    """The form's page may be gone now, as a draft is once it is sent. The browser keeps its address, for Back."""
    messages.success(request, message)
    response = HttpResponseRedirect(url)
    if (form_page := urlsplit(back(request, "")).path) and form_page != urlsplit(url).path:
        latest = [pair for pair in _finished(request).items() if pair[0] != form_page][-MOST_FINISHED + 1 :]
        kept = signing.dumps(dict([*latest, (form_page, url)]), salt=FINISHED, compress=True)
        response.set_cookie(FINISHED, kept, secure=request.is_secure(), httponly=True, samesite="Lax")
    return response


def led_to(request: HttpRequest) -> str | None:
    """Where this page's form sent the browser, if it was one of the last few."""
    return _finished(request).get(escape_uri_path(request.path))


def _finished(request: HttpRequest) -> dict[str, str]:
    try:
        return dict(signing.loads(request.COOKIES.get(FINISHED, ""), salt=FINISHED))
    except signing.BadSignature:
        return {}


def local_url(request: HttpRequest, url: str | None, fallback: str) -> str:
    """A URL that the browser supplied, unless it leads off this site."""
    return url if url and url_has_allowed_host_and_scheme(url, {request.get_host()}) else fallback


def back(request: HttpRequest, fallback: str = "/") -> str:
    return local_url(request, request.headers.get("Referer"), fallback)


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Turn a refusal into errors of the form, beside the field it names."""
    try:
        yield
    except Refusal as refusal:
        field = form.fields.get(refusal.field or "")
        for reason in refusal.reasons:
            form.add_error(refusal.field if field and not field.widget.is_hidden else None, reason)


def read_once(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """A GET runs in a batch, so that the parts of a page share the sheets, balances and queues that they read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with batch.collect(dry_run=True) if request.method == "GET" else nullcontext():
            return get_response(request)

    return middleware


class RefusedRedirect(HttpResponseRedirect):
    refused = True


class RefusalMiddleware:
    """A lone button has no form to show a refusal on, so it is shown on the page that the button was on."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        if request.method != "POST" or request.headers.get("HX-Request"):
            return render(request, "error.html", {"title": "That can't be done", "text": str(error)}, status=409)
        messages.error(request, str(error))
        return RefusedRedirect(back(request))
