"""The buttons of the initiative order."""

from collections.abc import Callable

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.web.current import get_or_refuse
from campaigns.web.games import View
from campaigns.web.pages import Request, back, gm_membership, membership, refusals_on
from play import fights
from play.forms.screen import InitiativeForm, JoinForm, RoundForm
from play.models import Combatant
from play.views.current import require_same_fight
from play.views.screen import screen_page, screen_url
from play.views.showing import sent, shown


@login_required
@require_POST
def join_fight(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    form = JoinForm(request.POST, member=member)
    if form.is_valid():
        with refusals_on(form):
            require_same_fight(request, member.campaign)
            fights.join(member.campaign, by=request.user, **form.cleaned_data)
            return HttpResponseRedirect(screen_url(member))
    return screen_page(request, member, join_form=form)


@login_required
@require_POST
def end_round(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    require_same_fight(request, member.campaign)
    fights.end_round(member.campaign, by=request.user, **sent(RoundForm(request.POST)))
    return HttpResponseRedirect(screen_url(member))


@login_required
@require_POST
def take_initiative(request: Request, combatant_id: int) -> HttpResponse:
    combatant, member = visible_combatant(request, combatant_id)
    fights.take_initiative(combatant, by=request.user, **sent(InitiativeForm(request.POST)))
    return HttpResponseRedirect(screen_url(member))


def for_the_fight(change: Callable[..., object]) -> View:
    """A button of the GM's that needs nothing but the campaign."""

    @login_required
    @require_POST
    def view(request: Request, campaign_id: int) -> HttpResponse:
        member = gm_membership(request, campaign_id)
        require_same_fight(request, member.campaign)
        change(member.campaign, by=request.user)
        return HttpResponseRedirect(screen_url(member))

    return view


def for_a_combatant(change: Callable[..., None], **how: bool) -> View:
    @login_required
    @require_POST
    def view(request: Request, combatant_id: int) -> HttpResponse:
        combatant, member = visible_combatant(request, combatant_id)
        change(combatant, by=request.user, **how)
        return shown(None, back(request, screen_url(member)))

    return view


def visible_combatant(request: Request, combatant_id: int) -> tuple[Combatant, Member]:
    combatants = Combatant.objects.visible_to(request.user).select_related("fight__campaign")
    gone = "They are no longer in the fight, or the fight is over."
    combatant = get_or_refuse(request, combatants, combatant_id, gone=gone)
    member = membership(request, combatant.fight.campaign_id)
    require_same_fight(request, member.campaign)
    return combatant, member
