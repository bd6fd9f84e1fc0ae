from django.contrib.auth.decorators import login_required
from django.http import HttpResponse

from campaigns.pages import Request, done, gm_seat, page, posted, refusals_on
from characters import referee
from characters.calendar import Calendar
from characters.forms.calendar import AwardForm, DowntimeForm, EndAdventureForm, StartAdventureForm
from characters.models import Training
from characters.training.inbox import Inbox


@login_required
def start_adventure(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    calendar = Calendar(member.campaign)
    form = StartAdventureForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            adventure = calendar.start_adventure(by=request.user, **form.cleaned_data)
            return done(request, f"{adventure} has begun.", member.campaign.get_absolute_url())
    return page(request, "characters/start_adventure.html", member=member, form=form, unused=calendar.unused_days())


@login_required
def end_adventure(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    campaign = member.campaign
    form = EndAdventureForm(posted(request), campaign=campaign)
    if form.is_valid():
        with refusals_on(form):
            took, downtime = form.cleaned_data["took"], form.cleaned_data.get("downtime", 0)
            Calendar(campaign).end_adventure(
                by=request.user, awards=form.awards, deeds=form.deeds, took=took, downtime=downtime
            )
            return done(request, f"{campaign.latest_adventure()} has ended.", campaign.get_absolute_url())
    return page(
        request,
        "characters/end_adventure.html",
        member=member,
        form=form,
        adventure=campaign.running_adventure(),
        judgments=referee.appointed().open_judgments(campaign),
        unused_picks=Inbox(member).unused_picks(),
    )


@login_required
def award(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    form = AwardForm(posted(request), campaign=member.campaign)
    if form.is_valid():
        with refusals_on(form):
            event = Calendar(member.campaign).award(form.awards, by=request.user, reason=form.cleaned_data["reason"])
            return done(request, event.text, member.campaign.get_absolute_url())
    return page(request, "characters/award.html", member=member, form=form)


@login_required
def downtime(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    campaign = member.campaign
    form = DowntimeForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            Calendar(campaign).grant_downtime(data["downtime"], by=request.user, reason=data["reason"])
            return done(request, f"It is now day {campaign.day}.", campaign.get_absolute_url())
    steps = Training.objects.open().filter(character__in=campaign.characters.active()).select_related("character")
    return page(
        request,
        "characters/downtime.html",
        member=member,
        form=form,
        steps=steps.order_by("character__name", "state", "position"),
        unused_picks=Inbox(member).unused_picks(),
    )
