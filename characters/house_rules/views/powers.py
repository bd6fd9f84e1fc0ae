"""The GM adds, changes, hides and reveals a campaign's powers."""

from itertools import chain

from django.http import Http404, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.refusal import Code, Refusal
from campaigns.web.edits import editing
from campaigns.web.pages import DAMAGED, Request, done, gm_membership, page, posted, refusals_on
from characters.house_rules.powers import CampaignPowers
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook_for
from d6.powers import slugify
from powers.own.catalogue import blank
from powers.own.forms import PowerForm


def new_power(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    form = PowerForm(posted(request), power=blank(""), book=rulebook_for(member))
    if form.is_valid():
        with refusals_on(form):
            name, secret = form.cleaned_data["name"], form.cleaned_data["secret"]
            table = CampaignPowers(member.campaign)
            table.add(name, form.values, by=request.user, secret=secret)
            return done(
                request, f"{name} is added. Tick it on a teacher's sheet, to have it taught.", _url(table, name)
            )
    return page(request, "powers/edit.html", member=member, form=form)


def edit_power(request: Request, campaign_id: int, slug: str) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    amended = lore(member.campaign).amended
    if not (found := amended.catalogue.find(slug)):
        raise Http404
    power = amended.powers[found.name]
    form = PowerForm(posted(request), power=power, book=rulebook_for(member), secret=power.name in amended.secrets)
    editing(form, chain(form, *form.rolls), rows=form.rows)
    if form.is_valid():
        with refusals_on(form):
            name, secret = form.cleaned_data.get("name", power.name), form.cleaned_data["secret"]
            table = CampaignPowers(member.campaign)
            table.change(power.name, form.values, by=request.user, secret=secret, new_name=name)
            return done(request, f"{name} is saved.", _url(table, name))
    return page(request, "powers/edit.html", member=member, form=form)


@require_POST
def rule_on_power(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    table, name, by = CampaignPowers(member.campaign), request.POST.get("name", ""), request.user
    match ruling := request.POST.get("ruling"):
        case "reveal" | "keep secret":
            table.keep_secret(name, ruling == "keep secret", by=by)
            news = _secrecy(table, name)
        case "hide" | "bring back":
            table.hide(name, ruling == "hide", by=by)
            news = f"{name} is hidden." if ruling == "hide" else f"{name} is no longer hidden."
        case "restore":
            table.restore(name, by=by)
            news = f"Your changes to {name} are gone."
        case "delete":
            table.delete(name, by=by)
            news = f"{name} is deleted."
        case _:
            raise Refusal(DAMAGED, code=Code.INVALID)
    return done(request, news, _url(table, name))


def _secrecy(table: CampaignPowers, name: str) -> str:
    if name not in table.after.unfound:
        return f"Players can see {name}."
    if entry := table.entry_naming(name):
        return f"Players see only the name of {name}, on {entry.character}'s ledger."
    return f"Players see nothing of {name}."


def _url(table: CampaignPowers, name: str) -> str:
    """The power's page, or the list if it no longer has one."""
    if name in table.after.amended.catalogue:
        return reverse("campaign_power", args=[table.campaign.pk, slugify(name)])
    return reverse("campaign_powers", args=[table.campaign.pk])
