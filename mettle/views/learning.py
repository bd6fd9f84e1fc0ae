"""Spending XP, the GM's answer, and the house rules that price it."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.refusal import Code, Refusal
from campaigns.web.edits import editing
from campaigns.web.pages import Request, back, done, gm_membership, membership, page, posted, refusals_on, sent
from characters.models import Character
from characters.sheet.fields import ReasonForm
from characters.sheet.loading import gms_character, managed_character
from d6.words import counted
from mettle import learning
from mettle.forms.learning import HouseRulesForm, NewSpellForm, StepForm
from mettle.models import HouseRules, Purchase
from mettle.sheet import TALENTS


def learn(request: Request, character_id: int) -> HttpResponse:
    character, member = managed_character(request, character_id)
    character.require_active()
    if request.method == "POST":
        form = NewSpellForm(request.POST) if "new_spell" in request.POST else StepForm(request.POST)
        step = sent(form, "Choose a step from the page, or give the new Spell a name.")
        asked = learning.ask(character, by=request.user, **step)
        news = f"{character} learned {asked}." if asked.entry else f"{asked} is with the GM."
        return done(request, news, request.path)
    shown = {"ahead": learning.Prospects(character), "about": TALENTS, "spell_form": NewSpellForm()}
    return page(request, "mettle/learn.html", member=member, character=character, **shown)


@require_POST
def approve(request: Request, campaign_id: int) -> HttpResponse:
    """One request, or all that the GM was shown, oldest first."""
    member = gm_membership(request, campaign_id)
    waiting = Purchase.objects.before_the_gm(campaign_id)
    shown = request.POST.get("purchases", "").split()
    if not (purchases := [purchase for purchase in waiting if str(purchase.pk) in shown]):
        raise Refusal("That is no longer waiting.", code=Code.ALREADY_DONE)
    approved = []
    for purchase in purchases:
        try:
            purchase.approve(by=member.user)
        except Refusal as refusal:
            messages.error(request, f"Not approved: {purchase.character}, {purchase}. {refusal}")
        else:
            approved.append(purchase)
    if approved:
        messages.success(request, f"Approved {counted(len(approved), 'step') if approved[1:] else approved[0]}.")
    return HttpResponseRedirect(reverse("inbox", args=[campaign_id]))


@require_POST
def decline(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    purchase = _waiting(request, character)
    purchase.decline(by=request.user, **sent(ReasonForm(request.POST)))
    return done(request, f"Declined {purchase}.", reverse("inbox", args=[member.campaign_id]))


@require_POST
def withdraw(request: Request, character_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    purchase = _waiting(request, character)
    purchase.withdraw(by=request.user)
    return done(request, f"{purchase} is withdrawn.", back(request, character.get_absolute_url()))


def _waiting(request: Request, character: Character) -> Purchase:
    for purchase in character.purchases.waiting():
        if str(purchase.pk) == request.POST.get("purchase"):
            return purchase
    raise Refusal("That is no longer waiting.", code=Code.ALREADY_DONE)


def house_rules(request: Request, campaign_id: int) -> HttpResponse:
    member = (gm_membership if request.method == "POST" else membership)(request, campaign_id)
    rules = HouseRules.objects.of(member.campaign)
    form = editing(HouseRulesForm(posted(request), initial=model_to_dict(rules)))
    if form.is_valid():
        with refusals_on(form):
            HouseRules.objects.change(member.campaign, by=request.user, **form.cleaned_data)
            return done(request, "Saved.", request.path)
    return page(request, "mettle/house_rules.html", member=member, rules=rules, form=form)
