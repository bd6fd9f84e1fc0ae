"""The sheet, the table, and the rolls made on them."""

from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import Member
from campaigns.pages import Request, page, refusals_on, seat
from campaigns.refusal import Refusal
from characters.models import Currency
from characters.sheets.story import Story
from characters.views.loading import managed_character, visible_character
from characters.views.opening import opening_page
from mettle.dice import Side
from mettle.forms.rolling import ContestForm, TapForm
from mettle.models import Roll
from mettle.models.roll import Attempt
from mettle.sheet import TALENTS, Sheet, talent

ROLLS_SHOWN = 12


@login_required
@require_safe
def sheet(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not character.is_accepted:
        return opening_page(request, character, member)
    numbers = Sheet.of(character)
    return page(
        request,
        "mettle/sheet.html",
        member=member,
        character=character,
        sheet=numbers,
        side=Side.of,
        lacking=[name for name in TALENTS if not numbers[talent(name)]],
        xp=character.balances()[Currency.XP],
        waiting=character.purchases.waiting().select_related("teacher"),
        story=Story(character, member),
        result=_result(request, member),
    )


@login_required
@require_POST
def test(request: Request, character_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    form = TapForm(request.POST)
    if not form.is_valid():
        raise Refusal(f"That is not on {character}'s sheet to roll. Reload the page.")
    attempt = Attempt(character, *form.cleaned_data["what"])
    roll = Roll.objects.test(attempt, by=request.user, secret=form.cleaned_data["secret"])
    return HttpResponseRedirect(f"{character.get_absolute_url()}?roll={roll.pk}")


@login_required
@require_safe
def screen(request: Request, campaign_id: int) -> HttpResponse:
    member = seat(request, campaign_id)
    return _screen(request, member, ContestForm(None, member=member, chosen=request.GET))


@login_required
@require_POST
def contest(request: Request, campaign_id: int) -> HttpResponse:
    member = seat(request, campaign_id)
    form = ContestForm(request.POST, member=member, chosen=request.POST)
    if form.is_valid():
        with refusals_on(form):
            secret = form.cleaned_data.pop("secret")
            roll = Roll.objects.contest(*form.attempts, by=request.user, secret=secret)
            query = urlencode({**form.cleaned_data, "roll": roll.pk})
            return HttpResponseRedirect(f"{reverse('screen', args=[campaign_id])}?{query}")
    return _screen(request, member, form)


def _screen(request: Request, member: Member, form: ContestForm) -> HttpResponse:
    shown = {"rolls": Roll.objects.read_by(member)[:ROLLS_SHOWN], "result": _result(request, member)}
    return page(request, "mettle/screen.html", member=member, form=form, **shown)


def _result(request: Request, member: Member) -> Roll | None:
    """The roll that the address names."""
    pk = request.GET.get("roll", "")
    return Roll.objects.read_by(member).filter(pk=int(pk)).first() if pk.isdecimal() and len(pk) < 19 else None
