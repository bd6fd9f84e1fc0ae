"""The page on which a power's circumstances are chosen, and its odds shown."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.web.pages import Request, page, refusals_on, sent
from d6 import power_targets, reactions
from d6.circumstances import AnswerError
from d6.dark_side import Lure
from d6.fighters import Fighter
from d6.forecast import ways
from d6.power_effects import taps
from d6.power_targets import opposed_roll, takes_targets
from d6.power_use import RollToMake, Use, chance_of_all
from d6.powers import Power
from d6.reactions import DODGE
from play.forms.power import PowerForm
from play.forms.taps import GrantForm
from play.moves import powers
from play.panel import Panel
from play.stakes import last_terms, terms_to_go_on
from play.views.screen import screen_url
from play.views.showing import panel_for, shown


@dataclass(frozen=True)
class Way:
    lure: Lure | None
    steps: list[RollToMake]
    chance: Fraction | None
    chances: dict[str, Fraction] = field(default_factory=dict)  # by target
    resisted: str = ""  # the skill whose difficulty a target rolls

    @property
    def fault(self) -> str:
        """Why the server can't roll it, if it can't."""
        return next(filter(None, (step.working.pool.fault for step in self.steps if step.difficulty.number)), "")


def use_power(request: Request, character_id: int, power_slug: str) -> HttpResponse:
    panel = panel_for(request, character_id)
    character, member, roster, using = panel.character, panel.member, panel.roster, request.method == "POST"
    power = power_of(panel, power_slug)
    use = Use(power, purpose=request.GET.get("purpose", ""), in_fight=bool(roster.fight))
    if not use.rolls:
        raise Http404
    # The margin of a power that is up is known, unless each target had their own.
    active = None if opposed_roll(use) else panel.condition.active(power.name)
    grants = (
        taps(powers.last_use(character, power), active.margin if active else None)
        if member.is_gm and not use.purpose
        else []
    )
    others = roster.targets_for(member) if takes_targets(use) or not all(tap.is_the_users for tap in grants) else []
    # The other side comes first, and ships last.
    others.sort(key=lambda each: (bool(each.craft), each.friendly == roster[str(character.pk)].friendly))
    data = request.POST if using else request.GET if "actions" in request.GET else None
    form = PowerForm(
        data,
        use=use,
        actor=panel.actor,
        last_time=terms_to_go_on(character, use, panel.condition) or last_terms(character, power),
        targets=[each for each in others if each.key != str(character.pk) and power_targets.is_offered(use, each)],
    )
    valid, via = form.is_valid(), request.GET.get("via")
    use, actions, willing = form.chosen, form.cleaned_data.get("actions"), form.cleaned_data.get("willing", False)
    actor = panel.actor.being(replace(panel.condition, actions=actions or panel.condition.actions))
    user, targets, unanswered = (
        roster[str(character.pk)].being(actor.condition),
        [roster[key] for key in form.chosen_targets],
        None,
    )
    try:
        offered = [_way(replace(use, lure=lure), user, targets, willing) for lure in ways(use.tempts(actor))]
    except AnswerError as error:
        offered, unanswered = [Way(lure, [], None) for lure in ways(use.tempts(actor))], error
    if valid and using and unanswered:
        form.add_error(form.field_for(unanswered.ask), str(unanswered))
    elif valid and using and targets and form.totals == {}:
        form.add_error("real_dice", "Enter the totals, since the result on a target goes by them.")
    elif valid and using:
        with refusals_on(form):
            how: dict[str, Any] = {"by": request.user, "actions": actions, "totals": form.totals}
            move = powers.use_power(character, use, form.chosen_targets, willing=willing, **how)
            return shown(move, screen_url(member) if via == "play" else character.get_absolute_url())
    context = {"form": form, "use": use, "actor": actor, "ways": offered, "unanswered": unanswered, "grants": grants}
    return page(request, "play/power.html", member=member, character=character, via=via, **context)


def _way(use: Use, user: Fighter, targets: list[Fighter], willing: bool) -> Way:
    if not targets:
        steps = use.steps(user.actor)
        return Way(use.lure, steps, chance_of_all(steps))
    chances = {}
    for target in targets:
        dodges = [each for each in power_targets.defences(use, target, target) if each.skill == DODGE]
        option = reactions.by_order(target.order, reactions.options(target, target, dodges, user))
        chances[target.name] = power_targets.chance_against(use, user, target, option, willing=willing, among=targets)
    opposed = opposed_roll(use)
    steps = power_targets.steps_against(use, user, targets[0], {})
    return Way(use.lure, steps, max(chances.values()), chances, opposed[0].skill if opposed and not willing else "")


@require_POST
def grant(request: Request, character_id: int, power_slug: str) -> HttpResponse:
    panel = panel_for(request, character_id)
    panel.member.require_gm()
    terms, character = sent(GrantForm(request.GET)), panel.character
    targets = request.GET.getlist("targets") or request.POST.getlist("targets")
    powers.grant(
        character,
        power_of(panel, power_slug),
        terms["condition"],
        targets,
        by=request.user,
        margin=terms["margin"] or 0,
    )
    return shown(None, screen_url(panel.member))


def power_of(panel: Panel, slug: str) -> Power:
    if not (power := panel.actor.book.powers.find(slug)):
        raise Http404
    return power
