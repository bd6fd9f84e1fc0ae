"""The page on which a power's circumstances are chosen, and its odds shown."""

from dataclasses import dataclass, replace
from fractions import Fraction

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse

from campaigns.web.pages import Request, page, refusals_on
from d6.actor import Actor
from d6.circumstances import AnswerError
from d6.dark_side import Lure
from d6.forecast import ways
from d6.power_use import RollToMake, Use, chance_of_all
from d6.powers import Power
from play.forms.power import PowerForm
from play.moves import powers
from play.panel import Panel
from play.stakes import last_answers
from play.views.showing import panel_for, shown


@dataclass(frozen=True)
class Way:
    lure: Lure | None
    steps: list[RollToMake]
    chance: Fraction | None

    @property
    def fault(self) -> str:
        """Why the server can't roll it, if it can't."""
        return next(filter(None, (step.working.pool.fault for step in self.steps if step.difficulty.number)), "")


@login_required
def use_power(request: Request, character_id: int, power_slug: str) -> HttpResponse:
    panel = panel_for(request, character_id)
    character, using = panel.character, request.method == "POST"
    power = power_of(panel, power_slug)
    purpose = request.GET.get("purpose", "")
    use = Use(power, purpose=purpose)
    if not use.rolls:
        raise Http404
    data = request.POST if using else request.GET if "actions" in request.GET else None
    form = PowerForm(data, use=use, actor=panel.actor, last_time=last_answers(character, power))
    valid = form.is_valid()
    use, actions = form.chosen, form.cleaned_data.get("actions") or panel.condition.actions
    actor = panel.actor.being(replace(panel.condition, actions=actions))
    unanswered = None
    try:
        offered = [_way(replace(use, lure=lure), actor) for lure in ways(use.tempts(actor))]
    except AnswerError as error:
        offered, unanswered = [Way(lure, [], None) for lure in ways(use.tempts(actor))], error
    if valid and using and unanswered:
        form.add_error(form.field_for(unanswered.ask), str(unanswered))
    elif valid and using:
        with refusals_on(form):
            move = powers.use_power(character, use, by=request.user, actions=actions, totals=form.totals)
            return shown(move, character.get_absolute_url())
    return page(
        request,
        "play/power.html",
        member=panel.member,
        character=character,
        form=form,
        use=use,
        actor=actor,
        ways=offered,
        unanswered=unanswered,
    )


def _way(use: Use, actor: Actor) -> Way:
    steps = use.steps(actor)
    return Way(use.lure, steps, chance_of_all(steps))


def power_of(panel: Panel, slug: str) -> Power:
    if not (power := panel.actor.book.powers.find(slug)):
        raise Http404
    return power
