"""One's own tokens for the API."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaigns.forms.tokens import TokenForm
from campaigns.models import Token
from campaigns.refusal import Refusal
from campaigns.web.pages import Request, done, page, posted, refusals_on


@login_required
@never_cache
def tokens(request: Request) -> HttpResponse:
    form = TokenForm(posted(request), user=request.user)
    if form.is_valid():
        with refusals_on(form):
            made, secret = Token.objects.issue(by=request.user, **form.cleaned_data)
            # No redirect, for which the secret would have to be kept somewhere. A reload is sent to the plain list.
            response = _tokens_page(request, TokenForm(user=request.user), made, secret)
            response.status_code, response["Content-Location"] = 200, request.path
            return response
    return _tokens_page(request, form)


@login_required
@require_POST
def revoke_token(request: Request) -> HttpResponse:
    for token in request.user.tokens.all():
        if str(token.pk) == request.POST.get("token"):
            token.revoke(by=request.user)
            return done(request, f"“{token}” is revoked.", reverse("tokens"))
    raise Refusal("That token has been revoked already.")


def _tokens_page(request: Request, form: TokenForm, made: Token | None = None, secret: str = "") -> HttpResponse:
    own = request.user.tokens.select_related("campaign")
    return page(request, "campaigns/tokens.html", form=form, tokens=own, made=made, secret=secret)
