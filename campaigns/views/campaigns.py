from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaigns.forms.campaigns import CampaignNameForm, EraseCampaignForm, NewCampaignForm
from campaigns.models import Campaign
from campaigns.web.pages import Request, done, gm_seat, page, posted, refusals_on


@login_required
def new_campaign(request: Request, solo: bool = False) -> HttpResponse:
    form = NewCampaignForm(posted(request), initial={"name": f"{request.user}'s game"} if solo else None)
    if form.is_valid():
        name, game = form.cleaned_data["name"], form.cleaned_data["game"]
        with refusals_on(form):
            campaign = Campaign.objects.start(by=request.user, name=name, game=game, rules=form.rules, solo=solo)
            return redirect("new_character" if solo else "campaign", campaign.pk)
    return page(request, "campaigns/new.html", form=form, solo=solo)


@login_required
def campaign_settings(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    form = CampaignNameForm(posted(request), initial={"name": member.campaign.name})
    if form.is_valid():
        member.campaign.edit(by=request.user, **form.cleaned_data)
        return done(request, "Saved.", request.path)
    return page(request, "campaigns/settings.html", member=member, form=form)


@login_required
def erase_campaign(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    form = EraseCampaignForm(posted(request), campaign=member.campaign)
    if form.is_valid():
        member.campaign.erase(by=request.user)
        return done(request, f"{member.campaign} is deleted.", reverse("home"))
    return page(request, "campaigns/erase.html", member=member, form=form)
