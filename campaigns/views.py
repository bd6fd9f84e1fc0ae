"""A campaign's own pages: starting one, its settings, its members and their invitations."""

import re

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.forms import CampaignNameForm, EraseCampaignForm, InvitationForm, NewCampaignForm, RoleForm
from campaigns.models import Campaign, Invitation, Member
from campaigns.web.edits import editing
from campaigns.web.pages import (
    Request,
    back,
    done,
    gm_membership,
    membership,
    number_in,
    page,
    posted,
    refusals_on,
    sent,
)


def new_campaign(request: Request, solo: bool = False) -> HttpResponse:
    form = NewCampaignForm(posted(request), initial={"name": f"{request.user}'s game"} if solo else None)
    if form.is_valid():
        name, game = form.cleaned_data["name"], form.cleaned_data["game"]
        with refusals_on(form):
            campaign = Campaign.objects.start(by=request.user, name=name, game=game, rules=form.rules, solo=solo)
            return redirect("new_character" if solo else "campaign", campaign.pk)
    return page(request, "campaigns/new.html", form=form, solo=solo)


def campaign_settings(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    form = editing(CampaignNameForm(posted(request), initial={"name": member.campaign.name}))
    if form.is_valid():
        member.campaign.edit(by=request.user, **form.cleaned_data)
        return done(request, "Saved.", request.path)
    return page(request, "campaigns/settings.html", member=member, form=form)


def erase_campaign(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    form = EraseCampaignForm(posted(request), campaign=member.campaign)
    if form.is_valid():
        member.campaign.erase(by=request.user)
        return done(request, f"{member.campaign} is deleted.", reverse("home"))
    return page(request, "campaigns/erase.html", member=member, form=form)


@require_safe
def frame(request: Request, campaign_id: int) -> HttpResponse:
    """What is around every page of a campaign. A page with no live region of its own refetches only this."""
    tab, about = request.GET.get("tab", ""), request.GET.get("about", "")
    return page(
        request,
        "base.html",
        member=membership(request, campaign_id),
        tab=tab if re.fullmatch("[a-z_]{1,20}", tab) else "party",
        about=number_in(about),
    )


def members(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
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


@require_POST
def change_role(request: Request, member_id: int) -> HttpResponse:
    other = fellow_member(request, member_id)
    other.campaign.require_gm(request.user)
    other.change_role(sent(RoleForm(request.POST), "A member is a player or a GM.")["role"], by=request.user)
    return done(request, f"{other}'s role is now {other.get_role_display()}.", members_url(other))


def remove_member(request: Request, member_id: int) -> HttpResponse:
    other = fellow_member(request, member_id)
    member = membership(request, other.campaign_id)
    leaving = other == member
    if not leaving:
        member.require_gm()
    if request.method != "POST":
        return page(request, "campaigns/remove_member.html", member=member, leaver=other)
    other.remove(by=request.user)
    if leaving:
        return done(request, f"You have left {other.campaign}.", reverse("home"))
    return done(request, f"{other} is removed.", members_url(member))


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
