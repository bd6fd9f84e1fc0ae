from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from campaigns.models import Campaign
from campaigns.web.edits import editing
from campaigns.web.pages import DAMAGED, Request, done, gm_membership, membership, page, posted, refusals_on, sent
from characters.house_rules.forms import HouseRulesForm, PresetForm
from characters.house_rules.rules import CampaignRules, Outcome, example_book
from d6.house_rules import PRESETS
from d6.settings import GROUPS, SETTINGS
from d6.words import counted


def house_rules(request: Request, campaign_id: int) -> HttpResponse:
    member = (gm_membership if request.method == "POST" else membership)(request, campaign_id)
    campaign, table = member.campaign, CampaignRules(member.campaign)
    form = editing(HouseRulesForm(posted(request), rules=campaign.rules))
    if form.is_valid():
        with refusals_on(form):
            return _saved(request, campaign, table.change(form.changes, by=request.user))
    return page(
        request,
        "characters/house_rules/page.html",
        member=member,
        form=form,
        groups=GROUPS,
        book=example_book(replace(campaign.rules, **form.changes) if form.is_bound else campaign.rules),
        presets={key: (preset, table.changes_to(table.preset(key))) for key, preset in PRESETS.items()},
        effects=request.session.pop(_effects_key(campaign), []),
    )


@require_GET
def try_house_rules(request: Request, campaign_id: int) -> HttpResponse:
    """The examples under the values in the GM's form, before any is saved."""
    rules = gm_membership(request, campaign_id).campaign.rules
    form = editing(HouseRulesForm(request.GET, rules=rules))
    context = {"form": form, "settings": SETTINGS.values(), "book": example_book(replace(rules, **form.changes))}
    return render(request, "characters/house_rules/tried.html", context)


@require_POST
def apply_preset(request: Request, campaign_id: int) -> HttpResponse:
    campaign = gm_membership(request, campaign_id).campaign
    data = sent(PresetForm(request.POST), DAMAGED)
    outcome = CampaignRules(campaign).apply_preset(data["preset"], by=request.user, only=data["rule"])
    return _saved(request, campaign, outcome)


def _saved(request: Request, campaign: Campaign, outcome: Outcome) -> HttpResponse:
    # Too much to read in a toast, so the next page lists them.
    request.session[_effects_key(campaign)] = [(str(e), e.training.get_absolute_url()) for e in outcome.effects]
    message = f"Changed {counted(len(outcome.changes), 'rule')}." if outcome.changes else "No rule was changed."
    if steps := {effect.training for effect in outcome.effects}:
        message += f" That affects {counted(len(steps), 'step')} of training, listed on this page."
    elif outcome.changes:
        message += " No step in a queue is affected."
    return done(request, message, reverse("house_rules", args=[campaign.pk]))


def _effects_key(campaign: Campaign) -> str:
    return f"effects_of_rules_{campaign.pk}"
