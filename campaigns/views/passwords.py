"""For someone who has forgotten their password."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache

from campaigns.accounts import mail
from campaigns.forms.accounts import ForgottenForm, NewPasswordForm
from campaigns.models import Guess, ResetLink
from campaigns.models.reset_link import DEAD
from campaigns.views.signing_in import dead_link, signed_in
from campaigns.web.pages import done, page, posted

SENT = "If that account has a mail address, a link is on its way there. If none comes, ask this site's host for one."


def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(posted(request))
    if settings.SENDS_MAIL and form.is_valid():
        for link in ResetLink.objects.to_mail(form.cleaned_data["who"]):
            mail.send_reset_link(link)
        return done(request, SENT, request.path)
    return page(request, "campaigns/forgotten.html", form=form if settings.SENDS_MAIL else None)


@never_cache
def reset_password(request: HttpRequest, reset_token: str) -> HttpResponse:
    """Opening the link doesn't spend it: mail scanners and chat previews open links."""
    link = ResetLink.objects.open().filter(token=reset_token).first()
    if not link:
        return dead_link(request, DEAD)
    form = NewPasswordForm(link.user, posted(request))
    if form.is_valid():
        user = link.use(form.cleaned_data["new_password1"])
        Guess.objects.forgive(user)
        return signed_in(request, user, "Your password is changed, and you are signed out elsewhere.", reverse("home"))
    return page(request, "campaigns/reset_password.html", account=link.user, form=form)
