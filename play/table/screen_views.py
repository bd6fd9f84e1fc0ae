from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import Member
from campaigns.pages import Request, back, done, gm_seat, page, refusals_on, seat
from campaigns.refusal import Refusal
from characters.views.loading import gms_character
from play.models import Combatant, Roll
from play.moves import rolling
from play.panel import Panel
from play.table import fights
from play.table.rolls import log, roll_freely
from play.table.screen import Screen
from play.table.screen_forms import FreeRollForm, InitiativeForm, JoinForm, RoundForm
from play.views.showing import sent, shown

ROLLS_A_PAGE = 50

View = Callable[..., HttpResponse]


@login_required
@require_safe
def screen(request: Request, campaign_id: int) -> HttpResponse:
    return _screen(request, seat(request, campaign_id))


@login_required
@require_safe
def roll_log(request: Request, campaign_id: int) -> HttpResponse:
    member = seat(request, campaign_id)
    rolls = Paginator(log(member), ROLLS_A_PAGE).get_page(request.GET.get("page"))
    return page(request, "table/log.html", member=member, rolls=rolls)


@login_required
@require_POST
def free_roll(request: Request, campaign_id: int) -> HttpResponse:
    member, form = seat(request, campaign_id), FreeRollForm(request.POST)
    if form.is_valid():
        roll = roll_freely(member.campaign, by=request.user, **form.cleaned_data)
        return _rolled(request, roll, f"{_home(member)}?{urlencode({'pool': form.data['pool'], 'label': roll.label})}")
    return _screen(request, member, roll_form=form)


@login_required
@require_POST
def gm_roll(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    if not (offer := Panel(character, member).offer(request.POST.get("what", ""))):
        raise Refusal(f"That is not on {character}'s sheet to roll. Reload the page.")
    roll = rolling.roll(character, offer.check, by=request.user, secret="openly" not in request.POST)
    return _rolled(request, roll, _home(member))


@login_required
@require_POST
def join_fight(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    form = JoinForm(request.POST, member=member)
    if form.is_valid():
        with refusals_on(form):
            fights.join(member.campaign, by=request.user, **form.cleaned_data)
            return HttpResponseRedirect(_home(member))
    return _screen(request, member, join_form=form)


@login_required
@require_POST
def end_round(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    fights.end_round(member.campaign, by=request.user, **sent(RoundForm(request.POST)))
    return HttpResponseRedirect(_home(member))


@login_required
@require_POST
def take_initiative(request: Request, combatant_id: int) -> HttpResponse:
    combatant, member = _visible_combatant(request, combatant_id)
    fights.take_initiative(combatant, by=request.user, **sent(InitiativeForm(request.POST)))
    return HttpResponseRedirect(_home(member))


def for_the_fight(change: Callable[..., object]) -> View:
    """A button of the GM's that needs nothing but the campaign."""

    @login_required
    @require_POST
    def view(request: Request, campaign_id: int) -> HttpResponse:
        member = gm_seat(request, campaign_id)
        change(member.campaign, by=request.user)
        return HttpResponseRedirect(_home(member))

    return view


def for_a_combatant(change: Callable[..., None], **how: bool) -> View:
    @login_required
    @require_POST
    def view(request: Request, combatant_id: int) -> HttpResponse:
        combatant, member = _visible_combatant(request, combatant_id)
        change(combatant, by=request.user, **how)
        return shown(None, back(request, _home(member)))

    return view


def _visible_combatant(request: Request, combatant_id: int) -> tuple[Combatant, Member]:
    combatants = Combatant.objects.visible_to(request.user).select_related("fight__campaign")
    combatant = get_object_or_404(combatants, pk=combatant_id)
    return combatant, seat(request, combatant.fight.campaign_id)


def _home(member: Member) -> str:
    return reverse("screen", args=[member.campaign_id])


def _rolled(request: Request, roll: Roll, url: str) -> HttpResponse:
    return done(request, f"{roll}{', in secret' if roll.secret else ''}.", url)


def _screen(request: Request, member: Member, **sent_back: Any) -> HttpResponse:
    forms = {"roll_form": FreeRollForm(initial=request.GET.dict()), "join_form": JoinForm(None, member=member)}
    return page(request, "table/screen.html", member=member, screen=Screen(member), **forms | sent_back)
