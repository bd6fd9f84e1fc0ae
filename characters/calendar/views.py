from functools import partial

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.models import Adventure, Member
from campaigns.web.current import get_or_refuse, require_current, seen_by
from campaigns.web.edits import editing
from campaigns.web.pages import Request, done, gm_membership, membership, page, posted, refusals_on
from characters.calendar import current
from characters.calendar.adventures import granted_since
from characters.calendar.calendar import Calendar
from characters.calendar.days import finished_in
from characters.calendar.forms import (
    AwardForm,
    CorrectAdventureForm,
    DowntimeForm,
    EndAdventureForm,
    StartAdventureForm,
)
from characters.history.almanac import Almanac
from characters.rules.lore import chronicle_for
from characters.rules.rulebook import rulebook
from characters.sheet import referee
from characters.training.models import Queue, Training
from characters.undo.undoing import handles_for_undoing


def start_adventure(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    calendar = Calendar(member.campaign)
    form = StartAdventureForm(posted(request), campaign=member.campaign)
    if form.is_valid():
        with refusals_on(form):
            adventure = calendar.start_adventure(by=request.user, **form.cleaned_data)
            return done(request, f"{adventure} has begun.", member.campaign.get_absolute_url())
    return page(request, "characters/start_adventure.html", member=member, form=form, unused=calendar.unused_days())


def end_adventure(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    campaign = member.campaign
    form = EndAdventureForm(posted(request), campaign=campaign)
    editing(form, [form["summary"]])
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            events = Calendar(campaign).end_adventure(
                by=request.user,
                awards=form.awards,
                credits=form.credits,
                deeds=form.deeds,
                took=data["took"],
                downtime=data.get("downtime", 0),
                summary=data["summary"],
            )
            news = [f"{campaign.latest_adventure()} has ended.", *map(str, events), f"It is now day {campaign.day}."]
            finished = finished_in(events[-1]) if data.get("downtime") else ""
            return done(request, " ".join(news) + finished, campaign.get_absolute_url())
    adventure = campaign.running_adventure()
    return page(
        request,
        "characters/end_adventure.html",
        member=member,
        form=form,
        adventure=adventure,
        awarded=granted_since(adventure).awards if adventure else [],
        judgments=list(referee.appointed().open_questions(campaign)),
        has_a_fight=referee.appointed().has_a_fight(campaign),
        wounds=referee.appointed().wounds(campaign),
    )


def gms_adventure(request: Request, campaign_id: int, adventure_id: int) -> tuple[Adventure, Member]:
    """For a button."""
    member = gm_membership(request, campaign_id)
    campaign = member.campaign
    require_current(campaign, seen_by(request), partial(current.changes_since, campaign))
    return get_or_refuse(request, campaign.adventures.all(), adventure_id, gone="That was called off."), member


def correct_adventure(request: Request, campaign_id: int, adventure_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    calendar, adventure = Calendar(member.campaign), member.campaign.adventures.filter(pk=adventure_id).first()
    form = CorrectAdventureForm(posted(request), campaign=member.campaign, adventure=adventure)
    if not adventure:
        if seen_by(request) is None:
            raise Http404
        return page(request, "characters/correct_adventure.html", member=member, form=form, adventure=None)
    editing(form, [form["title"], form["summary"]])  # a change of days makes the form stale anyway
    if form.is_valid():
        with refusals_on(form):
            calendar.correct_adventure(adventure, by=request.user, **form.changes)
            return done(request, f"Saved. It is day {member.campaign.day}.", reverse("chronicle", args=[campaign_id]))
    is_latest = adventure == member.campaign.latest_adventure()
    granted = granted_since(adventure) if is_latest else None
    return page(
        request,
        "characters/correct_adventure.html",
        member=member,
        form=form,
        adventure=adventure,
        lapsed=calendar.lapsed_days(adventure),
        granted=granted,
        undoable=handles_for_undoing(granted.awards + granted.downtime) if granted else {},
    )


@require_POST
def call_off_adventure(request: Request, campaign_id: int, adventure_id: int) -> HttpResponse:
    adventure, member = gms_adventure(request, campaign_id, adventure_id)
    Calendar(member.campaign).call_off(adventure, by=request.user)
    return done(request, f"{adventure} is called off.", member.campaign.get_absolute_url())


@require_POST
def reopen_adventure(request: Request, campaign_id: int, adventure_id: int) -> HttpResponse:
    adventure, member = gms_adventure(request, campaign_id, adventure_id)
    Calendar(member.campaign).reopen(adventure, by=request.user)
    return done(request, f"{adventure} is running again.", member.campaign.get_absolute_url())


def award(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    form = AwardForm(posted(request), campaign=member.campaign)
    if form.is_valid():
        with refusals_on(form):
            reason = form.cleaned_data["reason"]
            event = Calendar(member.campaign).award(form.awards, by=request.user, credits=form.credits, reason=reason)
            return done(request, event.text, member.campaign.get_absolute_url())
    return page(request, "characters/award.html", member=member, form=form)


def downtime(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    campaign = member.campaign
    form = DowntimeForm(posted(request), campaign=campaign)
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            event = Calendar(campaign).grant_downtime(data["downtime"], by=request.user, reason=data["reason"])
            return done(request, f"It is now day {campaign.day}.{finished_in(event)}", campaign.get_absolute_url())
    students = referee.alive(campaign.characters.active()).filter(pk__in=Training.objects.open().values("character"))
    queues = Queue.of_each(campaign, students, rulebook(campaign))
    return page(request, "characters/downtime.html", member=member, form=form, queues=queues)


EVENTS_A_PAGE = 50


def chronicle(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    pages = Paginator(chronicle_for(member).select_related("actor", "adventure"), EVENTS_A_PAGE)
    events = pages.get_page(request.GET.get("page"))
    undoable = handles_for_undoing(list(events)) if member.is_gm else {}
    almanac = Almanac(member.campaign)
    return page(request, "characters/chronicle.html", member=member, events=events, undoable=undoable, almanac=almanac)
