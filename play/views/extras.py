"""The buttons on a card of extras."""

from collections.abc import Callable

from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST

from campaigns.web.games import View
from campaigns.web.pages import Request
from play.views.fight import visible_combatant
from play.views.screen import screen_url
from play.views.showing import sent


def for_extras(change: Callable[..., object], form: type[Form]) -> View:
    @login_required
    @require_POST
    def view(request: Request, combatant_id: int) -> HttpResponse:
        place, member = visible_combatant(request, combatant_id)
        member.require_gm()
        change(place, by=request.user, **sent(form(request.POST)))
        return HttpResponseRedirect(screen_url(member))

    return view
