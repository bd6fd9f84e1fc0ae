from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.forms.campaigns import InvitationForm, RoleForm
from campaigns.models import Campaign, Invitation, Member
from campaigns.refusal import Refusal
from campaigns.web.pages import Request, back, done, page, posted, seat


@login_required
def members(request: Request, campaign_id: int) -> HttpResponse:
    member = seat(request, campaign_id)
    form = InvitationForm(posted(request))
    if form.is_bound:
        member.require_gm()
    if form.is_valid():
        Invitation.objects.to_campaign(member.campaign, by=request.user, **form.cleaned_data)
        return done(request, "The link is ready to send.", request.path)
    return page(
        request,
        "campaigns/members.html",
        member=member,
        members=member.campaign.members.select_related("user"),
        invitations=member.campaign.invitations.open() if member.is_gm else [],
        form=form,
    )


@login_required
@require_POST
def change_role(request: Request, member_id: int) -> HttpResponse:
    other = fellow_member(request, member_id)
    other.campaign.require_gm(request.user)
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise Refusal("A member is a player or a GM.")
    other.change_role(form.cleaned_data["role"], by=request.user)
    return done(request, f"{other}'s role is now {other.get_role_display()}.", members_url(other))


@login_required
def remove_member(request: Request, member_id: int) -> HttpResponse:
    other = fellow_member(request, member_id)
    member = seat(request, other.campaign_id)
    leaving = other == member
    if not leaving:
        member.require_gm()
    if request.method != "POST":
        return page(request, "campaigns/remove_member.html", member=member, leaver=other)
    other.remove(by=request.user)
    if leaving:
        return done(request, f"You have left {other.campaign}.", reverse("home"))
    return done(request, f"{other} is removed.", members_url(member))


@login_required
@require_POST
def revoke_invitation(request: Request, invitation_id: int) -> HttpResponse:
    visible = Q(campaign__in=Campaign.objects.visible_to(request.user))
    if request.user.is_host:
        visible |= Q(campaign=None)
    get_object_or_404(Invitation.objects.filter(visible), pk=invitation_id).revoke(by=request.user)
    return done(request, "That link no longer works.", back(request))


def fellow_member(request: Request, member_id: int) -> Member:
    return get_object_or_404(Member, pk=member_id, campaign__in=Campaign.objects.visible_to(request.user))


def members_url(member: Member) -> str:
    return reverse("members", args=[member.campaign_id])
