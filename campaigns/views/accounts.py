from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.forms.accounts import PasswordForm, SignUpForm
from campaigns.models import Invitation, User
from campaigns.pages import Request, back, done, page, posted
from campaigns.refusal import Refusal

A_YEAR = 365 * 24 * 60 * 60


def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = get_object_or_404(Invitation, token=token)
    campaign = invitation.campaign
    destination = campaign.get_absolute_url() if campaign else reverse("home")
    user = request.user if isinstance(request.user, User) else None
    member = user.seats.filter(campaign=campaign).first() if user and campaign else None
    if member and (member.is_gm or invitation.grants == member.role):
        return done(request, f"You are in {campaign} already. The link is for someone new.", destination)
    try:
        invitation.require_open()
    except Refusal as refusal:
        response = page(request, "error.html", title="This link no longer works", text=str(refusal))
        response.status_code = 410
        return response

    form = SignUpForm(None if user else posted(request))
    if request.method == "POST" and (user or form.is_valid()):
        invitation.accept(newcomer := user or form.save(commit=False))
        if not user:
            login(request, newcomer)
        return done(request, f"Welcome to {campaign or 'Jedi Tracker'}, {newcomer}.", destination)
    return page(request, "campaigns/invitation.html", invitation=invitation, form=form)


@login_required
def account(request: Request) -> HttpResponse:
    form = PasswordForm(request.user, posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        return done(request, "Your password is changed.", reverse("account"))
    invitations = Invitation.objects.open().filter(grants=Invitation.Grants.ACCOUNT)
    return page(request, "campaigns/account.html", form=form, invitations=invitations)


@login_required
@require_POST
def invite_to_account(request: Request) -> HttpResponse:
    Invitation.objects.to_account(by=request.user)
    return done(request, "The link is ready to send.", reverse("account"))


@require_POST
def switch_theme(request: HttpRequest) -> HttpResponse:
    response = HttpResponseRedirect(back(request))
    theme = "light" if request.POST.get("theme") == "light" else "dark"
    response.set_cookie("theme", theme, max_age=A_YEAR, samesite="Lax", secure=request.is_secure())
    return response
