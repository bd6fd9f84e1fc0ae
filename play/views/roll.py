"""One roll: made at a tap, or first set up with its odds in view."""

from dataclasses import replace

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from campaigns.pages import Request, page, refusals_on
from campaigns.refusal import Refusal
from d6.checks import Check
from d6.forecast import forecasts
from play.choices import check_named
from play.forms.roll import RollForm
from play.moves import rolling
from play.panel import Panel
from play.views.showing import panel_for, shown, shown_in_place


@login_required
def roll(request: Request, character_id: int) -> HttpResponse:
    panel = panel_for(request, character_id)
    character, rolling_now = panel.character, request.method == "POST"
    data = request.POST if rolling_now else request.GET
    key = data.get("what", "attribute:dexterity")
    form = RollForm(data, check=_check(key, panel), panel=panel)
    if form.is_valid() and rolling_now:
        with refusals_on(form):
            made = rolling.roll(
                character,
                form.chosen,
                by=request.user,
                difficulty=form.number,
                actions=form.cleaned_data.get("actions"),
                secret=form.secrecy,
            )
            return shown(made.move, character.get_absolute_url())
    actions = form.cleaned_data.get("actions") or panel.condition.actions
    ways = forecasts(form.chosen, panel.actor.being(replace(panel.condition, actions=actions)), form.number)
    return page(
        request,
        "play/roll.html",
        member=panel.member,
        character=character,
        dark_side_points=panel.actor.dark_side_points,
        key=key,
        form=form,
        ways=ways,
    )


@login_required
@require_POST
def roll_at_once(request: Request, character_id: int) -> HttpResponse:
    panel = panel_for(request, character_id)
    made = rolling.roll(panel.character, _check(request.POST.get("what", ""), panel), by=request.user)
    return shown_in_place(request, panel.character, made.move)


def _check(key: str, panel: Panel) -> Check:
    if not (check := check_named(key, panel.character, panel.actor)):
        raise Refusal(f"That is not on {panel.character}'s sheet to roll. Reload the sheet, and tap a dice code.")
    return check
